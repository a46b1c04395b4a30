"""The layout card: one page from which volunteers lay a table, by two corners of each piece."""

import math
from collections.abc import Sequence
from dataclasses import replace

from deadground.analysis.layout.inches import corners_of
from deadground.errors import MapError
from deadground.model.board import Board, Thing
from deadground.model.diagrams.annotations import Annotation
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.export.page import Page
from deadground.render.export.sheets.flow import MARGIN, POINT_MM, Cell, Flow, row_height
from deadground.render.export.sheets.pack_map import with_foot_grid
from deadground.render.export.sheets.paper import Millimetres, fitted
from deadground.render.export.sheets.plan_numbers import plan_numbers
from deadground.render.export.sheets.setup_sheet import bare_plan, name_of, pieces_to_lay, write_needs
from deadground.render.export.staging import StagedFigure
from deadground.render.primitives.text import Lettering
from deadground.text.lengths import format_number

MOST_ROWS = 105
_ROWS_IN_TWO_COLUMNS = 44
# Each column's heading and its share of the width.
_COLUMNS = {"No.": 0.11, "Piece": 0.37, "Corner": 0.25, "Far corner": 0.27}
_GUTTER = 14
_DOT = 0.34


def layout_card(staged: StagedFigure, paper: Millimetres) -> list[Page]:
    staged = replace(staged, hidden=staged.hidden | {"units"})
    board = staged.board
    listed, found = pieces_to_lay(staged)
    # A run of sections is called what its box is. Deployment zones come last, since they need no number.
    models = {match.pieces[0].id: match.model.name for match in found if match.model}
    named = (item._replace(model=models.get(item.parts[0].id, "")) for item in listed)
    items = sorted(named, key=lambda item: _is_deployment(item.parts[0]))
    if len(items) > MOST_ROWS:
        raise MapError(
            f"a layout card holds at most {MOST_ROWS} pieces, not {len(items):,}; use a set-up sheet"
        )
    title = staged.figure.title or (f"{board.name}: layout" if board.name else "Layout")
    flow = Flow(paper, staged.theme)
    flow.layer = "title"
    flow.paragraph(Lettering(title, 16, bold=True).elided(flow.width - 10), flow.accent)
    write_needs(flow, board, found)

    pieces = [part for item in items if isinstance(part := item.parts[0], Piece)]
    marks = [_marks(board, piece) for piece in pieces]
    count = 2 if len(items) <= _ROWS_IN_TWO_COLUMNS else 3
    width = (flow.width - _GUTTER * (count - 1)) / count
    size = 8.5 if count == 2 else 7
    head = _cells(list(_COLUMNS), width, size, bold=True)
    rows = [
        _cells(
            (
                str(number) * (not _is_deployment(item.parts[0])),
                name_of(board, item),
                *_measures(board, places),
            ),
            width,
            size,
        )
        for number, (item, places) in enumerate(zip(items, marks, strict=True), 1)
    ]
    depth = math.ceil(len(rows) / count)
    room = flow.width * POINT_MM, (flow.room - (depth + 2) * row_height(head)) * POINT_MM
    plan = _plan(staged)
    dots = [_dot(place) for places in marks for place in places]
    numbers = plan_numbers(
        plan, [piece for piece in pieces if not _is_deployment(piece)], fitted(plan, room).width
    )
    flow.figure(fitted(replace(plan, annotations=[*dots, *numbers]), room))

    flow.layer = "pieces"
    top = flow.top
    for column in range(count):
        flow.left = MARGIN + column * (width + _GUTTER)
        flow.top = top
        if own := rows[column * depth : (column + 1) * depth]:
            flow.row(head, ruled=False)
        for row in own:
            flow.row(row)
    return flow.pages(title)


def _is_deployment(thing: Thing) -> bool:
    return isinstance(thing, Piece) and thing.is_zone and bool(thing.side)


def _marks(board: Board, piece: Piece) -> Sequence[Point]:
    if piece.is_zone and not piece.side:
        return [(piece.shape.centroid.x, piece.shape.centroid.y)]
    return corners_of(piece, board.metres_per_inch)


def _measures(board: Board, places: Sequence[Point]) -> list[str]:
    each = board.scale.metres_per(board.scale.table_unit)
    texts = [", ".join(format_number(metres / each) for metres in place) for place in places]
    return texts if texts[1:] else [*texts, "(centre)"]


def _dot(place: Point) -> PlacedAnnotation:
    pinned = place, place
    return PlacedAnnotation(Annotation.model_construct(kind="callout", points=pinned, size=_DOT), pinned, "·")


def _plan(staged: StagedFigure) -> StagedFigure:
    unit = staged.board.scale.table_unit
    caption = (
        f"Each pair is {unit} from the left edge, then from the top edge, to a dot on the plan: a corner of a"
        " piece, a tip of a rounded one, or an end of a line."
    )
    return bare_plan(with_foot_grid(staged), caption)


def _cells(row: Sequence[str], width: float, size: float, *, bold: bool = False) -> list[Cell]:
    """Each stays on one line, so that the list's height is known."""
    return [
        Cell(Lettering(text, size, bold).elided(share * width - 5), share * width)
        for text, share in zip(row, _COLUMNS.values(), strict=True)
    ]
