"""The views other than the plan: from the side, of the table, and from a unit's eye."""
