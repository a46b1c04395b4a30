"""Lays a figure out. Nothing covers the map: the legend, scale and text stand above and below it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.errors import MapError
from deadground.render.annotations.courses import Projection
from deadground.render.export.blocks import Block, key_block, legend_block, text_block
from deadground.render.export.legend import legend_entries
from deadground.render.export.map_layers import MapLayers
from deadground.render.export.page import Page, PageLayer, dot_for
from deadground.render.export.staging import Staged
from deadground.render.furniture import draw_north_arrow, draw_scale_bar, scale_bar_width
from deadground.render.overlays.section import paint_section
from deadground.render.primitives.pens import pen
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

# In dots.
_MARGIN, _GAP = 8, 9
_BORDER = 1.0
_PROFILE_HEIGHT = 180
_SCALE_HEIGHT, _ARROW_WIDTH = 42, 24
_NARROWEST = 150
_TALLEST = 40_000
_MOST_NAMED = 4


def compose(staged: Staged, *, transparent: bool = False) -> Page:
    """With `transparent` there is no page and no paper under the terrain."""
    figure, theme = staged.figure, staged.theme
    if transparent:
        staged = replace(staged, hidden=staged.hidden | {"paper"})
    dot = dot_for(figure.label_pt)
    width = figure.width_mm / dot
    if width < _NARROWEST:
        raise MapError(
            f"labels of {figure.label_pt:g} pt need a width of at least {_NARROWEST * dot + 1:.0f} mm"
        )
    is_bare = not (figure.title or _under_map(staged, _viewport(staged, width))[0])
    margin = 0 if is_bare else _MARGIN
    viewport = _viewport(staged, width - 2 * margin)
    if viewport.height > _TALLEST:
        raise MapError("the picture is too tall for its width; choose a wider frame")

    title = text_block("title", viewport, theme, Lettering(figure.title, 17, bold=True), viewport.width)
    box = viewport.rect.translated(margin, margin + (title.height and title.height + _GAP / 2))
    below, depth = _under_map(staged, viewport)

    # Built lazily: a page is often composed only to learn its size.
    the_map = cache(partial(MapLayers, staged, viewport))

    def layers() -> Iterator[PageLayer]:
        yield from the_map().layers(box)
        yield PageLayer("border", partial(paint_border, theme, viewport.rect), box)
        yield PageLayer(title.name, title.paint, viewport.rect.translated(margin, margin))
        yield from (layer._replace(box=layer.box.translated(box.bottomLeft())) for layer in below)

    background = None if transparent else theme.colour("map.page")
    name = figure.title or staged.board.name or figure.name
    return Page(
        width, box.bottom() + depth + margin, dot, background, layers, name, lambda: the_map().left_out
    )


def _viewport(staged: Staged, width: float) -> Viewport:
    left, top, right, bottom = staged.window
    scale = width / (right - left)
    return Viewport(left, top, scale, width, (bottom - top) * scale, vector=True)


def paint_border(theme: Theme, box: QRectF, painter: QPainter) -> None:
    painter.setPen(pen(theme.colour("map.edge"), _BORDER, sharp=True))
    painter.drawRect(box.adjusted(_BORDER / 2, _BORDER / 2, -_BORDER / 2, -_BORDER / 2))


def _under_map(staged: Staged, viewport: Viewport) -> tuple[list[PageLayer], float]:
    """The layers under the map, from its bottom-left corner, and how deep they run."""
    figure, theme, layers, depth = staged.figure, staged.theme, [], 0.0

    def add(*row: tuple[Block, float]) -> None:
        nonlocal depth
        if shown := [(block, left) for block, left in row if block.height]:
            for block, left in shown:
                layers.append(
                    PageLayer(
                        block.name, block.paint, QRectF(left, depth + _GAP, viewport.width, block.height)
                    )
                )
            depth += _GAP + max(block.height for block, _ in shown)

    if staged.profile:
        box = QRectF(0, 0, viewport.width, _PROFILE_HEIGHT)
        paint = partial(
            paint_section, viewport=viewport, box=box, board=staged.board, theme=theme, section=staged.profile
        )
        add((Block("profile", box.height(), paint), 0))
    scales, left = _scales(staged, viewport)
    entries = legend_entries(staged, viewport) if figure.legend else []
    # A brief legend is never taller than its map.
    while (
        not figure.full_legend
        and legend_block(viewport, theme, entries, _heading(staged), viewport.width).height > viewport.height
    ):
        entries.pop()
    legend, beside = (
        legend_block(viewport, theme, entries, _heading(staged), room)
        for room in (viewport.width, left - _GAP)
    )
    if (
        scales
        and left > viewport.width / 2
        and beside.height <= min(legend.height + _GAP + _SCALE_HEIGHT, max(legend.height, viewport.height))
    ):
        add((beside, 0), *scales)
    else:
        add(*((block, x - left) for block, x in scales))
        add((legend, 0))
    add((key_block(viewport, theme, _notes(staged, viewport)), 0))
    add(
        (
            text_block(
                "caption", viewport, theme, Lettering(figure.caption, 12.5, italic=True), viewport.width
            ),
            0,
        )
    )
    add((credit_block(staged, viewport), 0))
    return layers, depth


def credit_block(staged: Staged, viewport: Viewport) -> Block:
    credit = Lettering(" · ".join(staged.board.attribution), 10)
    return text_block("attribution", viewport, staged.theme, credit, viewport.width)


def _heading(staged: Staged) -> str:
    """Whose view it is, since a picture shows no selection."""
    figure, title = staged.figure, staged.overlay.title
    if figure.focus == "selection" and 1 < len(figure.units) <= _MOST_NAMED:
        names = [unit.label for name in figure.units if (unit := staged.board.find(name))]
        title = " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
    return f"For {title}" if title and figure.focus in ("selection", "side") else title


def _scales(staged: Staged, viewport: Viewport) -> tuple[list[tuple[Block, float]], float]:
    """The scale bar and north arrow set from the right, and where they begin."""
    blocks, left = [], viewport.width
    if staged.figure.north_arrow:
        left -= _ARROW_WIDTH
        box = QRectF(0, 0, _ARROW_WIDTH, _SCALE_HEIGHT)
        paint = partial(draw_north_arrow, viewport=viewport, board=staged.board, theme=staged.theme, box=box)
        blocks.append((Block("north-arrow", _SCALE_HEIGHT, paint), left))
    if staged.figure.scale_bar:
        left -= scale_bar_width(viewport, staged.board) + _GAP + 4
        zero = QPointF(4, _SCALE_HEIGHT / 2)
        paint = partial(draw_scale_bar, viewport=viewport, board=staged.board, theme=staged.theme, zero=zero)
        blocks.append((Block("scale-bar", _SCALE_HEIGHT, paint), left))
    return blocks, left


def _notes(staged: Staged, viewport: Viewport) -> list[tuple[str, str]]:
    callouts = (each for each in staged.annotations if each.annotation.kind == "callout")
    courses = Projection(viewport, staged.board, staged.theme).courses(list(callouts))
    shown = (each.placed for each in courses if viewport.rect.contains(QPointF(*each.ends[-1])))
    notes = {(each.label, each.annotation.text): None for each in shown if each.annotation.text.strip()}
    return sorted(notes, key=lambda note: (len(note[0]), note[0]))
