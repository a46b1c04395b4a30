"""Placing units and squads, and setting them out."""
