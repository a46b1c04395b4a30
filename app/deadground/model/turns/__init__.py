"""A game's turns: what a file says of each, the map that results, and edits made on one."""
