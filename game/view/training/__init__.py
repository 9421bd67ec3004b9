"""The trainee's screens, for the desktop and the headset."""
