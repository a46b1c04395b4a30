"""Qt painting, shared by the screen and every export."""
