"""Frames, arm models, forward and inverse solutions, and trajectories."""
