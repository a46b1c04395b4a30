"""Paints the shaded ground of an overlay."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from deadground.analysis.overlays.overlay import Shade, ShadeStyle
from deadground.render.overlays.smoke_tint import wash_for
from deadground.render.primitives.casing import stroke_cased
from deadground.render.primitives.flattening import Flattener
from deadground.render.primitives.paths import path_of, shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import across
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha
from deadground.sight import Region

# Outlines that run further than this beyond the viewport, in painter units, are cut down first.
_OVERHANG = 3000
_MARGIN = 20
# Painted ground has colours of its own, among which a fainter tint would be lost.
_TINT_ON_PAINT = 0.36


class ShadePaint(NamedTuple):
    """Colours are keys of the theme's `overlay` section. `opacity` replaces the fill's own."""

    fill: str | None = None
    opacity: float | None = None
    line: str | None = None
    width: float = 1.4
    line_opacity: float = 1
    # Used only where there is no colour to tell the line from a contour.
    dashes: tuple[float, ...] = ()


# Plain alpha, since SVG and PDF cannot blend in any other way.
LOOKS: dict[ShadeStyle, ShadePaint] = {
    "seen": ShadePaint(),
    "out-of-sight": ShadePaint("out_of_sight"),
    "dead": ShadePaint("dead"),
    "grade": ShadePaint("grade", 0.36, line="grade", width=0.7, line_opacity=0.45),
    "dust": ShadePaint("dust", line="dust_line", width=0.8, dashes=(2, 2)),
    "exposed": ShadePaint("exposed", 0.28, line="exposed", width=0.9),
    "hull-down": ShadePaint("safe", 0.9, line="safe", width=1.6),
    "cover": ShadePaint("safe", 0.5, line="safe", width=1.2),
    "move": ShadePaint("safe", 0.24, line="safe", width=1.6),
    "enemy-move": ShadePaint("exposed", 0.3, line="exposed", width=1.8, dashes=(4, 2)),
    "sound": ShadePaint(line="sound", width=1.5, line_opacity=0.75, dashes=(7, 1.5, 1, 1.5)),
    "faint-sound": ShadePaint(line="sound", width=0.9, line_opacity=0.6, dashes=(3, 3)),
}


def shade_colours(
    theme: Theme, shades: Sequence[Shade], *, is_flat: bool = False
) -> Iterator[tuple[QColor | None, QColor | None]]:
    """Each one's fill and line. Flattened shades of one style deepen as translucent ones would."""
    clear: dict[ShadeStyle, float] = {}
    for shade in shades:
        look = LOOKS[shade.style]
        fill = None
        line = None
        if look.fill:
            fill = theme.colour(f"overlay.{look.fill}")
            if look.opacity is not None:
                is_tint = theme.is_painted and look.opacity <= 0.5
                opacity = (_TINT_ON_PAINT if is_tint else look.opacity) * shade.strength
                clear[shade.style] = clear.get(shade.style, 1) * (1 - opacity)
                fill = with_alpha(fill, 1 - clear[shade.style] if is_flat else opacity)
        if look.line:
            line = theme.colour(f"overlay.{look.line}")
            line = with_alpha(line, line.alphaF() * look.line_opacity)
        yield fill, line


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


def paint_shades(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    shades: Sequence[Shade],
    smoke: Sequence[QPainterPath] = (),
    *,
    quick: bool = False,
) -> None:
    """`quick` gives up smooth edges and bold lines for speed. `smoke` is from `smoke_coats`."""
    lay = painter.shade if isinstance(painter, Flattener) else painter.fillPath
    colours = shade_colours(theme, shades, is_flat=isinstance(painter, Flattener))
    for shade, (fill, line) in zip(shades, colours, strict=True):
        if quick and shade.style == "grade":
            # There are many, and their tints tell them apart.
            fill = fill if shade.strength else None
            line = None
        if fill is None and line is None:
            continue
        paths = [region_path(viewport, region) for region in (shade.region, *shade.also)]
        for index, path in enumerate(paths[:1] if shade.inverted else paths):
            # Several regions are one piece of ground: none is shaded twice, nor outlined inside another.
            if fill is not None:
                with saved_state(painter):
                    _keep_out_of(painter, viewport, paths[1:] if shade.inverted else paths[:index])
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not quick)
                    area = outside(path, viewport) if shade.inverted else path
                    lay(area, fill)
                    if smoke and shade.style in ("dead", "out-of-sight"):
                        painter.setClipPath(area, Qt.ClipOperation.IntersectClip)
                        for coat in smoke:
                            painter.fillPath(coat, wash_for(theme, fill))
            if line is not None:
                with saved_state(painter):
                    _keep_out_of(painter, viewport, paths[:index] + paths[index + 1 :])
                    stroke = _outline_pen(viewport, theme, LOOKS[shade.style], line, quick)
                    stroke_cased(painter, theme, path, stroke, viewport.ink)


def _keep_out_of(painter: QPainter, viewport: Viewport, paths: list[QPainterPath]) -> None:
    for path in paths:
        painter.setClipPath(outside(path, viewport), Qt.ClipOperation.IntersectClip)


def _outline_pen(viewport: Viewport, theme: Theme, look: ShadePaint, colour: QColor, quick: bool) -> QPen:
    dashes = [dash * (look.width if quick else 1) for dash in look.dashes if theme.monochrome]
    # Qt strokes a hairline many times faster than anything wider.
    stroke = pen(colour, 0 if quick else look.width * viewport.ink, flat=True, dashes=dashes)
    stroke.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    return stroke


def paint_ground_swatch(viewport: Viewport, theme: Theme, painter: QPainter, box: QRectF) -> None:
    """Bare ground, so that a swatch over it looks as it does on the map."""
    painter.fillRect(box, theme.colour("map.paper"))
    painter.strokePath(_outline_of(box), pen(theme.colour("map.card_edge"), 0.6 * viewport.ink))


def _outline_of(box: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRect(box)
    return path


def paint_shade_swatch(
    viewport: Viewport, theme: Theme, shade: Shade, painter: QPainter, box: QRectF
) -> None:
    [(fill, line)] = shade_colours(theme, [shade])
    paint_ground_swatch(viewport, theme, painter, box)
    if shade.style == "enemy-move":
        # Wherever the enemy can move, it can also shoot.
        paint_shade_swatch(viewport, theme, replace(shade, style="exposed"), painter, box)
    if fill is not None:
        painter.fillRect(box, fill)
    if line is not None:
        path = across(box) if fill is None else _outline_of(box)
        stroke = _outline_pen(viewport, theme, LOOKS[shade.style], line, False)
        stroke_cased(painter, theme, path, stroke, viewport.ink)
