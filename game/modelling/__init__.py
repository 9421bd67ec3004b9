"""Meshes built from dimensions."""
