"""What a player asks while planning: overlays, contacts, routes and positions."""
