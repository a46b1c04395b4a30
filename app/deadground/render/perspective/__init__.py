"""The table in perspective, and what a unit sees from its own eye."""
