"""Sloping ground: triangles through a map's contours and spot heights, under any surveyed heights."""
