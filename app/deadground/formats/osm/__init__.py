"""OpenStreetMap import."""
