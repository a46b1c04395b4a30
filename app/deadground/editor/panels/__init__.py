"""The panels docked round the map."""
