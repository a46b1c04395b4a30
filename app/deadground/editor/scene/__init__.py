"""The map on screen: the canvas and its items."""
