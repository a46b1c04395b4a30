"""A pack's map: a page to itself, with a one-foot grid, dimensions on the zones and the reserves' arrows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from deadground.analysis.forces import Formation
from deadground.model.board import Board
from deadground.model.diagrams.annotations import Annotation
from deadground.model.edits.transforms import centre_of
from deadground.model.geometry import as_ring, polygons_of
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.export.sheets.flow import POINT_MM, Flow
from deadground.render.export.sheets.paper import Millimetres, fitted
from deadground.render.export.sheets.plan_numbers import plan_numbers
from deadground.render.export.sheets.setup_sheet import objectives_of
from deadground.render.export.staging import StagedFigure
from deadground.rules.rulesets import played_grid

# In table inches.
_FOOT = 12
_AT_THE_EDGE = 0.25
_ARROW = 6
# Of a side's zones, only the largest few have dimensions.
_MOST_DIMENSIONED = 2
# Where across a zone a dimension may run, as a share of it. The middle is left for the zone's name.
_TRACKS = (0.12, 0.88, 0.25, 0.75, 0.4, 0.03, 0.97)
_EDGES = ("left", "top", "right", "bottom")
# A table that is no wider than this, for its depth, is as large on an upright page.
_NEARLY_SQUARE = 1.15
# In points: the room for the legend, and the gap after the text.
_UNDER_MAP = 100
_ABOVE_MAP = 10


def write_map(flow: Flow, staged: StagedFigure, reserves: Sequence[Formation], paper: Millimetres) -> None:
    """On a page of its own, turned to suit it, unless it can be as wide on what is left of this one."""
    board = staged.board
    shape = board.size[0] / board.size[1]
    if shape > _NEARLY_SQUARE:
        flow.turn(paper=paper[::-1])
    else:
        flow.need(flow.width / shape + _UNDER_MAP)
        flow.top += _ABOVE_MAP
    notes = [*_dimensions(board), *_arrows(staged, reserves)]
    staged = replace(with_foot_grid(staged), annotations=[*staged.annotations, *notes])
    room = flow.width * POINT_MM, flow.room * POINT_MM - 0.1
    numbers = plan_numbers(staged, objectives_of(board), fitted(staged, room).width)
    flow.figure(fitted(replace(staged, annotations=[*staged.annotations, *numbers]), room))


def with_foot_grid(staged: StagedFigure) -> StagedFigure:
    """A grid that the game is played on stays. Feet go unlettered, lest an order name one as a cell."""
    board = staged.board
    if played_grid(board):
        return staged
    return replace(
        staged,
        board=board.replace(grid=_FOOT * board.metres_per_inch, grid_style="square"),
        hidden=staged.hidden | {"references"},
        figure=staged.figure.replace(caption="Each square of the grid is one foot on the table."),
    )


def _on_table(board: Board, metres: float) -> str:
    return board.scale.show(metres, board.scale.table_unit)


def _note(points: Sequence[Point], label: str, **fields: object) -> PlacedAnnotation:
    annotation = Annotation.model_construct(None, points=tuple(points), **fields)
    return PlacedAnnotation(annotation, tuple(points), label)


def _dimensions(board: Board) -> Iterator[PlacedAnnotation]:
    for side in filter(None, board.side_ids):
        for area in _deployment(board, side)[:_MOST_DIMENSIONED]:
            for ends in (*_spans(board, area, 0), *_spans(board, area, 1)):
                yield _note(ends, _on_table(board, math.dist(*ends)), kind="dimension")


def _deployment(board: Board, side: str) -> list[shapely.Polygon]:
    """The parts of the side's zones, largest first."""
    zones: list[Piece] = [piece for piece in board.terrain if piece.is_zone and piece.side == side]
    ground = shapely.union_all([zone.shape for zone in zones]) & shapely.box(*board.bounds)
    return sorted(polygons_of(ground), key=lambda part: -part.area)


def _spans(board: Board, area: shapely.Polygon, axis: int) -> Iterator[Sequence[Point]]:
    """Along one axis: the area's extent unless it fills the table, and the gap to the nearer edge, if any."""
    low, high = area.bounds[axis::2]
    first, last = area.bounds[1 - axis :: 2]
    size = board.size[axis]
    slack = _AT_THE_EDGE * board.metres_per_inch

    def ends(start: float, end: float, across: float) -> Sequence[Point]:
        return as_ring(np.roll([(start, across), (end, across)], axis, axis=1))

    tracks = [first + share * (last - first) for share in _TRACKS]
    track = max(tracks, key=lambda at: round((shapely.LineString(ends(low, high, at)) & area).length / slack))
    if high - low < size - slack:
        yield ends(low, high, track)
    if min(low, size - high) > slack:
        yield ends(0, low, track) if low <= size - high else ends(high, size, track)


def _nearest_edge(board: Board, at: Point) -> tuple[int, float]:
    """Its number in `_EDGES`, and how far away it is."""
    gaps = [*at, board.size[0] - at[0], board.size[1] - at[1]]
    return int(np.argmin(gaps)), min(gaps)


def _arrows(staged: StagedFigure, reserves: Sequence[Formation]) -> Iterator[PlacedAnnotation]:
    """In from the nearest edge, or for those that appear far from any, up to their place.

    Reserves of one side that enter close together share an arrow.
    """
    board = staged.board
    length = min(_ARROW * board.metres_per_inch, min(board.size) / 4)
    entries: list[tuple[Point, list[Formation]]] = []
    for one in reserves:
        at = centre_of(one.units)
        for place, sharing in entries:
            if math.dist(at, place) < length and sharing[0].units[0].side == one.units[0].side:
                sharing.append(one)
                break
        else:
            entries.append((at, [one]))
    for at, sharing in entries:
        edge, gap = _nearest_edge(board, at)
        inwards = np.roll((1 if edge < 2 else -1, 0), edge % 2)
        tail = np.clip(at - inwards * (gap if gap <= length else length), 0, board.size)
        label = "\n".join(f"Turn {one.arrives}: {one.name}" for one in sharing)
        colour = staged.theme.side_colour(board, sharing[0].units[0].side).name()
        yield _note(as_ring([tail, tail + inwards * length]), label, kind="move", colour=colour)


def entry_in_words(board: Board, formation: Formation) -> str:
    """Such as `the left edge, 31" from the top`."""
    x, y = centre_of(formation.units)
    edge, gap = _nearest_edge(board, (x, y))
    show = partial(_on_table, board)
    if gap > _ARROW * board.metres_per_inch:
        return f"{show(x)} from the left edge and {show(y)} from the top"
    along = f"{show(x)} from the left" if edge % 2 else f"{show(y)} from the top"
    return f"the {_EDGES[edge]} edge, {along}"
