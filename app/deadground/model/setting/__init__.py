"""Where and when a game is set: its place, its backdrop and its conditions."""
