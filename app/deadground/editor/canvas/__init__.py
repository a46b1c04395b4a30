"""The map on screen: the view, and the layers that it paints."""
