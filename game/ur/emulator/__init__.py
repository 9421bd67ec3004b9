"""A Universal Robots controller in software."""
