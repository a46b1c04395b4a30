"""Which part of the map a picture shows, and how large."""

from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from deadground.arrays import Floats
from deadground.model.geometry import Bounds
from deadground.model.records import Point

_SMALLEST = 1e-6


@dataclass(frozen=True)
class Viewport:
    """The map's (`left`, `top`) lies at the painter's (0, 0), with `scale` painter units to the metre.

    `ink` multiplies every steady size: lines, text and symbols. `vector` forbids pixmaps and textures.
    """

    left: float
    top: float
    scale: float
    width: float
    height: float
    ink: float = 1.0
    vector: bool = False

    @classmethod
    def fitting(cls, bounds: Bounds, width: float, height: float, margin: float = 0) -> Self:
        """The viewport that centres `bounds`, with at least `margin` painter units all round."""
        left, top, right, bottom = bounds
        scale = min(
            max(width - 2 * margin, 1) / max(right - left, _SMALLEST),
            max(height - 2 * margin, 1) / max(bottom - top, _SMALLEST),
        )
        return cls(
            (left + right - width / scale) / 2, (top + bottom - height / scale) / 2, scale, width, height
        )

    @property
    def transform(self) -> QTransform:
        """From map metres to painter units."""
        return QTransform(self.scale, 0, 0, self.scale, -self.left * self.scale, -self.top * self.scale)

    @property
    def bounds(self) -> Bounds:
        """Left, top, right and bottom, in metres."""
        return self.left, self.top, self.left + self.width / self.scale, self.top + self.height / self.scale

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def reach(self, margin: float) -> Bounds:
        """`bounds`, grown by `margin` painter units at ink 1."""
        left, top, right, bottom = self.bounds
        metres = margin * self.ink / self.scale
        return left - metres, top - metres, right + metres, bottom + metres

    def to_view(self, point: Point) -> QPointF:
        return QPointF((point[0] - self.left) * self.scale, (point[1] - self.top) * self.scale)

    def points_to_view(self, points: Floats) -> Floats:
        return (points - (self.left, self.top)) * self.scale

    def part(self, box: QRectF) -> Self:
        """The viewport that shows only what lies in a box of this one."""
        left, top = self.to_map(box.topLeft())
        return replace(self, left=left, top=top, width=box.width(), height=box.height())

    def rect_of(self, bounds: Bounds) -> QRectF:
        return QRectF(self.to_view(bounds[:2]), self.to_view(bounds[2:]))

    def to_map(self, point: QPointF) -> Point:
        return self.left + point.x() / self.scale, self.top + point.y() / self.scale
