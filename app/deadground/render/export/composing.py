"""Lays a figure out. Nothing covers the map: the legend, scale and text stand above and below it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from deadground.errors import MapError
from deadground.render.annotations.paths import MapProjection
from deadground.render.export.blocks import (
    Block,
    key_block,
    legend_block,
    scale_blocks,
    text_block,
)
from deadground.render.export.legend import legend_entries
from deadground.render.export.page import Page, PageLayer, dot_for
from deadground.render.export.panels import has_side_view
from deadground.render.export.pictures import (
    is_to_one_scale,
    paint_border,
    panel_columns,
    picture_of,
    plan_viewport,
    side_view,
)
from deadground.render.export.staging import StagedFigure
from deadground.render.fonts import lettered_in
from deadground.render.legend import LegendEntry, merged
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.render.views.base import StandingView
from deadground.text.rewording import without_marks
from deadground.text.words import all_of

# In dots.
_MARGIN = 8
_GAP = 9
_NARROWEST = 150
_TALLEST = 40_000
_MOST_NAMED = 4


def compose(staged: StagedFigure, *, transparent: bool = False) -> Page:
    """With `transparent` there is no page and no paper under the terrain."""
    with lettered_in(staged.theme.font):
        return _composed(staged, transparent).styled(staged.theme)


def _composed(staged: StagedFigure, transparent: bool) -> Page:
    figure = staged.figure
    theme = staged.theme
    if transparent:
        staged = replace(staged, hidden=staged.hidden | {"paper"})
    dot = dot_for(figure.label_pt)
    width = figure.width_mm / dot
    if width < _NARROWEST:
        raise MapError(
            f"labels of {figure.label_pt:g} pt need a width of at least {_NARROWEST * dot + 1:.0f} mm"
        )
    is_bare = not (figure.title or _under_map(staged, plan_viewport(staged, width))[0] or figure.panels)
    margin = 0 if is_bare else _MARGIN
    viewport = plan_viewport(staged, width - 2 * margin)
    picture = picture_of(staged, viewport.width)
    if picture.height > _TALLEST:
        raise MapError("the picture is too tall for its width; choose a wider frame")

    title = text_block("title", viewport, theme, Lettering(figure.title, 17, bold=True), viewport.width)
    box = QRectF(margin, margin + (title.height and title.height + _GAP / 2), viewport.width, picture.height)
    below, depth = _under_map(staged, viewport)

    def layers() -> Iterator[PageLayer]:
        yield from picture.layers(box)
        yield PageLayer(title.name, title.paint, viewport.rect.translated(margin, margin))
        yield from (layer._replace(box=layer.box.translated(box.bottomLeft())) for layer in below)

    background = None if transparent else theme.colour("map.page")
    name = without_marks(figure.title) or staged.board.name or figure.name
    return Page(width, box.bottom() + depth + margin, dot, background, layers, name, picture.left_out)


def _under_map(staged: StagedFigure, viewport: Viewport) -> tuple[list[PageLayer], float]:
    """The layers under the map, from its bottom-left corner, and how deep they run."""
    figure = staged.figure
    theme = staged.theme
    layers = []
    depth = 0.0

    def add(*row: tuple[Block, float]) -> None:
        nonlocal depth
        if shown := [(block, left) for block, left in row if block.height]:
            for block, left in shown:
                box = QRectF(left, depth + _GAP, viewport.width, block.height)
                layers.append(PageLayer(block.name, block.paint, box))
            depth += _GAP + max(block.height for block, _ in shown)

    if staged.profile and not has_side_view(figure):
        view = side_view(staged, viewport.width, is_annotated=False)
        add((Block("profile", view.viewport.height, partial(_paint_profile, staged.theme, view)), 0))
    scales, left = _scales(staged, viewport)
    entries = _entries(staged, viewport) if figure.legend else []
    # A brief legend is never taller than its map.
    while (
        not figure.full_legend
        and legend_block(viewport, theme, entries, _heading(staged), viewport.width).height > viewport.height
    ):
        entries.pop()
    legend, beside = (
        legend_block(viewport, theme, entries, _heading(staged), room)
        for room in (viewport.width, left - 2 * _GAP)
    )
    if (
        scales
        and left > viewport.width / 2
        and beside.height
        <= min(legend.height + _GAP + scales[0][0].height, max(legend.height, viewport.height))
    ):
        add((beside, 0), *scales)
    else:
        add(*((block, x - left) for block, x in scales))
        add((legend, 0))
    add((key_block(viewport, theme, _key(staged, viewport)), 0))
    for name, words in (
        ("caption", Lettering(figure.caption, 12.5, italic=True)),
        ("attribution", Lettering(" · ".join(staged.board.attribution), 10)),
    ):
        add((text_block(name, viewport, theme, words, viewport.width), 0))
    return layers, depth


def _paint_profile(theme: Theme, view: StandingView, painter: QPainter) -> None:
    with saved_state(painter):
        painter.setClipRect(view.viewport.rect, Qt.ClipOperation.IntersectClip)
        view.paint(painter)
    paint_border(theme, view.viewport.rect, painter)


def _parts(staged: StagedFigure, viewport: Viewport) -> list[tuple[StagedFigure, Viewport]]:
    """The figure, or else each of its panels."""
    if not staged.panels:
        return [(staged, viewport)]
    return [(one, plan_viewport(one, panel_columns(staged, viewport.width)[1])) for one in staged.panels]


def _entries(staged: StagedFigure, viewport: Viewport) -> list[LegendEntry]:
    """Side and eye views label what they show, and need no legend."""
    parts = [part for part in _parts(staged, viewport) if part[0].figure.view in ("plan", "table")]
    entries = legend_entries(parts, is_full=staged.figure.full_legend)
    return merged(
        [replace(entry, text=without_marks(staged.theme.reworded(entry.text))) for entry in entries]
    )


def _heading(staged: StagedFigure) -> str:
    """Whose view it is, since a picture shows no selection."""
    figure = staged.figure
    title = staged.overlay.title
    if figure.focus == "selection" and 1 < len(figure.units) <= _MOST_NAMED:
        title = all_of([unit.label for name in figure.units if (unit := staged.board.find(name))])
    is_whose = title and figure.focus in ("selection", "side")
    return f"{staged.theme.reworded('For')} {title}" if is_whose else staged.theme.reworded(title)


def _scales(staged: StagedFigure, viewport: Viewport) -> tuple[list[tuple[Block, float]], float]:
    """For a plan, or for panels that are all plans to one scale."""
    if not is_to_one_scale(staged):
        return [], viewport.width
    part, its_viewport = _parts(staged, viewport)[0]
    return scale_blocks(part.board, part.theme, part.figure, replace(its_viewport, width=viewport.width))


def _key(staged: StagedFigure, viewport: Viewport) -> list[tuple[str, str]]:
    """A callout that several panels show is listed once."""
    return list(dict.fromkeys(note for part in _parts(staged, viewport) for note in _notes(*part)))


def _notes(staged: StagedFigure, viewport: Viewport) -> list[tuple[str, str]]:
    callouts = (each for each in staged.annotations if each.annotation.kind == "callout")
    paths = MapProjection(viewport, staged.board, staged.theme).paths_of(list(callouts))
    shown = (each.placed for each in paths if viewport.rect.contains(QPointF(*each.ends[-1])))
    notes = {(each.label, each.annotation.text): None for each in shown if each.annotation.text.strip()}
    return sorted(notes, key=lambda note: (len(note[0]), note[0]))
