"""Overlays, the ruler, contacts and routes."""
