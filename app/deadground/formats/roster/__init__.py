"""Import of units from a roster."""
