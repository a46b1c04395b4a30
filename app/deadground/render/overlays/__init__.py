"""Paints what is seen and heard."""
