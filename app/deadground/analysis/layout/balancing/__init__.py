"""The parts of Balance: moves of terrain, what they come to, and the search for them."""
