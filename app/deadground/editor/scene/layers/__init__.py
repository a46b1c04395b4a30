"""What the map canvas paints, one module for each layer, with the pictures that they cache."""
