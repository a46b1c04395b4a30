"""The bare window that features plug into."""
