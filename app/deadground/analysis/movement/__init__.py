"""Where models can stand and move, and the ground that they then threaten."""
