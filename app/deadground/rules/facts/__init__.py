"""Sight lines, and the facts about them that several parts of the rules share."""
