"""Exporting, copying and printing pictures."""
