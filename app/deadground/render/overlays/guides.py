"""Paints the rings, arcs and wedges that show a rule's ranges and angles."""

import math
from typing import NamedTuple

import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen

from deadground.model.geometry import sector
from deadground.render.primitives.casing import stroke_cased
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import across, arc, grown, polar
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha
from deadground.rules.part import Guide, GuideStyle

# In painter units at ink 1. A smaller ring would be lost under its unit's symbol.
SMALLEST_RING = 30
WEDGE_LENGTH = 105
_CLEAR_OF_SYMBOL = 27
# Anything larger is cut down to the viewport first, since Qt would dash all of it.
_LARGEST_UNCUT = 3000


class GuidePen(NamedTuple):
    legend: str
    colour: str
    width: float
    dashes: tuple[float, ...] = ()
    # How far from the unit a bow joins the two edges of an arc.
    bow: float = 0


GUIDE_PENS: dict[GuideStyle, GuidePen] = {
    # The shade shows the range, so this guide is only its label.
    "range": GuidePen("", "arc", 0),
    "arc": GuidePen("Arc of vision", "arc", 1.1, bow=60),
    "turret": GuidePen("Turret's arc", "arc", 1.1, (6, 2, 1, 2), bow=72),
    "firing": GuidePen("Firing arc", "firing_arc", 1.3, (14, 3), bow=84),
    "reveal": GuidePen("Reveals enemies", "reveal", 1.2, (3, 2)),
    "dust": GuidePen("Dust plume", "dust_line", 1, (2, 2)),
    "sound": GuidePen("Sound rings", "sound", 0.9, (1.2, 3)),
}


def is_visible(viewport: Viewport, guide: Guide) -> bool:
    return guide.half_width < 180 or SMALLEST_RING * viewport.ink <= guide.radius * viewport.scale < math.inf


def _pen(viewport: Viewport, theme: Theme, style: GuideStyle) -> QPen:
    look = GUIDE_PENS[style]
    return pen(
        theme.colour(f"overlay.{look.colour}"), look.width * viewport.ink, flat=True, dashes=look.dashes
    )


def _arc(
    centre: QPointF, radius: float, axis: float, half_width: float, *, pie: bool = False
) -> QPainterPath:
    return arc(centre.x(), centre.y(), radius, 90 - axis - half_width, 2 * half_width, pie=pie)


def paint_guide(painter: QPainter, viewport: Viewport, theme: Theme, guide: Guide, *, quick: bool) -> None:
    look = GUIDE_PENS[guide.style]
    window = viewport.reach(10)
    if not look.width:
        return
    farthest = max(math.dist(guide.centre, (x, y)) for x in window[::2] for y in window[1::2])
    centre = viewport.to_view(guide.centre)
    radius = min(guide.radius, farthest) * viewport.scale
    sides = (guide.axis - guide.half_width, guide.axis + guide.half_width)
    if radius > _LARGEST_UNCUT:
        area = sector(guide.centre, guide.axis, guide.half_width, radius / viewport.scale)
        lines, inside = (
            viewport.transform.map(shape_path(shapely.clip_by_rect(shape, *window)))
            for shape in (area.exterior, area)
        )
    elif look.bow:
        lines = inside = QPainterPath()
        for side in sides:
            way = polar(1, math.radians(side))
            lines.moveTo(centre + way * min(_CLEAR_OF_SYMBOL * viewport.ink, radius))
            lines.lineTo(centre + way * radius)
    else:
        lines = inside = _arc(centre, radius, guide.axis, guide.half_width, pie=guide.half_width < 180)
    if look.bow:
        lines.addPath(_arc(centre, min(look.bow * viewport.ink, radius), guide.axis, guide.half_width))
    elif guide.style == "dust":
        painter.fillPath(inside, theme.colour("overlay.dust"))
    stroke = _pen(viewport, theme, guide.style)
    if quick:
        stroke.setWidth(0)
    stroke_cased(painter, theme, lines, stroke, viewport.ink)


def guide_lines(viewport: Viewport, guide: Guide) -> shapely.Geometry:
    """In painter units: what is drawn of it in the picture, for labels to keep off."""
    look = GUIDE_PENS[guide.style]
    if not (look.width and is_visible(viewport, guide)):
        return shapely.LineString()
    centre = viewport.to_view(guide.centre).toTuple()
    beyond = math.hypot(*centre) + viewport.width + viewport.height
    radius = min(guide.radius * viewport.scale, beyond)
    radii = (radius, min(look.bow * viewport.ink, radius)) if look.bow else (radius,)
    lines = shapely.union_all([sector(centre, guide.axis, guide.half_width, each).exterior for each in radii])
    if look.bow:
        lines -= shapely.Point(centre).buffer(_CLEAR_OF_SYMBOL * viewport.ink)
    return shapely.clip_by_rect(lines, 0, 0, viewport.width, viewport.height)


def paint_guide_swatch(
    viewport: Viewport, theme: Theme, style: GuideStyle, painter: QPainter, box: QRectF
) -> None:
    if style == "dust":
        painter.fillRect(box, theme.colour("overlay.dust"))
    else:
        stroke_cased(painter, theme, across(box), _pen(viewport, theme, style), viewport.ink)


class Wedge(NamedTuple):
    """A listener's wedge has one length whatever the distance, which the listener does not know."""

    theme: Theme
    axis: float
    half_width: float
    length: float = WEDGE_LENGTH

    def _pie(self) -> QPainterPath:
        return _arc(QPointF(), self.length, self.axis, self.half_width, pie=True)

    def box(self) -> QRectF:
        return grown(self._pie().boundingRect(), 1)

    def draw(self, painter: QPainter) -> None:
        colour = self.theme.colour("overlay.sound")
        painter.fillPath(self._pie(), with_alpha(colour, 0.1 if self.theme.monochrome else 0.17))
        painter.setPen(pen(colour, 1.3))
        for share in (0.6, 0.8, 1):
            painter.drawPath(_arc(QPointF(), self.length * share, self.axis, self.half_width))
