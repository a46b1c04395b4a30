"""Zoom, themes, layers and the layout of panels."""
