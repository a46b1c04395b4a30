"""A map's own terrain types."""
