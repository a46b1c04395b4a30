"""The ray kernel: terrain to profiles, and intervals to outlines."""
