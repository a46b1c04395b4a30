"""Pieces of terrain, their types, and kits of them."""
