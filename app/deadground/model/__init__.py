"""Immutable values: the map, its terrain, units and conditions."""
