"""Converts shapely geometries to terrain pieces."""

from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.model.geometry import polygons_of
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TERRAIN_TYPES


def lines_of(shape: BaseGeometry) -> list[shapely.LineString]:
    """The lines of any geometry that have some length, with an area's outlines among them."""
    if isinstance(shape, shapely.Polygon):
        return [shapely.LineString(ring) for ring in shapely.get_rings(shape) if ring.length]
    if isinstance(shape, shapely.LineString):
        return [shape] if shape.length else []
    return [line for part in getattr(shape, "geoms", ()) for line in lines_of(part)]


def cropped_lines(shape: BaseGeometry, window: shapely.Polygon) -> shapely.MultiLineString:
    kept = []
    for line in lines_of(shape):
        if window.covers(line):
            kept.append(line)
        else:
            kept += lines_of(shapely.line_merge(shapely.MultiLineString(lines_of(line & window))))
    return shapely.MultiLineString(kept)


class PieceMaker:
    """Collects terrain, numbered by kind, with coordinates rounded to keep the file readable."""

    def __init__(self, places: int = 2) -> None:
        self.pieces: list[Piece] = []
        self._places = places
        self._counts: dict[str, int] = {}

    def add(self, shape: BaseGeometry, fields: dict[str, Any], stem: str = "") -> int:
        """Add a piece with these fields for each part of `shape`, and say how many that was."""
        stem = stem or fields["kind"]
        if TERRAIN_TYPES[fields["kind"]].is_line:
            parts = [[line] for line in lines_of(shape)]
        else:
            parts = [list(shapely.get_rings(polygon)) for polygon in polygons_of(shape)]
        for part in parts:
            points, *holes = (
                (np.round(shapely.get_coordinates(ring), self._places) + 0.0).tolist() for ring in part
            )
            self._counts[stem] = number = self._counts.get(stem, 0) + 1
            self.pieces.append(
                Piece.read({**fields, "id": f"{stem}-{number}", "points": points, "holes": holes})
            )
        return len(parts)
