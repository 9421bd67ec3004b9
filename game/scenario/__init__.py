"""What a work site consists of, and the files that describe it."""
