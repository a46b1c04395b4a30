"""Deadground: line of sight, dead ground and sound for tabletop wargames."""
