"""Working from a headset: OpenXR and OpenVR behind one interface, and all that is seen and done inside."""
