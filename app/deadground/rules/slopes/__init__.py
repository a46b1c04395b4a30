"""Sloping ground: one surface of triangles through a map's contours and spot heights."""
