"""What a legend lists for an overlay."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.render.legend import LegendEntry
from deadground.render.overlays.guides import GUIDE_PENS, Wedge, is_visible, paint_guide_swatch
from deadground.render.overlays.painting import paint_flash, paint_stretch, paint_threat
from deadground.render.overlays.shading import paint_ground_swatch, paint_shade_swatch
from deadground.render.overlays.turn_marks import LastSeenMark, paint_glimpse
from deadground.render.primitives.shapes import across
from deadground.render.primitives.sprites import place
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.swatches import SWATCH_HEIGHT
from deadground.render.theme import Theme

_MOST_STEPS = 8
_STEP_WIDTH = 27


def overlay_entries(viewport: Viewport, theme: Theme, overlay: Overlay) -> list[LegendEntry]:
    by_name: dict[str, list[Shade]] = {}
    for shade in sorted(overlay.shades, key=lambda shade: (shade.style != "seen", shade.style != "dead")):
        by_name.setdefault(shade.name, []).append(shade)
    entries = [_shade_entry(viewport, theme, shades) for shades in by_name.values()]

    def on_ground(swatch: Callable[[QPainter, QRectF], None], painter: QPainter, box: QRectF) -> None:
        paint_ground_swatch(viewport, theme, painter, box)
        swatch(painter, box)

    marks = _marks(viewport, theme, overlay)
    return entries + [LegendEntry(mark.text, partial(on_ground, mark.swatch)) for mark in marks]


def _shade_entry(viewport: Viewport, theme: Theme, shades: Sequence[Shade]) -> LegendEntry:
    """Grades of one thing make a stepped key, from the best to the worst."""
    if shades[0].style != "grade":
        return LegendEntry(shades[0].name, partial(paint_shade_swatch, viewport, theme, shades[0]))
    grades = sorted(shades, key=lambda shade: shade.strength)
    count = min(len(shades), _MOST_STEPS)
    steps = [grades[round(step * (len(grades) - 1) / max(count - 1, 1))] for step in range(count)]

    def swatch(painter: QPainter, box: QRectF) -> None:
        sized = replace(viewport, ink=box.height() / SWATCH_HEIGHT)
        width = box.width() / count
        for number, shade in enumerate(steps):
            cell = QRectF(box.left() + number * width, box.top(), width, box.height())
            paint_shade_swatch(sized, theme, shade, painter, cell)
            draw_label(painter, sized, theme, cell.center(), shade.label, size=10, halo=False)

    return LegendEntry(shades[0].name, swatch, count * _STEP_WIDTH)


def _marks(viewport: Viewport, theme: Theme, overlay: Overlay) -> Iterator[LegendEntry]:
    def wedge(painter: QPainter, box: QRectF) -> None:
        start = QPointF(box.left(), box.center().y())
        ink = viewport.ink * 0.8
        place(painter, replace(viewport, ink=ink), Wedge(theme, 90, 15, box.width() * 0.9 / ink), start)

    def line(text: str, paint: Callable[[QPainter, QPainterPath], None]) -> LegendEntry:
        return LegendEntry(text, lambda painter, box: paint(painter, across(box)))

    for style in dict.fromkeys(guide.style for guide in overlay.guides if is_visible(viewport, guide)):
        if text := GUIDE_PENS[style].legend:
            yield LegendEntry(text, partial(paint_guide_swatch, viewport, theme, style))
    if overlay.bearings:
        yield LegendEntry("Bearing of a sound", wedge)
    if overlay.flashes:
        yield LegendEntry(
            "Muzzle flash", lambda painter, box: paint_flash(viewport, theme, painter, box.center())
        )
    if overlay.last_seen:
        mark = LastSeenMark(theme, theme.colour("map.ink").rgba())
        small = replace(viewport, ink=viewport.ink * 0.6)
        yield LegendEntry("Last seen here", lambda painter, box: place(painter, small, mark, box.center()))
    if overlay.glimpses:
        yield line("Seen on the move", partial(paint_glimpse, viewport, theme, theme.colour("map.ink")))
    if overlay.threats:
        yield line("Sees it now", partial(paint_threat, viewport, theme))
    if overlay.routes:
        is_settled = all(way.is_settled for way in overlay.routes.values())
        words, exposed = ("unseen", False) if is_settled else ("not yet judged", None)
        yield line(f"Route, {words}", partial(paint_stretch, viewport, theme, exposed))
        yield line("Route, exposed", partial(paint_stretch, viewport, theme, True))
