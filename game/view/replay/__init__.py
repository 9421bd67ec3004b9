"""Replay in the same view as live work: its screen, and pictures and video made with no window."""
