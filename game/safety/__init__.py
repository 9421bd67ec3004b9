"""Distances, potentials, hazards, and the proof that a motion is clear."""
