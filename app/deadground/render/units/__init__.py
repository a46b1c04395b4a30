"""Paints units."""
