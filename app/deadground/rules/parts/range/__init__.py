"""How far a unit sees."""
