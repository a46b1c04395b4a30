"""Sight from any part of one base to any part of another. It finds the lines, and the parts judge them."""
