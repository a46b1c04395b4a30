"""The tools. Each is one class that owns its key, hint, cursor and preview."""
