"""Deadground's own files."""
