"""Paints a unit in the round, from `resources/solids.toml`. A model is too small to need perspective."""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.bundled import read_table
from deadground.model.forces.drawings import POSTURE_HEIGHTS, Posture, drawing_of, posed_name, posture_of
from deadground.model.forces.units import Unit
from deadground.render.primitives.paths import lines_of, shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.units.colours import UnitColours
from deadground.render.units.soldiers import soldier_shapes

# Poses are rounded to this many degrees, and kept.
_STEP = 3
_WHEEL = np.exp(2j * np.pi * np.arange(12) / 12)
# People are turned in coarser steps, and lose their fine parts below this height in painter units.
_SOLDIER_STEP = 10
_LEAST_FINE = 17
# Likewise for machines. It is above their size on a table, which must turn quickly.
_LEAST_FITTED = 22


class _Prism(NamedTuple):
    """`profile` is (x, z), from `left` to `right`. A man has his feet for that, and his pose for a `tone`."""

    tone: str
    profile: Floats
    left: float
    right: float
    height: float = 0
    # How far each side leans in, by its top.
    taper: float = 0
    is_fine: bool = False


class _Facet(NamedTuple):
    """`slope` picks one of a tone's three colours."""

    outline: QPolygonF
    tone: str
    slope: int
    is_fine: bool = False
    has_line: bool = True


class Pose(NamedTuple):
    """A model as it is seen: its hull and turret turned from the viewer's bearing, and the view's tilt."""

    drawing: str
    hull: int
    turret: int
    tilt: int
    posture: Posture = "standing"

    @classmethod
    def of(cls, unit: Unit, bearing: float, tilt: float) -> "Pose":
        angles = (unit.facing - bearing) % 360, (unit.turret_bearing - bearing) % 360, tilt
        hull, turret, steep = (_STEP * round(angle / _STEP) for angle in angles)
        return cls(drawing_of(unit), hull, turret, steep, posture_of(unit))

    @property
    def top(self) -> float:
        """As a share of the height that it is painted at."""
        return POSTURE_HEIGHTS[self.posture]

    def silhouette(self, foot: QPointF, height: float) -> QPainterPath:
        return shape_path(
            affinity.affine_transform(_silhouette(self), (height, 0, 0, height, *foot.toTuple()))
        )

    def edges(self, foot: QPointF, height: float) -> QPainterPath:
        """Those that show, for a line drawing."""
        return shape_path(affinity.affine_transform(_edges(self), (height, 0, 0, height, *foot.toTuple())))

    def box(self, foot: QPointF, height: float) -> QRectF:
        """`height` is from its foot to its top when it stands, in the picture."""
        box = _facets(self, False)[1]
        return QRectF(box.topLeft() * height, box.size() * height).translated(foot)

    def paint(self, painter: QPainter, foot: QPointF, height: float, colours: UnitColours) -> None:
        with saved_state(painter):
            painter.translate(foot)
            painter.scale(height / _UNIT, height / _UNIT)
            line = pen(
                colours.line,
                min(0.7, height / (70 if _has_people(self.drawing) else 22) + 0.1) * _UNIT / height,
            )
            for outline, tone, slope, is_fine, has_line in _facets(self, height >= _LEAST_FITTED)[0]:
                if height >= _LEAST_FINE or not is_fine:
                    painter.setPen(line if has_line else Qt.PenStyle.NoPen)
                    painter.setBrush(colours.tones[tone][slope])
                    painter.drawPolygon(outline)


# Facets are kept this large, since files round their coordinates.
_UNIT = 100


@functools.cache
def _parts(drawing: str, assembly: str) -> list[_Prism]:
    table = read_table("solids.toml")[drawing]
    if assembly not in table and "like" in table:
        return _parts(table["like"], assembly)
    parts: list[_Prism] = []
    for line in table.get(assembly, "").strip().splitlines():
        plain, _, taper = line.removeprefix("fine ").removesuffix(" pair").partition(" taper ")
        tone, *words = plain.replace(",", " ").split()
        first = len(parts)
        posture = words.pop(0) if tone == "man" else ""
        one, other, *rest = map(float, words)
        if tone == "man":
            parts.append(_Prism(posture, np.array([(one, sum(rest[1:]))]), other, other, rest[0]))
        elif tone == "wheel":
            parts += _wheel(one, other, rest[0] + 1j * rest[1], rest[2])
        else:
            profile = np.reshape(rest, (-1, 2))
            parts.append(_Prism(tone, profile, one, other, 0, float(taper or 0), line.startswith("fine ")))
        if line.endswith(" pair"):
            parts += [part._replace(left=-part.right, right=-part.left) for part in parts[first:]]
    return parts


def _wheel(left: float, right: float, centre: complex, radius: float) -> Iterator[_Prism]:
    """Its tyre, and on its outer side its disc and hub."""
    for number, (tone, share) in enumerate((("metal", 1), ("shade", 0.72), ("metal", 0.26))):
        rim = centre + share * radius * _WHEEL
        sides = (right + 0.004 * (number - 1), right + 0.004 * number) if number else (left, right)
        yield _Prism(tone, np.column_stack([rim.real, rim.imag]), *sides, is_fine=bool(number))


@functools.cache
def _has_people(drawing: str) -> bool:
    return any(part.height for assembly in ("hull", "turret") for part in _parts(drawing, assembly))


def _shapes(pose: Pose) -> list[BaseGeometry]:
    """Of a model 1 high, from back to front."""
    facets = (facet for facet in _facets(pose, True)[0] if facet.has_line)
    outlines = (np.array([at.toTuple() for at in facet.outline.toList()]) for facet in facets)
    return list(shapely.make_valid([shapely.Polygon(outline / _UNIT) for outline in outlines]))


@functools.lru_cache(maxsize=64)
def _silhouette(pose: Pose) -> BaseGeometry:
    return shapely.union_all(shapely.buffer(_shapes(pose), 0.008, quad_segs=1))


@functools.lru_cache(maxsize=16)
def _edges(pose: Pose) -> BaseGeometry:
    before: BaseGeometry = shapely.Polygon()
    lines = []
    for shape in shapely.buffer(_shapes(pose)[::-1], 0.002, quad_segs=1):
        lines += lines_of(shape.boundary - before)
        before |= shape
    return shapely.MultiLineString(lines)


@functools.lru_cache(maxsize=512)
def _facets(pose: Pose, is_fitted: bool) -> tuple[list[_Facet], QRectF]:
    """From back to front, and their box for a model 1 high."""
    name = posed_name(pose.drawing, pose.posture)
    facets: list[_Facet] = []
    for assembly, turn in (("hull", pose.hull), ("turret", pose.turret)):
        parts = [part for part in _parts(name, assembly) if is_fitted or not part.is_fine]
        facets += _assembly(parts, turn, pose.tilt)
    box = functools.reduce(QRectF.united, (facet.outline.boundingRect() for facet in facets))
    return facets, QRectF(box.topLeft() / _UNIT, box.size() / _UNIT)


def _assembly(parts: list[_Prism], turn: float, tilt: float) -> Iterator[_Facet]:
    sine = math.sin(math.radians(turn))
    cosine = math.cos(math.radians(turn))
    rise = math.tan(math.radians(tilt))
    onto = np.array([(sine, -cosine * rise), (cosine, sine * rise), (0, -1)]) * _UNIT
    to_viewer = np.array([-cosine, sine, rise])

    def drawn(points: Floats) -> QPolygonF:
        return QPolygonF([QPointF(x, y) for x, y in points.tolist()])

    def nearness(part: _Prism) -> tuple[float, float, float]:
        across = (part.left + part.right) / 2
        along, _ = part.profile.mean(axis=0)
        low = part.profile[:, 1].min()
        if any(each.height for each in parts):
            return along * to_viewer[0] + across * to_viewer[1], low, 0
        # What overhangs the wheels hides them from above, whichever side they are on.
        return low * (rise > 0.3), across * np.sign(sine), along * to_viewer[0]

    for part in sorted(parts, key=nearness):
        up = part.profile[:, 1]
        lean = part.taper and part.taper * (up - up.min()) / np.ptp(up)
        left, right = (
            np.insert(part.profile, 1, y, axis=1) @ onto for y in (part.left + lean, part.right - lean)
        )
        if part.height:
            angles = (_SOLDIER_STEP * round(angle / _SOLDIER_STEP) for angle in (turn, tilt))
            for outline, tone, is_fine, is_shading in soldier_shapes(part.tone, *angles):
                polygon = drawn(left + outline * part.height * _UNIT)
                yield _Facet(polygon, tone, 2 * is_shading, is_fine, has_line=not is_shading)
            continue
        for first, (x, z) in enumerate(np.roll(part.profile, -1, axis=0) - part.profile):
            if z * to_viewer[0] - x * to_viewer[2] > 1e-6:
                second = (first + 1) % len(left)
                corners = np.array([left[first], left[second], right[second], right[first]])
                yield _Facet(drawn(corners), part.tone, 1 if -x > abs(z) else 2)
        if abs(sine) > 1e-6:
            yield _Facet(drawn(right if sine > 0 else left), part.tone, 0)
