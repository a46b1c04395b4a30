"""Units, their bases and drawings, and the groups and sides that they belong to."""
