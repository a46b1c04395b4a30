"""GeoJSON out. Each feature keeps its fields from the map file, so the map imports back unchanged."""

import json

from deadground.formats.exchange import Painter
from deadground.formats.exchange.summary import Summary
from deadground.formats.geojson.own import MEMBER, Globe
from deadground.formats.jsontext import one_line
from deadground.formats.native import dgmap
from deadground.model.board import Board


def write(board: Board, summary: Summary, picture: Painter | None) -> bytes:
    fields = json.loads(dgmap.to_text(board))
    entries = [*fields.pop("terrain", ()), *fields.pop("units", ())]
    globe = Globe(board.place)
    features = [
        {"type": "Feature", "id": thing.id, "properties": entry, "geometry": globe.geometry(thing)}
        for thing, entry in zip(board.things.values(), entries, strict=True)
    ]
    summary.made.update([*(piece.kind for piece in board.terrain), *("unit" for _ in board.units)])
    if board.place is None:
        summary.assume("The map has no place on the earth, so its corner is at longitude 0, latitude 0.")
    credit = {"attribution": "; ".join(board.attribution)} if board.attribution else {}
    head = {"type": "FeatureCollection", "name": board.name, **credit}
    # The features come before the map's own fields, whose picture may be long, as readers sniff the start.
    own = one_line(fields)
    lines = ",\n".join(one_line(feature) for feature in features)
    text = f'{one_line(head)[:-1]}, "features": [\n{lines}\n],\n"{MEMBER}": {own}}}\n'
    return text.encode(errors="backslashreplace")
