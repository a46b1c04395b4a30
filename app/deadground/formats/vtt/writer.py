"""Universal VTT out, for Foundry and MapTool."""

import base64
import json
import math
from typing import Any

import numpy as np
import shapely
from PIL import Image

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.exchange import Painter
from deadground.formats.exchange.omissions import note_omissions
from deadground.formats.exchange.pieces import cropped_lines, lines_of
from deadground.formats.exchange.summary import Summary
from deadground.formats.images import decoded, encoded
from deadground.model.board import Board
from deadground.model.forces.units import FOOT_HEIGHT
from deadground.model.terrain.pieces import Piece
from deadground.text.lengths import format_number

# Virtual tabletops want at least 50 pixels a square, and graphics cards at most 8192 a side.
_FEWEST_PIXELS = 50
_MOST_PIXELS = 200
_MOST_SQUARES = 8192 // _FEWEST_PIXELS
_USUAL_SIDE = 4096
# By default, Foundry's importer drops edges shorter than this many squares.
_SHORTEST_KEPT = 0.3


def write(board: Board, summary: Summary, picture: Painter | None) -> bytes:
    if picture is None:
        raise MapError("a Universal VTT file needs a picture of the map")
    inches = math.ceil(max(board.size) / board.metres_per_inch / _MOST_SQUARES)
    square = board.metres_per_inch * inches
    columns, rows = (max(1, math.ceil(side / square - 1e-6)) for side in board.size)
    pixels = min(max(_USUAL_SIDE // max(columns, rows), _FEWEST_PIXELS), _MOST_PIXELS)
    summary.made[f"picture of {columns} × {rows} squares, {pixels} pixels each"] = 1
    summary.assume(f'A square is {inches}" on the table and {format_number(square, 2)} m on the ground.')
    summary.skip("unit", "the format has no tokens", len(board.units))
    note_omissions(board, ("attribution",), summary, "the format holds only walls and a picture")
    width, height = (max(1, round(side / square * pixels)) for side in board.size)
    image = _padded(picture(width, height), (columns * pixels, rows * pixels))
    document = {
        "format": 0.3,
        "resolution": {
            "map_origin": {"x": 0, "y": 0},
            "map_size": {"x": columns, "y": rows},
            "pixels_per_grid": pixels,
        },
        **_blockers(board, square, summary),
        "lights": [],
        "environment": {"baked_lighting": True, "ambient_light": "ffffffff"},
        "metres_per_square": square,
        "attribution": board.attribution,
        "image": base64.b64encode(image).decode(),
    }
    return json.dumps(document).encode()


def _padded(png: bytes, size: tuple[int, int]) -> bytes:
    """The picture, with white added to make whole squares."""
    image = decoded(png)
    if image.size == size:
        return png
    sheet = Image.new("RGB", size, "white")
    sheet.paste(image)
    return encoded(sheet, "PNG")


def _blockers(board: Board, square: float, summary: Summary) -> dict[str, list[Any]]:
    lists: dict[str, list[Any]] = {"line_of_sight": [], "objects_line_of_sight": [], "portals": []}
    table = shapely.box(*board.bounds)
    has_short_edges = False
    for piece in board.terrain:
        if why := _why_no_wall(piece):
            summary.skip(piece.kind, f"{why}, so it is only in the picture")
            continue
        lines = lines_of(cropped_lines(piece.shape, table))
        if not lines:
            summary.skip(piece.kind, "its outline lies outside the table")
        for path in (shapely.get_coordinates(line) / square for line in lines):
            if piece.type.is_barrier and piece.id.startswith("door") and len(path) == 2:
                lists["portals"].append(_portal(path))
                summary.made["closed door"] += 1
            else:
                lists["line_of_sight"].append(_points(path))
                summary.made[f"wall for {piece.kind}"] += 1
                summary.assume("Walls have no height there, so each blocks sight fully, from anywhere.")
                has_short_edges |= bool(np.hypot(*np.diff(path, axis=0).T).min() < _SHORTEST_KEPT)
    if has_short_edges:
        summary.warnings.append(
            f"Some walls are under {_SHORTEST_KEPT} of a square long. In Foundry's importer, set Fidelity to"
            " its highest, or it drops them and small buildings lose their shape."
        )
    return lists


def _why_no_wall(piece: Piece) -> str:
    if piece.is_contour:
        return "the format has no heights"
    if not piece.type.has_height:
        return "it does not block sight"
    is_low = not piece.type.is_smoke and piece.height is not None and piece.height < FOOT_HEIGHT
    return "it is low enough to see over" if is_low else ""


def _points(path: Floats) -> list[dict[str, float]]:
    return [{"x": x, "y": y} for x, y in np.round(path, 6).tolist()]


def _portal(ends: Floats) -> dict[str, Any]:
    across, down = ends[1] - ends[0]
    return {
        "position": _points(ends.mean(axis=0, keepdims=True))[0],
        "bounds": _points(ends),
        "rotation": round(math.atan2(down, across) % math.tau, 6),
        "closed": True,
        "freestanding": False,
    }
