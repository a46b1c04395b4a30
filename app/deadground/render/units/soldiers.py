"""The shapes of a posed soldier from any side, from `resources/soldiers.toml`."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.bundled import read_table
from deadground.model.geometry import polygons_of

_ROUND = np.column_stack([np.cos(turns := np.linspace(0, 2 * np.pi, 16, endpoint=False)), np.sin(turns)])
# A helmet about the middle of a head of radius 1, with y downwards.
_ARC = np.linspace(0, np.pi, 11)
_HELMET = np.array(
    [(1.5, -0.2), *zip(1.25 * np.cos(_ARC), -0.5 - 1.3 * np.sin(_ARC), strict=True), (-1.5, -0.2)]
)
# How far the shaded side of a part reaches into it.
_SHADING = 0.022


class Shape(NamedTuple):
    """`outline` is in the picture, about his feet. A shading lies on the part before it, and has no line."""

    outline: Floats
    tone: str
    is_fine: bool
    is_shading: bool = False


class _Part(NamedTuple):
    kind: str
    tone: str
    balls: Floats
    is_fine: bool


@functools.cache
def _parts(posture: str) -> list[_Part]:
    table = read_table("soldiers.toml")[posture]
    parts = list(_parts(table["with"])) if "with" in table else []
    for line in table["parts"].strip().splitlines():
        kind, *words = line.removeprefix("fine ").split()
        tone = "skin" if kind == "head" else words.pop(0)
        balls = np.array([word.split(",") for word in words], float)
        parts.append(_Part(kind, tone, balls, line.startswith("fine ")))
    return parts


@functools.lru_cache(maxsize=1024)
def soldier_shapes(posture: str, turn: float, tilt: float) -> list[Shape]:
    """From back to front, for one who is turned from the viewer's bearing and seen that steeply."""
    sine = math.sin(math.radians(turn))
    cosine = math.cos(math.radians(turn))
    rise = math.tan(math.radians(tilt))
    onto = np.array([(sine, -cosine * rise), (cosine, sine * rise), (0, -1)])
    to_viewer = np.array([-cosine, sine, rise + 0.05])
    parts = sorted(_parts(posture), key=lambda part: float(part.balls[:, :3].mean(axis=0) @ to_viewer))
    return [shape for part in parts for shape in _shapes(part, part.balls[:, :3] @ onto)]


def _shapes(part: _Part, centres: Floats) -> Iterator[Shape]:
    discs = centres[:, None] + part.balls[:, 3, None, None] * _ROUND
    groups = list(itertools.pairwise(discs)) if part.kind == "limb" and len(discs) > 1 else [discs]
    whole = shapely.union_all([shapely.MultiPoint(np.concatenate(group)).convex_hull for group in groups])
    yield from _shaded(whole, part.tone, part.is_fine)
    if part.kind == "head":
        yield from _shaded(shapely.Polygon(centres[0] + part.balls[0, 3] * _HELMET), "body", is_fine=False)


def _shaded(whole: BaseGeometry, tone: str, is_fine: bool) -> Iterator[Shape]:
    for polygon in polygons_of(whole):
        yield Shape(shapely.get_coordinates(polygon.exterior), tone, is_fine)
    if tone != "dark":
        for polygon in polygons_of(whole.difference(affinity.translate(whole, -_SHADING, -0.7 * _SHADING))):
            yield Shape(shapely.get_coordinates(polygon.exterior), tone, is_fine=True, is_shading=True)
