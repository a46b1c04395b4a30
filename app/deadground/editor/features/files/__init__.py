"""New, open, save, examples and crash recovery."""
