"""Exporting, copying and printing a figure."""
