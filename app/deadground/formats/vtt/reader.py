"""Universal VTT in: the picture, the walls and the closed portals."""

import base64
import math
import re
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import BeforeValidator, Field

from deadground.errors import MapError
from deadground.formats.exchange.job import MAX_SOURCE_BYTES, ImportJob, edges_of
from deadground.formats.exchange.pieces import PieceMaker, cropped_lines
from deadground.formats.files import read_bytes, read_text
from deadground.formats.images import decoded
from deadground.formats.jsontext import parse_json
from deadground.formats.pictures.packing import packed
from deadground.model.board import Board
from deadground.model.geometry import without_repeats
from deadground.model.records import Extent, Point, Record
from deadground.model.setting.backdrop import Backdrop
from deadground.model.terrain.pieces import Piece
from deadground.text.lengths import format_number
from deadground.text.words import quoted

_USUAL_SQUARE = 1.5
_USUAL_WALL_HEIGHT = 10
# An object's outline whose ends are this near, in squares, was meant to close.
_NEARLY_CLOSED = 0.25
_MOST_EDGES = 200_000

_Squares = Annotated[float, Field(allow_inf_nan=False, ge=-1e6, le=1e6)]
_OrNone = BeforeValidator(lambda entries: () if entries is None else entries)


class _VttPoint(Record):
    x: _Squares
    y: _Squares


class _VttResolution(Record):
    map_origin: _VttPoint = _VttPoint.model_construct(x=0, y=0)
    map_size: _VttPoint


class _Portal(Record):
    bounds: tuple[_VttPoint, ...]
    closed: bool | None = True


class _VttFile(Record):
    resolution: _VttResolution
    line_of_sight: Annotated[tuple[tuple[_VttPoint, ...], ...], _OrNone] = ()
    objects_line_of_sight: Annotated[tuple[tuple[_VttPoint, ...], ...], _OrNone] = ()
    portals: Annotated[tuple[_Portal, ...], _OrNone] = ()
    lights: Annotated[tuple[Any, ...], _OrNone] = ()
    image: Any = None
    # These two are Deadground's own.
    metres_per_square: Extent | None = None
    attribution: Any = None


def recognises(path: Path) -> bool:
    return path.suffix.lower() != ".json" or b'"pixels_per_grid"' in read_bytes(path, MAX_SOURCE_BYTES)


def read(job: ImportJob) -> Board:
    text = read_text(job.path, MAX_SOURCE_BYTES)
    if text.count("{") > _MOST_EDGES:
        raise MapError(f"has over {_MOST_EDGES:,} wall points; export a smaller part, or without objects")
    fields = parse_json(text)
    if not isinstance(fields, dict) or "resolution" not in fields:
        raise MapError('is not a Universal VTT map: it has no "resolution"')
    document = _VttFile.read(fields)
    squares = document.resolution.map_size
    if min(squares.x, squares.y) <= 0:
        raise MapError("resolution.map_size: must be above 0")
    square = job.options.metres_per_square or document.metres_per_square
    if square is None:
        square = job.into.metres_per_inch if job.into else _USUAL_SQUARE
        job.summary.assume(
            f"A square is one table inch and {format_number(square, 2)} m (--metres-per-square)."
        )
    size = (round(squares.x * square, 6), round(squares.y * square, 6))
    job.summary.skip("light", "lamps are not modelled", len(document.lights))
    for line in document.attribution if isinstance(document.attribution, list) else [document.attribution]:
        job.summary.credit(line)
    walls = _walls(job, document, square, size)
    backdrop = _backdrop(job, document.image, size)
    if (edges := edges_of(walls)) > job.edge_budget:
        job.summary.assume(f"With {edges:,} edges, overlays may lag; a map without objects would be quicker.")
    if not walls:
        job.summary.assume("It has no walls, so nothing blocks sight until you draw terrain.")
    return job.board(size, walls, backdrop, metres_per_inch=square, grid=square, grid_style="square")


def _walls(job: ImportJob, document: _VttFile, square: float, size: Point) -> list[Piece]:
    height = job.options.wall_height or _USUAL_WALL_HEIGHT
    origin = document.resolution.map_origin
    table = shapely.box(0, 0, *size)
    doors = [portal.bounds for portal in document.portals if portal.closed is not False]
    job.summary.skip("portal", "it is open", len(document.portals) - len(doors))
    maker = PieceMaker(places=6)
    groups = {"wall": document.line_of_sight, "object": document.objects_line_of_sight, "door": doors}
    for noun, paths in groups.items():
        for index, path in enumerate(paths):
            job.progress(0.2 + 0.5 * index / len(paths), "Building walls")
            points = without_repeats(tuple((p.x - origin.x, p.y - origin.y) for p in path), closed=False)
            if len(points) < 2:
                job.summary.skip(noun, "it has no length")
                continue
            gap = math.dist(points[0], points[-1])
            if noun == "object" and 0 < gap <= min(_NEARLY_CLOSED, shapely.LineString(points).length / 10):
                points += points[:1]
                job.summary.assume("Objects' outlines that nearly closed were closed.")
            line = shapely.LineString(np.round(np.array(points) * square, 6))
            if not maker.add(cropped_lines(line, table), {"kind": "wall", "height": height}, stem=noun):
                job.summary.skip(noun, "it lies outside the picture")
            elif not table.covers(line):
                job.summary.assume("Walls that ran past the picture were cut at its edge.")
    if maker.pieces and not job.options.wall_height:
        job.summary.assume(f"Walls, objects and closed doors are {height} m tall (--wall-height).")
    return maker.pieces


def _backdrop(job: ImportJob, text: object, size: Point) -> Backdrop | None:
    if not text:
        job.summary.assume("It has no picture.")
        return None
    job.progress(0.7, "Reading the picture")
    try:
        content = _unpacked(text)
        image = packed(decoded(content), content, job.summary)
    except MapError as error:
        job.summary.warnings.append(f"The picture was left out, since it {error}.")
        return None
    opacity = 1 if job.options.opacity is None else job.options.opacity
    return Backdrop.read({"size": size, "opacity": opacity, "image": image})


def _unpacked(text: object) -> bytes:
    if isinstance(text, str) and len(text) < 2000 and re.search(r"\.\w{3,4}$|://", text):
        raise MapError(f"is only a link to {quoted(text)}; import that file into this map as a picture")
    try:
        return base64.b64decode(str(text).rpartition(",")[2] + "==")
    except ValueError:
        raise MapError("is not base64, or is cut short") from None
