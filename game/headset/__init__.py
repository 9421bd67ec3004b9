"""OpenXR and OpenVR behind one interface."""
