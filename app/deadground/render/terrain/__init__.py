"""Paints the table and its terrain."""
