"""Paints the rings, arcs and wedges that show a rule's figures."""

import math
from typing import NamedTuple

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from deadground.analysis.planning.overlay import Bearing
from deadground.model.geometry import sector, towards
from deadground.render.frame import Frame
from deadground.render.paths import shape_path
from deadground.render.pens import borrowed, pen
from deadground.render.theme import Theme, with_alpha
from deadground.rules.part import Guide, GuideStyle

# In painter units at ink 1. A smaller ring would be lost under its unit's symbol.
SMALLEST_RING = 30
WEDGE_LENGTH = 105
_CLEAR_OF_SYMBOL = 27


class _Look(NamedTuple):
    legend: str
    colour: str
    width: float
    dashes: tuple[float, ...] = ()
    # How far from the unit a bow joins the two edges of an arc.
    bow: float = 0


_LOOKS: dict[GuideStyle, _Look] = {
    "range": _Look("", "seen_outline", 1),
    "arc": _Look("Arc of vision", "arc", 1.1, bow=60),
    "turret": _Look("Turret's arc", "arc", 1.1, (6, 2, 1, 2), bow=72),
    "firing": _Look("Firing arc", "firing_arc", 1.3, (14, 3), bow=84),
    "reveal": _Look("Reveals enemies", "reveal", 1.2, (3, 2)),
    "dust": _Look("Dust plume", "dust_hatch", 1, (2, 2)),
    "sound": _Look("Sound rings", "sound", 0.9, (1.2, 3)),
}


def legend_of(style: GuideStyle) -> str:
    return _LOOKS[style].legend


def is_visible(frame: Frame, guide: Guide) -> bool:
    return guide.half_width < 180 or SMALLEST_RING * frame.ink <= guide.radius * frame.scale < math.inf


def _pen(frame: Frame, theme: Theme, style: GuideStyle) -> QPen:
    look = _LOOKS[style]
    stroke = pen(theme.colour(f"overlay.{look.colour}"), look.width * frame.ink, flat=True)
    if look.dashes:
        stroke.setDashPattern(list(look.dashes))
    return stroke


def paint_guide(painter: QPainter, frame: Frame, theme: Theme, guide: Guide) -> None:
    look, dot, window = _LOOKS[guide.style], frame.ink / frame.scale, frame.reach(10)
    farthest = max(math.dist(guide.centre, (x, y)) for x in window[::2] for y in window[1::2])
    radius = min(guide.radius, farthest)
    if look.bow:
        sides = (guide.axis - guide.half_width, guide.axis + guide.half_width)
        near = min(_CLEAR_OF_SYMBOL * dot, radius)
        edges = [[towards(guide.centre, side, near), towards(guide.centre, side, radius)] for side in sides]
        bow = sector(guide.centre, guide.axis, guide.half_width, min(look.bow * dot, radius) or dot)
        lines: shapely.Geometry = shapely.MultiLineString([*edges, list(bow.exterior.coords)[1:-1]])
    else:
        area = sector(guide.centre, guide.axis, guide.half_width, radius)
        lines = area.exterior
        if guide.style == "dust" and radius:
            path = frame.transform.map(shape_path(shapely.clip_by_rect(area, *window)))
            painter.fillPath(path, theme.colour("overlay.dust"))
    visible = shapely.clip_by_rect(lines, *window)
    painter.strokePath(frame.transform.map(shape_path(visible)), _pen(frame, theme, guide.style))


def paint_guide_swatch(frame: Frame, theme: Theme, style: GuideStyle, painter: QPainter, box: QRectF) -> None:
    if style == "dust":
        painter.fillRect(box, theme.colour("overlay.dust"))
    else:
        painter.setPen(_pen(frame, theme, style))
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))


def paint_wedge(
    painter: QPainter, theme: Theme, centre: QPointF, bearing: Bearing, length: float, ink: float
) -> None:
    """A listener's wedge has one length whatever the distance, which the listener does not know."""
    colour, origin = theme.colour("overlay.sound"), (centre.x(), centre.y())
    wedge = sector(origin, bearing.axis, bearing.half_width, length)
    with borrowed(painter):
        painter.fillPath(shape_path(wedge), with_alpha(colour, 0.17))
        painter.setPen(pen(colour, 1.3 * ink))
        for share in (0.6, 0.8, 1):
            ripple = sector(origin, bearing.axis, bearing.half_width, length * share).exterior.coords[1:-1]
            painter.drawPath(shape_path(shapely.LineString(ripple)))
