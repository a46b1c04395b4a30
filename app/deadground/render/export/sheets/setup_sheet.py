"""The set-up sheet: what to fetch, a numbered plan, and how far each piece lies from the table's edges."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.layout.stock import Match, extents, matches, models_of, needs_of
from deadground.analysis.overlays.overlay import Overlay
from deadground.errors import MapError
from deadground.model.board import Board, Thing
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.render.export.page import Page
from deadground.render.export.sheets.flow import BODY, MARGIN, POINT_MM, Cell, Flow, row_height
from deadground.render.export.sheets.paper import Millimetres, fitted
from deadground.render.export.sheets.plan_numbers import plan_numbers
from deadground.render.export.staging import StagedFigure
from deadground.render.primitives.text import Lettering

MOST_PIECES = 999
# Each column's heading and its share of the width. Those from `_FIRST_NUMBER` on are set to the right.
_COLUMNS = {
    "No.": 0.07,
    "Piece": 0.3,
    "Left": 0.09,
    "Right": 0.1,
    "Top": 0.1,
    "Bottom": 0.12,
    "Size or facing": 0.22,
}
_FIRST_NUMBER = 2
# In points. The plan shrinks as far as `_LOWEST_PLAN` if the list then fits on its page.
_TALLEST_PLAN = 520
_LOWEST_PLAN = 340
_GUTTER = 16
_LIST_SIZE = 7.5
_LABEL_PT = 8
_HOW_TO_MEASURE = (
    "Distances run from each edge of the table to the nearest part of a piece, or to the centre of a unit."
    " Facings are clockwise from the top."
)


class Item(NamedTuple):
    """One row: a unit, a piece, or the parts of one of the kit's models. The first part is numbered."""

    parts: Sequence[Thing]
    model: str = ""


def setup_sheet(staged: StagedFigure, paper: Millimetres) -> list[Page]:
    flow = Flow(paper, staged.theme)
    board = staged.board
    title = staged.figure.title or (f"{board.name}: set-up" if board.name else "Set-up")
    write_setup(flow, staged, title)
    return flow.pages(title)


def objectives_of(board: Board) -> list[Piece]:
    """In the order in which every sheet numbers them."""
    return [piece for piece in board.terrain if piece.is_zone and not piece.side]


def pieces_to_lay(staged: StagedFigure) -> tuple[list[Item], list[Match]]:
    """The rows of a list, and what of the map's kit builds them."""
    board = staged.board
    things = _things_shown(staged)
    pieces = [thing for thing in things if isinstance(thing, Piece)]
    found = matches(board, models_of(board.kit, board.metres_per_inch) if board.kit else [], pieces)
    return _items(board, things, found), found


def write_setup(flow: Flow, staged: StagedFigure, title: str, unlisted: Collection[str] = ()) -> None:
    """The things with ids in `unlisted` are drawn and are to be fetched, but get no number and no row."""
    board = staged.board
    items, found = pieces_to_lay(staged)
    flow.layer = "title"
    flow.paragraph(Lettering(title, 16, bold=True), flow.accent)
    write_needs(flow, board, found)

    items = [item for item in items if item.parts[0].id not in unlisted]
    width = (flow.width - _GUTTER) / 2
    rows = [_cells((str(number), *_row(board, item)), width) for number, item in enumerate(items, 1)]
    head = _cells(list(_COLUMNS), width, bold=True)
    spare = flow.room - sum(map(row_height, rows)) / 2 - 3 * row_height(head)
    height = min(spare, _TALLEST_PLAN) if spare >= _LOWEST_PLAN else _TALLEST_PLAN
    plan = bare_plan(staged, _HOW_TO_MEASURE)
    room = (flow.width * POINT_MM, height * POINT_MM)
    numbers = plan_numbers(plan, [item.parts[0] for item in items], fitted(plan, room).width)
    flow.figure(fitted(replace(plan, annotations=numbers), room))
    _write_list(flow, head, rows, width)


def _things_shown(staged: StagedFigure) -> list[Thing]:
    board = staged.board
    window = shapely.box(*staged.window)
    things: list[Thing] = [
        p for p in board.terrain if layer_name(p.kind) not in staged.hidden and window.intersects(p.trace)
    ]
    if "units" not in staged.hidden:
        things += [unit for unit in board.units if window.intersects(shapely.Point(unit.at))]
    if len(things) > MOST_PIECES:
        raise MapError(
            f"a set-up sheet lists at most {MOST_PIECES} pieces, not {len(things):,};"
            " hide some kinds or choose a frame"
        )
    return things


def write_needs(flow: Flow, board: Board, found: Sequence[Match]) -> None:
    needs = needs_of(board, found, has_kit=board.kit is not None)
    lacking = [need.text(need.lacking) for need in needs if need.lacking]
    flow.layer = "you-need"
    for title, texts, colour in (
        ("You need", [need.text() for need in needs], None),
        ("Your kit lacks", lacking, flow.theme.colour("overlay.firing_arc")),
    ):
        if texts:
            label = Cell(Lettering(title, BODY, bold=True), 66, colour)
            flow.row([label, Cell(Lettering(", ".join(texts) + ".", BODY - 0.5), flow.width - 66, colour)])


def _items(board: Board, things: Sequence[Thing], found: Sequence[Match]) -> list[Item]:
    """Objectives come first, so that they have the numbers that a scenario pack gives them."""
    items = {thing.id: Item([thing]) for thing in things}
    for model, parts, _ in found:
        if model and not model.is_section:
            items[parts[0].id] = Item(parts, model.name)
            for part in parts[1:]:
                del items[part.id]
    objectives = {piece.id for piece in objectives_of(board)}
    return sorted(items.values(), key=lambda item: item.parts[0].id not in objectives)


def bare_plan(staged: StagedFigure, caption: str) -> StagedFigure:
    board = staged.board
    size = " × ".join(board.scale.show(side, board.scale.table_unit) for side in board.size)
    figure = staged.figure.replace(
        title="",
        caption=f"The table is {size}. {caption}",
        label_pt=_LABEL_PT,
        legend=False,
    )
    hidden = staged.hidden | {"names", "levels", "labels"}
    return replace(staged, figure=figure, hidden=hidden, overlay=Overlay(), annotations=[], profile=None)


def name_of(board: Board, item: Item) -> str:
    thing = item.parts[0]
    if not isinstance(thing, Piece):
        return f"{thing.label} ({board.side(thing.side).name})"
    kind = item.model or _kind(board, thing)
    return f"{thing.name} ({kind[:1].lower()}{kind[1:]})" if thing.name else kind


def _row(board: Board, item: Item) -> Sequence[str]:
    show = partial(board.scale.show, unit=board.scale.table_unit)
    thing = item.parts[0]
    if isinstance(thing, Piece):
        shapes = [part.trace for part in item.parts if isinstance(part, Piece)]
        left, top, right, bottom = shapely.total_bounds(shapes) if shapes[1:] else thing.bounds
        last = f"{show(thing.shape.length)} long" if thing.is_line else " × ".join(map(show, _size(shapes)))
    else:
        left, top, right, bottom = *thing.at, *thing.at
        last = f"facing {round(thing.facing) % 360}°"
    return name_of(board, item), *map(show, (left, board.size[0] - right, top, board.size[1] - bottom)), last


def _size(shapes: Sequence[BaseGeometry]) -> tuple[float, float]:
    """Along its own sides, however it is turned. The side that runs more across the table is first."""
    length, breadth, degrees, _ = extents(shapely.GeometryCollection(list(shapes)))
    return (breadth, length) if 45 < degrees % 180 < 135 else (length, breadth)


def _kind(board: Board, piece: Piece) -> str:
    if piece.is_contour:
        return f"{'Hollow' if piece.level < 0 else 'Hill'}, level {piece.level}"
    return board.zone_title(piece) if piece.is_zone else piece.type.name


def _cells(row: Sequence[str], width: float, *, bold: bool = False) -> list[Cell]:
    return [
        Cell(Lettering(text, _LIST_SIZE, bold), share * width, is_number=column >= _FIRST_NUMBER)
        for column, (text, share) in enumerate(zip(row, _COLUMNS.values(), strict=True))
    ]


def _write_list(flow: Flow, head: list[Cell], rows: list[list[Cell]], width: float) -> None:
    """In two columns, which on the last page are of about one length."""
    flow.layer = "pieces"
    while rows:
        flow.need(row_height(head) + row_height(rows[0]))
        top = flow.top
        room = flow.room - row_height(head)
        whole = sum(map(row_height, rows))
        for left, most in (
            (MARGIN, min(room, whole / 2 + row_height(head))),
            (MARGIN + width + _GUTTER, room),
        ):
            count = sum(depth <= most for depth in accumulate(map(row_height, rows)))
            # A row that is taller than a page runs on to the next by itself.
            is_too_tall = not count and left == MARGIN
            if count or is_too_tall:
                flow.left = left
                flow.top = top
                flow.row(head, ruled=False)
                for row in rows[: count or 1]:
                    flow.row(row)
                rows = rows[count or 1 :]
            if is_too_tall:
                break
        flow.left = MARGIN
        if rows:
            flow.turn()
