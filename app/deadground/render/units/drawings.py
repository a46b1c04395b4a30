"""Reads the drawings in `resources/drawings` into paths."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPainterPathStroker, QTransform

from deadground.bundled import RESOURCES, read_table
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import polyline

# Paths are kept in centimetres: Qt's curves are too coarse for shapes smaller than a unit.
PER_METRE = 100
_MIRROR = QTransform.fromScale(-1, 1)


class Plate(NamedTuple):
    """One shape of a drawing. A line is only stroked."""

    finish: str
    tone: str
    path: QPainterPath
    is_line: bool


class Assembly(NamedTuple):
    """Plates that turn together, and all their outlines in one path."""

    plates: tuple[Plate, ...]
    silhouette: QPainterPath


@dataclass(frozen=True, eq=False)
class ModelDrawing:
    """A model from above. `length`, `width`, `height` and `pivot` are real metres."""

    length: float
    width: float
    height: float
    least: float
    hull: Assembly
    turret: Assembly
    emblem: Assembly
    fill: float = 1
    detailed: float = 1.6
    troops: bool = False
    pivot: tuple[float, float] = (0, 0)
    traverse: float = 180


@functools.cache
def _tables() -> dict[str, dict[str, Any]]:
    files = sorted((RESOURCES / "drawings").glob("*.toml"))
    return {name: table for file in files for name, table in read_table("drawings", file.name).items()}


@functools.cache
def load_drawing(name: str) -> ModelDrawing:
    table = _tables()[name]
    assemblies: dict[str, Any] = {
        part: _assembled(table.get(part, "")) for part in ("hull", "turret", "emblem")
    }
    return ModelDrawing(**(table | assemblies))


def _assembled(text: str) -> Assembly:
    plates = tuple(_plates(text))
    silhouette = QPainterPath()
    for plate in plates:
        if plate.finish != "fine" and not plate.is_line:
            silhouette.addPath(plate.path if _is_clockwise(plate.path) else plate.path.toReversed())
    silhouette.setFillRule(Qt.FillRule.WindingFill)
    return Assembly(plates, silhouette)


def _is_clockwise(path: QPainterPath) -> bool:
    """Shapes that wind opposite ways would cancel where they overlap."""
    corners = path.toFillPolygon().toList()
    return sum(a.x() * b.y() - b.x() * a.y() for a, b in itertools.pairwise(corners)) > 0


def _plates(text: str) -> Iterator[Plate]:
    for line in text.strip().splitlines():
        finish, name, *words = line.removesuffix(" pair").split()
        if finish == "use":
            x, y, bearing, scale = map(float, words)
            onto = QTransform().translate(x * PER_METRE, y * PER_METRE).rotate(bearing).scale(scale, scale)
            yield from (part._replace(path=onto.map(part.path)) for part in _plates(_tables()[name]["hull"]))
            continue
        shape, *numbers = words
        path = _path(shape, [float(number) * PER_METRE for number in numbers])
        plate = Plate(finish, name, path, shape in ("line", "ribs"))
        yield plate
        if line.endswith(" pair"):
            yield plate._replace(path=_MIRROR.map(path))


def _path(shape: str, numbers: list[float]) -> QPainterPath:
    path = QPainterPath()
    points = list(zip(numbers[-2::-2], numbers[::-2], strict=False))[::-1]
    match shape, numbers:
        case "box", [x, y, width, length, corner]:
            path.addRoundedRect(QRectF(x - width / 2, y - length / 2, width, length), corner, corner)
        case "oval", [x, y, width, length]:
            path.addEllipse(QPointF(x, y), width / 2, length / 2)
        case "ribs", [x, y, width, length, count]:
            ribs = round(count / PER_METRE)
            for rib in range(1, ribs + 1):
                along = y + length * (rib / (ribs + 1) - 0.5)
                path.addPath(polyline([(x - width / 2, along), (x + width / 2, along)]))
        case "line" | "poly", _:
            path = polyline(points, closed=shape == "poly")
        case "half" | "cast", _:
            points += [(-x, y) for x, y in reversed(points)]
            path = polyline(points, closed=True) if shape == "half" else _rounded_off(points)
        case "rod", [thickness, *_]:
            path = QPainterPathStroker(pen(QColor(), thickness)).createStroke(polyline(points))
            if len(points) > 2:
                # The stroke of a bend crosses itself, which its outline would show.
                path = path.simplified()
        case _:
            raise ValueError(f"not a shape: {shape} {numbers}")
    return path


def _rounded_off(points: list[tuple[float, float]]) -> QPainterPath:
    """A curve through the middle of each side."""
    corners = [QPointF(*point) for point in points]
    path = QPainterPath((corners[-1] + corners[0]) / 2)
    for corner, following in zip(corners, [*corners[1:], corners[0]], strict=True):
        path.quadTo(corner, (corner + following) / 2)
    path.closeSubpath()
    return path
