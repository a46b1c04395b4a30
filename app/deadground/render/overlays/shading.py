"""Paints the shaded ground of an overlay."""

from typing import NamedTuple

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.analysis.overlays.overlay import Shade, ShadeStyle
from deadground.render.primitives.hatching import hatch
from deadground.render.primitives.paths import path_of, shape_path
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha
from deadground.sight import Region

# Outlines that run further than this beyond the viewport, in painter units, are cut down first.
_OVERHANG = 3000
_MARGIN = 20


class ShadePaint(NamedTuple):
    """Colours are keys of the theme's `overlay` section. `opacity` replaces the fill's own."""

    fill: str | None = None
    opacity: float | None = None
    hatch: str | None = None
    pattern: str = "diagonal"
    line: str | None = None
    width: float = 1.4
    dashes: tuple[float, ...] = ()


LOOKS: dict[ShadeStyle, ShadePaint] = {
    "out-of-range": ShadePaint("out_of_range", hatch="out_of_range_hatch", pattern="sparse-dots"),
    "out-of-arc": ShadePaint("out_of_arc", hatch="out_of_arc_hatch", pattern="horizontal"),
    "blind": ShadePaint("blind", hatch="dead_hatch", pattern="cross"),
    "dead": ShadePaint("dead", hatch="dead_hatch"),
    "foliage": ShadePaint("foliage", hatch="foliage_hatch", pattern="dots"),
    "concealed": ShadePaint("dead", hatch="dead_hatch", pattern="backward"),
    "grade": ShadePaint("grade", 0.4, line="grade", width=0.7),
    "dust": ShadePaint("dust", hatch="dust_hatch", pattern="dots"),
    "seen": ShadePaint(line="seen_outline"),
    "exposed": ShadePaint("exposed", 0.26, hatch="exposed_hatch", pattern="backward", line="exposed"),
    "hull-down": ShadePaint("safe", 0.85, line="safe", width=1.6),
    "cover": ShadePaint("safe", 0.35, hatch="safe", pattern="cross", line="safe", width=1.2),
    "sound": ShadePaint(line="sound", width=1.7, dashes=(4, 2.5)),
    "faint-sound": ShadePaint(line="sound", width=1.2, dashes=(7, 3, 1, 3)),
}


def region_path(viewport: Viewport, region: Region) -> QPainterPath:
    path = path_of(region.points, region.starts, closed=False)
    left, top, right, bottom = viewport.reach(_OVERHANG)
    if QRectF(left, top, right - left, bottom - top).contains(path.controlPointRect()) or not region:
        return viewport.transform.map(path)
    return viewport.transform.map(shape_path(shapely.clip_by_rect(region.shape, *viewport.reach(_MARGIN))))


def outside(path: QPainterPath, viewport: Viewport) -> QPainterPath:
    rest = QPainterPath(path)
    rest.addRect(path.controlPointRect().united(viewport.rect).adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN))
    return rest


def paint_shade(painter: QPainter, viewport: Viewport, theme: Theme, shade: Shade, *, quick: bool) -> None:
    """`quick` gives up smooth edges and bold lines for speed."""
    look = LOOKS[shade.style]
    paths = [region_path(viewport, region) for region in (shade.region, *shade.also)]
    for index, path in enumerate(paths[:1] if shade.inverted else paths):
        # Several regions are one piece of ground: none is shaded twice, nor outlined inside another.
        if look.fill:
            with borrowed(painter):
                _keep_out_of(painter, viewport, paths[1:] if shade.inverted else paths[:index])
                _fill(
                    painter,
                    viewport,
                    theme,
                    shade,
                    outside(path, viewport) if shade.inverted else path,
                    quick,
                )
        if look.line:
            with borrowed(painter):
                _keep_out_of(painter, viewport, paths[:index] + paths[index + 1 :])
                _outline(painter, viewport, theme.colour(f"overlay.{look.line}"), look, path, quick)


def _keep_out_of(painter: QPainter, viewport: Viewport, paths: list[QPainterPath]) -> None:
    for path in paths:
        painter.setClipPath(outside(path, viewport), Qt.ClipOperation.IntersectClip)


def _fill(
    painter: QPainter, viewport: Viewport, theme: Theme, shade: Shade, path: QPainterPath, quick: bool
) -> None:
    look = LOOKS[shade.style]
    colour = theme.colour(f"overlay.{look.fill}")
    if look.opacity is not None:
        colour = with_alpha(colour, look.opacity * shade.strength)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not quick)
    if look.hatch and (lines := theme.colour(f"overlay.{look.hatch}")).alpha():
        hatch(painter, viewport, path, lines, look.pattern, under=colour)
    else:
        painter.fillPath(path, colour)


def _outline(
    painter: QPainter, viewport: Viewport, colour: QColor, look: ShadePaint, path: QPainterPath, quick: bool
) -> None:
    # Qt strokes a hairline many times faster than anything wider.
    stroke = pen(colour, 0 if quick else look.width * viewport.ink, flat=True)
    stroke.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if look.dashes:
        stroke.setDashPattern([dash * (look.width if quick else 1) for dash in look.dashes])
    painter.strokePath(path, stroke)


def paint_shade_swatch(
    viewport: Viewport, theme: Theme, shade: Shade, painter: QPainter, box: QRectF
) -> None:
    look, path = LOOKS[shade.style], QPainterPath()
    if look.dashes:
        path.moveTo(QPointF(box.left(), box.center().y()))
        path.lineTo(QPointF(box.right(), box.center().y()))
    else:
        path.addRect(box.adjusted(viewport.ink, viewport.ink, -viewport.ink, -viewport.ink))
        painter.fillPath(path, theme.colour("map.paper"))
        painter.strokePath(path, pen(theme.colour("map.card_edge"), 0.6 * viewport.ink))
    if look.fill:
        _fill(painter, viewport, theme, shade, path, False)
    if look.line:
        _outline(painter, viewport, theme.colour(f"overlay.{look.line}"), look, path, False)
