"""Short ways to build maps for tests."""

import json

from deadground.formats.native import dgmap


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def map_fields(**fields):
    return {"format": "deadground", "version": 2, "size": [2000, 2000], **fields}


def make_board(**fields):
    """A map read as a file with these fields would be."""
    return dgmap.from_text(json.dumps(map_fields(**fields)))
