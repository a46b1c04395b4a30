"""What a scenario adds to a table: its briefing, checks, turns and contact markers."""
