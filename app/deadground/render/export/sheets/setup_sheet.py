"""The set-up sheet: a numbered plan, and how far each piece lies from the edges of the table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.overlays.overlay import Overlay
from deadground.errors import MapError
from deadground.model.board import Board, Thing
from deadground.model.terrain import Piece
from deadground.render.export.page import Page, PageLayer
from deadground.render.export.sheets.paper import MARGIN_MM, Millimetres, fitted
from deadground.render.export.sheets.plan_numbers import plan_numbers
from deadground.render.export.staging import Staged
from deadground.render.primitives.pens import pen
from deadground.render.primitives.text import Lettering, draw_lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.text.words import spoken

MOST_PIECES = 999
# Each column's heading and its share of the width. Those from `_FIRST_NUMBER` on are set to the right.
_COLUMNS = {
    "No.": 0.05,
    "Piece": 0.37,
    "Left": 0.09,
    "Right": 0.09,
    "Top": 0.09,
    "Bottom": 0.09,
    "Size or facing": 0.22,
}
_FIRST_NUMBER = 2
_ROW = 18
_PLAN_SHARE = 0.6
_LABEL_PT = 8

SheetRow = Sequence[str]


def setup_sheet(staged: Staged, paper: Millimetres) -> list[Page]:
    board, window = staged.board, shapely.box(*staged.window)
    things: list[Thing] = [
        p for p in board.terrain if p.kind not in staged.hidden and window.intersects(p.shape)
    ]
    if "units" not in staged.hidden:
        things += [unit for unit in board.units if window.intersects(shapely.Point(unit.at))]
    if len(things) > MOST_PIECES:
        raise MapError(
            f"a set-up sheet lists at most {MOST_PIECES} pieces, not {len(things):,};"
            " hide some kinds or choose a frame"
        )
    rows = [(str(number), *_row(board, thing)) for number, thing in enumerate(things, 1)]
    room = paper[0] - 2 * MARGIN_MM, (paper[1] - 2 * MARGIN_MM) * _PLAN_SHARE
    unnumbered = _plan(staged)
    numbers = plan_numbers(unnumbered, things, fitted(unnumbered, room).width)
    plan = fitted(replace(unnumbered, annotations=numbers), room)
    width, height, margin = (mm / plan.dot_mm for mm in (*paper, MARGIN_MM))
    first = plan.mounted(width, height, QPointF((width - plan.width) / 2, margin))

    pages: list[Page] = []
    while rows or not pages:
        top = margin if pages else margin + plan.height + _ROW / 2
        box = QRectF(margin, top, width - 2 * margin, height - margin - top)
        count = math.floor(box.height() / _ROW) - 1
        table = PageLayer("pieces", partial(_paint_table, staged.theme, rows[:count], box.width()), box)
        pages.append(replace(first, layers=partial(_layers, None if pages else first, table)))
        rows = rows[count:]
    return pages


def _layers(plan: Page | None, table: PageLayer) -> Iterator[PageLayer]:
    yield from plan.layers() if plan else ()
    yield table


def _plan(staged: Staged) -> Staged:
    board = staged.board
    size = " × ".join(board.scale.show(side, board.scale.table_unit) for side in board.size)
    figure = staged.figure.replace(
        title=staged.figure.title or (f"{board.name}: set-up" if board.name else "Set-up"),
        caption=f"The table is {size}. Distances run from each edge of the table to the nearest part of"
        " a piece, or to the centre of a unit. Facings are clockwise from the top.",
        label_pt=_LABEL_PT,
        legend=False,
    )
    hidden = staged.hidden | {"names", "levels", "labels"}
    return replace(staged, figure=figure, hidden=hidden, overlay=Overlay(), annotations=[], profile=None)


def _row(board: Board, thing: Thing) -> SheetRow:
    show = partial(board.scale.show, unit=board.scale.table_unit)
    if isinstance(thing, Piece):
        left, top, right, bottom = thing.bounds
        kind = spoken(thing.kind)
        if thing.is_contour:
            kind = f"{'Hollow' if thing.level < 0 else 'Hill'}, level {thing.level}"
        name = f"{thing.name} ({kind.lower()})" if thing.name else kind
        last = (
            f"{show(thing.shape.length)} long"
            if thing.is_line
            else f"{show(right - left)} × {show(bottom - top)}"
        )
    else:
        left, top, right, bottom = *thing.at, *thing.at
        name, last = f"{thing.label} ({board.side(thing.side).name})", f"facing {round(thing.facing) % 360}°"
    return name, *map(show, (left, board.size[0] - right, top, board.size[1] - bottom)), last


def _paint_table(theme: Theme, rows: Sequence[SheetRow], width: float, painter: QPainter) -> None:
    frame, ink = Viewport(0, 0, 1, width, _ROW * (len(rows) + 1), vector=True), theme.colour("map.ink")
    for number, row in enumerate([list(_COLUMNS), *rows]):
        left, bottom = 0.0, (number + 1) * _ROW
        for column, (text, share) in enumerate(zip(row, _COLUMNS.values(), strict=True)):
            cell = Lettering(text, bold=number == 0).elided(share * width)
            x = left + share * width - cell.width if column >= _FIRST_NUMBER else left
            draw_lettering(painter, frame, QPointF(x, bottom - _ROW + 1.5), cell, ink, None)
            left += share * width
        painter.setPen(pen(ink if number == 0 else theme.colour("map.grid"), 1 if number == 0 else 0.6))
        painter.drawLine(QLineF(0, bottom, width, bottom))
