"""Paints a sight line as a side profile."""

import math
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from deadground.model.board import Board
from deadground.model.units import Unit
from deadground.render.overlays.shading import paint_ground_swatch
from deadground.render.overlays.sight_lines import clear_for, paint_cross, paint_line
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.text import LabelSpace, Lettering, draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, mixed, with_alpha
from deadground.render.units.painting import paint_symbol
from deadground.rules.sections import Section, Standing
from deadground.rules.verdict import REASON_WORDS
from deadground.text.lengths import format_number

# In painter units at ink 1: the margins round the profile, and the band under it.
_LEFT, _RIGHT, _TOP, _BOTTOM, _BAND = 58, 34, 40, 42, 15
_CROWN = 9
_WIDEST_NAME = 120


class _Plot:
    """From distance and height to painter units. Heights are stretched to fill the box."""

    def __init__(self, box: QRectF, ink: float, section: Section) -> None:
        self.area = box.adjusted(_LEFT * ink, _TOP * ink, -_RIGHT * ink, -_BOTTOM * ink)
        tops = [top for thing in section.standing for top in (thing.top, thing.end_top)]
        heights = [
            section.eye,
            section.aim,
            *(height for step in section.ground for height in step[2:]),
            *tops,
        ]
        self.lowest = min(heights) - 0.35 * section.contour
        self.highest = max(max(heights), self.lowest + 2 * section.contour)
        self.length = max(section.verdict.distance, 1e-9)

    def at(self, distance: float, height: float) -> QPointF:
        up = (height - self.lowest) / (self.highest - self.lowest)
        return QPointF(
            self.area.left() + distance / self.length * self.area.width(),
            self.area.bottom() - up * self.area.height(),
        )


def paint_section(
    painter: QPainter, viewport: Viewport, box: QRectF, board: Board, theme: Theme, section: Section
) -> None:
    """The side profile, in `box`. Of `viewport`, only the ink and the choice of vectors matter."""
    viewport = replace(viewport, left=0, top=0, scale=1, width=box.right(), height=box.bottom())
    plot, ink = _Plot(box, viewport.ink, section), viewport.ink
    with borrowed(painter):
        painter.fillRect(box, theme.colour("map.card"))
        _paint_levels(painter, viewport, theme, plot, section.contour)
        for thing in sorted(section.standing, key=lambda thing: (thing.piece.type.is_smoke, -thing.top)):
            with borrowed(painter):
                _paint_standing(painter, theme, plot, thing, ink)
        _paint_ground(painter, theme, plot, section, ink)
        _paint_unseen(painter, viewport, theme, plot, section)
        _paint_distances(painter, viewport, board, theme, plot)

        share = clear_for(section.verdict) / plot.length
        line = QLineF(plot.at(0, section.eye), plot.at(plot.length, section.aim))
        for start, end, is_clear in (
            (line.p1(), line.pointAt(share), True),
            (line.pointAt(share), line.p2(), False),
        ):
            path = QPainterPath(start)
            path.lineTo(end)
            paint_line(painter, viewport, theme, path, is_clear=is_clear)
        for unit, end in ((section.observer, line.p1()), (section.target, line.p2())):
            painter.setPen(pen(theme.colour("map.ink"), ink))
            painter.setBrush(theme.colour("map.halo"))
            painter.drawEllipse(end, 3 * ink, 3 * ink)
            if unit.radius:
                side_on = unit.replace(
                    facing=90 if unit is section.observer else 270, turret=None, status=(), movement="still"
                )
                paint_symbol(painter, end - QPointF(0, 17 * ink), board, side_on, theme, ink=0.75 * ink)
            if board.find(unit.id):
                _paint_name(painter, viewport, theme, unit, end, is_observer=unit is section.observer)
        if section.verdict.blocked_at is not None:
            paint_cross(painter, viewport, theme, line.pointAt(share))


def _paint_name(
    painter: QPainter, viewport: Viewport, theme: Theme, unit: Unit, end: QPointF, *, is_observer: bool
) -> None:
    """Beside its symbol, towards the middle."""
    at = end + QPointF(26 if is_observer else -26, -19) * viewport.ink
    side = Qt.AlignmentFlag.AlignLeft if is_observer else Qt.AlignmentFlag.AlignRight
    draw_label(
        painter, viewport, theme, at, Lettering(unit.label, 11).elided(_WIDEST_NAME).text, size=11, align=side
    )


def _paint_levels(painter: QPainter, viewport: Viewport, theme: Theme, plot: _Plot, contour: float) -> None:
    apart = (plot.at(0, 0) - plot.at(0, contour)).y()
    every = max(1, math.ceil(15 * viewport.ink / max(apart, 1e-6)))
    for level in range(
        math.ceil(plot.lowest / contour / every) * every, math.floor(plot.highest / contour) + 1, every
    ):
        start = plot.at(0, level * contour)
        painter.setPen(pen(theme.colour("map.grid"), 0.7 * viewport.ink))
        painter.drawLine(start, plot.at(plot.length, level * contour))
        at, text = start - QPointF(16 * viewport.ink, 0), f"{format_number(level * contour)} m"
        draw_label(painter, viewport, theme, at, text, size=11, halo=False, align=Qt.AlignmentFlag.AlignRight)


def _paint_ground(painter: QPainter, theme: Theme, plot: _Plot, section: Section, ink: float) -> None:
    corners = [plot.at(*end) for step in section.ground for end in (step[::2], step[1::2])]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("hills.fill"))
    painter.drawPolygon(QPolygonF([plot.at(0, plot.lowest), *corners, plot.at(plot.length, plot.lowest)]))
    painter.setPen(pen(theme.colour("hills.line"), 1.3 * ink, sharp=True))
    painter.drawPolyline(QPolygonF(corners))


def _paint_standing(painter: QPainter, theme: Theme, plot: _Plot, thing: Standing, ink: float) -> None:
    its_type, colour = thing.piece.type, theme.terrain_colour(thing.piece.type)
    left, right = plot.at(thing.start, thing.top), plot.at(thing.end, thing.end_top)
    widen = QPointF(max(0, 4 * ink - (right.x() - left.x())) / 2, 0)
    left, right, base = left - widen, right + widen, plot.at(0, thing.base).y()
    outline = QPainterPath(QPointF(left.x(), base))
    if its_type.is_trees or its_type.is_smoke:
        # Scallops hang from the true top, so that nothing is drawn taller than it blocks.
        crowns = max(1, round((right.x() - left.x()) / (_CROWN * ink)))
        top, dip = QLineF(left, right), QPointF(0, max(0, min(4 * ink, (base - left.y()) / 2)))
        outline.lineTo(left + dip)
        for crown in range(crowns):
            outline.quadTo(top.pointAt((crown + 0.5) / crowns) - dip, top.pointAt((crown + 1) / crowns) + dip)
    else:
        outline.lineTo(left)
        outline.lineTo(right)
    outline.lineTo(right.x(), base)
    painter.setBrush(with_alpha(colour, 0.7) if its_type.is_smoke else colour)
    painter.setPen(pen(mixed(colour, theme.colour("map.ink"), 0.55), ink))
    painter.drawPath(outline)


def _paint_unseen(painter: QPainter, viewport: Viewport, theme: Theme, plot: _Plot, section: Section) -> None:
    """A band under the ground, shaded as the map is."""
    band = QRectF(
        plot.area.left(), plot.area.bottom() + 3 * viewport.ink, plot.area.width(), _BAND * viewport.ink
    )
    paint_ground_swatch(viewport, theme, painter, band)
    space = LabelSpace()
    for start, end, reason in section.unseen:
        left, right = plot.at(start, 0).x(), plot.at(end, 0).x()
        part = QRectF(left, band.top(), right - left, band.height())
        painter.fillRect(
            part, theme.colour("overlay.out_of_sight" if reason in ("range", "arc") else "overlay.dead")
        )
        size = label_size(viewport, REASON_WORDS[reason], size=10.5)
        if size.width() < part.width() and space.place(size, [part.center()]):
            draw_label(painter, viewport, theme, part.center(), REASON_WORDS[reason], size=10.5)


def _paint_distances(painter: QPainter, viewport: Viewport, board: Board, theme: Theme, plot: _Plot) -> None:
    scale = board.scale
    step = scale.round_step(plot.length * 70 * viewport.ink / max(plot.area.width(), 1))
    for number in range(int(plot.length / step) + 1):
        at = QPointF(plot.at(number * step, 0).x(), plot.area.bottom() + (_BAND + 13) * viewport.ink)
        draw_label(painter, viewport, theme, at, scale.show(number * step, places=3), size=11, halo=False)
