"""English and Simplified Chinese. The floors below, and every recording, know only English."""
