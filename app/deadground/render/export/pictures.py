"""The picture in a figure, in whichever view, without what stands round it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from string import ascii_lowercase
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.model.diagrams.annotations import Annotation
from deadground.render.annotations.placement import place_annotations
from deadground.render.export.blocks import scale_blocks, text_block
from deadground.render.export.map_layers import MapLayers
from deadground.render.export.page import PageLayer
from deadground.render.export.panels import line_of
from deadground.render.export.staging import StagedFigure
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.render.views.base import PerspectiveScene, StandingView
from deadground.render.views.eye.view import EyeView
from deadground.render.views.side.view import SideView
from deadground.render.views.table import TableModel, TableView

# In dots.
_BORDER = 1.0
_GUTTER = 12
_NARROWEST_PANEL = 300
_ABOVE_SCALE = 4
# Heights as shares of the width.
_EYE_SHAPE = 0.52
_TALLEST_STRETCHED = 0.8


class Picture(NamedTuple):
    """`layers` sets it in a box. `left_out` is the labels that found no room."""

    height: float
    layers: Callable[[QRectF], Iterator[PageLayer]]
    left_out: Callable[[], Sequence[str]] = tuple


def plan_viewport(staged: StagedFigure, width: float) -> Viewport:
    left, top, right, bottom = staged.window
    scale = width / (right - left)
    return Viewport(left, top, scale, width, (bottom - top) * scale, vector=True)


def picture_of(staged: StagedFigure, width: float, height: float | None = None) -> Picture:
    """Any view but a plan can be given a `height` to fill."""
    if staged.panels:
        return _panels(staged, width)
    viewport = plan_viewport(staged, width)
    figure = staged.figure
    if figure.view == "plan":
        return _plan(staged, viewport)
    scene = PerspectiveScene(
        staged.context, staged.map_theme, staged.overlay, staged.annotations, staged.hidden
    )
    view: StandingView
    if staged.ends:
        view = EyeView(
            scene, replace(viewport, height=height or _EYE_SHAPE * width), *staged.ends, figure.zoom
        )
    elif figure.view == "side":
        view = side_view(staged, width, height, is_annotated=True)
    else:
        table = TableModel(scene, staged.window, width)
        room = replace(viewport, height=height or viewport.height)
        view = TableView(table, room, figure.bearing, figure.tilt, fits_height=bool(height))

    def layers(box: QRectF) -> Iterator[PageLayer]:
        yield PageLayer(figure.view, view.paint_scene, box, is_clipped=True)
        yield PageLayer("labels", view.paint_lettering, box)
        if figure.view != "table":
            yield PageLayer("border", partial(paint_border, staged.theme, view.viewport.rect), box)

    return Picture(view.viewport.height, layers)


def side_view(
    staged: StagedFigure, width: float, height: float | None = None, *, is_annotated: bool
) -> SideView:
    assert staged.profile
    figure = staged.figure
    annotations = staged.annotations if is_annotated else []
    if is_annotated and (line := line_of(staged.board, figure)):
        # Unless the author has drawn the line, it says what one would by default.
        annotations = [
            *annotations,
            *place_annotations(staged.context, [Annotation(kind="sight", points=line)], staged.theme),
        ]
    hidden = (
        staged.hidden | (set() if figure.scale_bar else {"distances"}) | (set() if figure.legend else {"key"})
    )
    return SideView(
        PerspectiveScene(staged.context, staged.map_theme, annotations=annotations, hidden=hidden),
        Viewport(0, 0, 1, width, height or 0, vector=True),
        staged.profile,
        figure.heights,
        fits_height=bool(height),
        is_shaded=len(figure.units) == 1 and any(shade.style == "dead" for shade in staged.overlay.shades),
        is_mirrored=staged.is_by_plan and staged.profile.target.at[0] < staged.profile.observer.at[0],
    )


def _plan(staged: StagedFigure, viewport: Viewport) -> Picture:
    # Built lazily: a page is often composed only to learn its size.
    the_map = cache(partial(MapLayers, staged, viewport))

    def layers(box: QRectF) -> Iterator[PageLayer]:
        yield from the_map().layers(box)
        yield PageLayer("border", partial(paint_border, staged.theme, viewport.rect), box)

    return Picture(viewport.height, layers, lambda: the_map().left_out)


def paint_border(theme: Theme, box: QRectF, painter: QPainter) -> None:
    painter.setPen(pen(theme.colour("map.edge"), _BORDER, sharp=True))
    painter.drawRect(grown(box, -_BORDER / 2))


def panel_columns(staged: StagedFigure, width: float) -> tuple[int, float]:
    """How many panels stand in a row, and the width of each."""
    count = len(staged.panels)
    rows = math.ceil(count / max(1, int((width + _GUTTER) / (_NARROWEST_PANEL + _GUTTER))))
    columns = math.ceil(count / rows)
    return columns, (width + _GUTTER) / columns - _GUTTER


def is_to_one_scale(staged: StagedFigure) -> bool:
    """Whether one scale bar is true of all that the figure shows."""
    first, *_ = parts = staged.panels or [staged]
    scale = plan_viewport(first, 1).scale
    return all(
        part.figure.view == "plan" and math.isclose(plan_viewport(part, 1).scale, scale, rel_tol=1e-3)
        for part in parts
    )


def _with_scale(staged: StagedFigure, width: float) -> Picture:
    """A plan has its own scale bar and north arrow under it."""
    picture = picture_of(staged, width)
    blocks = scale_blocks(staged.board, staged.theme, staged.figure, plan_viewport(staged, width))[0]
    if staged.figure.view != "plan" or not blocks:
        return picture
    top = picture.height + _ABOVE_SCALE

    def layers(box: QRectF) -> Iterator[PageLayer]:
        yield from picture.layers(QRectF(box.left(), box.top(), width, picture.height))
        for block, left in blocks:
            place = QRectF(left, top, width - left, block.height)
            yield PageLayer(block.name, block.paint, place.translated(box.topLeft()))

    return Picture(top + max(block.height for block, _ in blocks), layers, picture.left_out)


def _row(panels: Sequence[StagedFigure], width: float, *, has_scales: bool) -> list[Picture]:
    """Those that can are made as tall as the tallest."""
    pictures = [(_with_scale if has_scales else picture_of)(panel, width) for panel in panels]
    height = min(max(picture.height for picture in pictures), _TALLEST_STRETCHED * width)
    return [
        picture_of(panel, width, height)
        if picture.height < height and panel.figure.view != "plan"
        else picture
        for panel, picture in zip(panels, pictures, strict=True)
    ]


def _panels(staged: StagedFigure, width: float) -> Picture:
    columns, each = panel_columns(staged, width)
    viewport = plan_viewport(staged, each)
    titles = [
        text_block(
            "title", viewport, staged.theme, Lettering(f"({letter}) {panel.figure.title}", 12.5, True), each
        )
        for letter, panel in zip(ascii_lowercase, staged.panels, strict=False)
    ]
    pictures = []
    boxes = []
    top = 0.0
    for first in range(0, len(staged.panels), columns):
        row = _row(staged.panels[first : first + columns], each, has_scales=not is_to_one_scale(staged))
        pictures += row
        top += max(title.height for title in titles[first : first + columns]) + 3
        boxes += [QRectF(n * (each + _GUTTER), top, each, picture.height) for n, picture in enumerate(row)]
        top += max(picture.height for picture in row) + _GUTTER

    def layers(box: QRectF) -> Iterator[PageLayer]:
        for letter, picture, title, place in zip(ascii_lowercase, pictures, titles, boxes, strict=False):
            at = place.translated(box.topLeft())
            yield PageLayer(f"{letter}-title", title.paint, at.translated(0, -title.height - 3))
            yield from (layer._replace(name=f"{letter}-{layer.name}") for layer in picture.layers(at))

    return Picture(top - _GUTTER, layers, lambda: [label for one in pictures for label in one.left_out()])
