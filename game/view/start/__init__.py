"""The start screen, from which every use is reached."""
