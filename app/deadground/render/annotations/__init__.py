"""Paints an author's annotations."""
