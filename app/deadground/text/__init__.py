"""Parsing and formatting of lengths, times and words."""
