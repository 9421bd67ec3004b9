"""Finding motions, timing them, and proving the result."""
