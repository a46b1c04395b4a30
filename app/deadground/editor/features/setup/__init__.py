"""The map's table, sides, rules and weather."""
