"""What is drawn over the map, as geometry."""
