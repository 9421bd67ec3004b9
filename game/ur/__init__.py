"""The link to Universal Robots controllers."""
