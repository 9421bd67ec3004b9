"""Motions stored in files."""
