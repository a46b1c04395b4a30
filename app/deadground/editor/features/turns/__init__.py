"""Planning and refereeing a game turn by turn."""
