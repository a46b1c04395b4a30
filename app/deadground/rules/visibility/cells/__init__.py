"""Sight where the grid is the board: every answer is a verdict between the centres of two cells."""
