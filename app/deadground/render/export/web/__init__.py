"""A game as one web page that needs nothing else. Its style and scripts are in `resources/web`."""
