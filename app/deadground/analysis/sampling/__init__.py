"""Judging an area from a sample of places."""
