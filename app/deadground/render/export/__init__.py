"""Finished pictures: a figure is staged, composed into a page of layers, and written as PNG, SVG or PDF."""

FORMATS = ("png", "svg", "pdf")
