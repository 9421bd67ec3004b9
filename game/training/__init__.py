"""Exercises, the instructor's disturbances, and assessment from the recording."""
