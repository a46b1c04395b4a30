"""Writes pages as PNG, SVG or PDF."""
