"""Text, arrows, callouts, dimensions, rings and pinned sight lines."""
