"""Where to stand, and where the smoke goes."""
