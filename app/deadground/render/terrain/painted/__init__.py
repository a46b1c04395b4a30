"""The painted table: the ground and terrain as pixels, worked out from the map.

Each pixel depends only on its place and on the pieces near it, so tiles join and can be repainted alone.
Sizes are *model metres*, the metres of the scenery's own scale: a tree is about 7 across on any table.
"""
