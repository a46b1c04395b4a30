"""What each side knows: its contacts on each turn, and the map that it may be shown."""
