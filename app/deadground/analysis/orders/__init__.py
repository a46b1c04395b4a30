"""Written orders: reading them as people type them, and playing them as a turn."""
