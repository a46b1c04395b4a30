"""Paints a sight line in the colour and dash of its verdict, with a cross where it is blocked."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.render.overlays.painting import line_in_view
from deadground.render.overlays.shading import paint_ground_swatch
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import across
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.rules.verdict import Verdict

Outcome = Literal["clear", "cover", "blocked"]
# In widths of the pen. A line that fails is solid as far as it is clear, and then has these dots.
SIGHT_DASHES: dict[Outcome, tuple[float, ...]] = {"clear": (), "cover": (4, 1.6), "blocked": (1.1, 1.7)}


def outcome_of(verdict: Verdict) -> Outcome:
    """A target has "cover" if anything makes it harder to see or to hit."""
    if not verdict.seen:
        return "blocked"
    is_covered = verdict.cover not in (None, "open") or verdict.fully_visible is False
    return "cover" if is_covered or verdict.obscured or (verdict.visibility or 0) < 0 else "clear"


def paint_sight(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    ends: Sequence[Point],
    verdict: Verdict,
    dots: Iterable[Point],
) -> None:
    """`dots` are the ends that have no symbol to mark them.

    Where a line between the edges of the bases proves the verdict, that is the line drawn.
    """
    if verdict.seen and verdict.line:
        ends = [(x, y) for x, y, *_ in verdict.line]
    stop = (
        ends[1] if verdict.seen else towards(ends[0], verdict.bearing, clear_for(verdict, math.dist(*ends)))
    )
    with saved_state(painter):
        outcome = outcome_of(verdict)
        clear = line_in_view(viewport, (ends[0], stop))
        _paint_line(painter, viewport, theme, clear, outcome, is_solid=not verdict.seen)
        if not verdict.seen:
            _paint_line(painter, viewport, theme, line_in_view(viewport, (stop, ends[1])), outcome)
        painter.setBrush(theme.colour("map.halo"))
        painter.setPen(pen(theme.colour("map.ink"), 1.6 * viewport.ink))
        for dot in dots:
            painter.drawEllipse(viewport.to_view(dot), 4 * viewport.ink, 4 * viewport.ink)
        if verdict.blocked_at is not None:
            paint_cross(painter, viewport, theme, viewport.to_view(stop))


def clear_for(verdict: Verdict, length: float) -> float:
    """How far a line that fails is clear. `length` is its own, which a count of cells is not."""
    if verdict.reason != "range":
        return verdict.blocked_at or 0
    return (verdict.max_range or 0) * (length / verdict.distance if verdict.cells else 1)


def _paint_line(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    path: QPainterPath,
    outcome: Outcome,
    *,
    is_solid: bool = False,
) -> None:
    dashes = () if is_solid else SIGHT_DASHES[outcome]
    painter.strokePath(path, pen(theme.colour("map.halo"), 4.5 * viewport.ink, flat=True))
    painter.strokePath(
        path, pen(theme.colour(f"sight.{outcome}"), 2 * viewport.ink, flat=True, dashes=dashes)
    )


def paint_cross(painter: QPainter, viewport: Viewport, theme: Theme, at: QPointF) -> None:
    arm = 5.5 * viewport.ink
    for colour, width in (("map.halo", 5.5), ("sight.blocked", 2.6)):
        painter.setPen(pen(theme.colour(colour), width * viewport.ink))
        painter.drawLines(
            [QLineF(-arm, -arm, arm, arm).translated(at), QLineF(-arm, arm, arm, -arm).translated(at)]
        )


def paint_sight_swatch(
    viewport: Viewport, theme: Theme, outcome: Outcome, is_crossed: bool, painter: QPainter, box: QRectF
) -> None:
    """A blocked line is shown as it is drawn: solid up to a cross, and then dotted."""
    if theme.darkness:
        paint_ground_swatch(viewport, theme, painter, box)
    if not is_crossed:
        _paint_line(painter, viewport, theme, across(box), outcome)
        return
    part = 0.4 * box.width()
    _paint_line(painter, viewport, theme, across(box.adjusted(part, 0, 0, 0)), outcome)
    _paint_line(
        painter, viewport, theme, across(box.adjusted(0, 0, part - box.width(), 0)), outcome, is_solid=True
    )
    small = replace(viewport, ink=0.65 * viewport.ink)
    paint_cross(painter, small, theme, QPointF(box.left() + part, box.center().y()))
