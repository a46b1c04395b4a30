"""Stored figures, and pictures of the view."""
