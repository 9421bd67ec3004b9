"""The Panda3D window."""
