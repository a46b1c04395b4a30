"""The open map, and the state of a view of it."""
