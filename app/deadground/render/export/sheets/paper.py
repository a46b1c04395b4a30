"""Lays a figure out on printer paper: on one page, or at the table's true scale over many."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from deadground.errors import MapError
from deadground.model import geometry
from deadground.render.export.blocks import text_block
from deadground.render.export.composing import compose
from deadground.render.export.map_layers import MapLayers
from deadground.render.export.page import MM_PER_INCH, Page, PageLayer, dot_for
from deadground.render.export.staging import StagedFigure
from deadground.render.primitives.pens import pen
from deadground.render.primitives.text import Lettering, draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

Millimetres = tuple[float, float]

PAPERS: dict[str, Millimetres] = {"a4": (210, 297), "letter": (215.9, 279.4)}
MARGIN_MM = 12
OVERLAP_MM = 10
MOST_TILES = 400
_TILE_LABEL_PT = 12
_RULE_MM = 50
_FITTING_STEPS = 40


def one_page(staged: StagedFigure, paper: Millimetres) -> Page:
    """The figure fitted to one page, in the orientation that makes it larger."""
    fits = [(fitted(staged, _inside(way)), way) for way in (paper, paper[::-1])]
    page, way = max(fits, key=lambda fit: fit[0].size_mm[0])
    width, height = (mm / page.dot_mm for mm in way)
    return page.mounted(width, height, QPointF(width - page.width, height - page.height) / 2)


def _inside(paper: Millimetres) -> Millimetres:
    return paper[0] - 2 * MARGIN_MM, paper[1] - 2 * MARGIN_MM


def fitted(staged: StagedFigure, room: Millimetres) -> Page:
    """The figure as wide as fits. Its labels keep their size unless it would have to be very narrow."""
    width = room[0]
    for _ in range(_FITTING_STEPS):
        page = compose(replace(staged, figure=staged.figure.replace(width_mm=width)))
        width *= min(room[1] / page.size_mm[1], 0.99)
        if page.size_mm[1] <= room[1] or width < room[0] / 3:
            break
    return replace(page, dot_mm=page.dot_mm * min(1, room[1] / page.size_mm[1]))


def tiles(staged: StagedFigure, paper: Millimetres) -> list[Page]:
    """The map at the size of the table, in rows from the top left, on as few sheets as will hold it."""
    left, top, right, bottom = geometry.overlap(staged.window, (0, 0, *staged.board.size)) or staged.window
    mm_per_metre = MM_PER_INCH / staged.board.metres_per_inch
    whole = (right - left) * mm_per_metre, (bottom - top) * mm_per_metre

    def counts(way: Millimetres) -> list[int]:
        steps = zip(whole, _inside(way), strict=True)
        return [max(1, math.ceil((mm - OVERLAP_MM) / (room - OVERLAP_MM) - 1e-9)) for mm, room in steps]

    way = min((paper, paper[::-1]), key=lambda way: math.prod(counts(way)))
    columns, rows = counts(way)
    if columns * rows > MOST_TILES:
        raise MapError(
            f"true scale needs {columns * rows:,} sheets (the limit is {MOST_TILES});"
            " check the table scale, or print a smaller frame"
        )
    dot = dot_for(_TILE_LABEL_PT)
    frame = Viewport(left, top, mm_per_metre / dot, whole[0] / dot, whole[1] / dot, vector=True)
    the_map = MapLayers(staged, frame)
    return [
        _tile(staged, the_map, frame, way, (column, row), (columns, rows))
        for row in range(rows)
        for column in range(columns)
    ]


def _tile(
    staged: StagedFigure,
    the_map: MapLayers,
    whole: Viewport,
    paper: Millimetres,
    place: tuple[int, int],
    counts: tuple[int, int],
) -> Page:
    dot = dot_for(_TILE_LABEL_PT)
    theme = staged.theme
    margin = MARGIN_MM / dot
    overlap = OVERLAP_MM / dot
    width, height = (mm / dot for mm in _inside(paper))
    part = QRectF(place[0] * (width - overlap), place[1] * (height - overlap), width, height) & whole.rect
    box = QRectF(QPointF(margin, margin), part.size())
    # Each sheet joins the next along a line in the middle of their overlap.
    xs, ys = [
        [
            at
            for at, is_joined in ((overlap / 2, index > 0), (size - overlap / 2, index < count - 1))
            if is_joined
        ]
        for index, count, size in zip(place, counts, (width, height), strict=True)
    ]
    name = f"Row {place[1] + 1} of {counts[1]}, column {place[0] + 1} of {counts[0]}"
    heading = Lettering(" · ".join(filter(None, (name, staged.board.name))), 9, bold=True).elided(width)
    credit = Lettering(" · ".join(staged.board.attribution), 7)
    rule = _RULE_MM / dot

    def layers() -> Iterator[PageLayer]:
        yield from the_map.layers(box, part)
        yield PageLayer("overlap-marks", partial(_paint_joins, theme, part, xs, ys), box)
        yield PageLayer("title", text_block("", whole, theme, heading, width).paint, box.translated(0, -18))
        foot = box.translated(0, height + 6)
        yield PageLayer("attribution", text_block("", whole, theme, credit, width - 2 * rule).paint, foot)
        yield PageLayer("rule", partial(_paint_rule, whole, theme, rule), foot.translated(width - rule, 6))

    size = (paper[0] / dot, paper[1] / dot)
    colour = theme.colour("map.page")
    return Page(*size, dot, colour, layers, staged.board.name, lambda: the_map.left_out)


def _paint_joins(theme: Theme, part: QRectF, xs: list[float], ys: list[float], painter: QPainter) -> None:
    width = part.width()
    height = part.height()
    painter.setPen(pen(theme.colour("map.ink"), 0.4))
    for x in xs:
        painter.drawLines([QLineF(x, -5, x, 0), QLineF(x, height, x, height + 5)])
    for y in ys:
        painter.drawLines([QLineF(-12, y, 0, y), QLineF(width, y, width + 12, y)])
    shares = (0.1, 0.5, 0.9)
    crosses = [QPointF(x, height * share) for x in xs for share in shares]
    for at in crosses + [QPointF(width * share, y) for y in ys for share in shares]:
        painter.drawLines([QLineF(-8, 0, 8, 0).translated(at), QLineF(0, -8, 0, 8).translated(at)])
        painter.drawEllipse(at, 4, 4)


def _paint_rule(frame: Viewport, theme: Theme, length: float, painter: QPainter) -> None:
    """Paints a line of known length, for checking the printed scale."""
    painter.setPen(pen(theme.colour("map.ink"), 0.6, flat=True))
    painter.drawLines([QLineF(0, 0, length, 0), QLineF(0, -3, 0, 3), QLineF(length, -3, length, 3)])
    text = f"Print at 100%: this is {_RULE_MM} mm"
    draw_label(
        painter, frame, theme, QPointF(-3, 0), text, size=8, halo=False, align=Qt.AlignmentFlag.AlignRight
    )
