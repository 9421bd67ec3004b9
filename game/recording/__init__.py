"""Motions stored in files: recordings, UR logs and joint tables, and playing and judging them."""
