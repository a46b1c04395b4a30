"""Cells and their names, against geometry and searches that share nothing with the grid's arithmetic."""

import heapq
import math

import numpy as np
import pytest
import shapely

import deadground
from deadground import MapError
from deadground.model.grid import Hexes, Squares
from deadground.model.places import id_or_point
from tests.boards import make_board

GRIDS = [Squares(100, (1250, 900)), Hexes(100, (1250, 900)), Hexes(7.3, (61, 44))]


@pytest.mark.parametrize("grid", GRIDS)
def test_cells_tile_the_table_and_hold_their_points(grid):
    outlines = shapely.polygons(grid.corners(grid.all_cells))
    whole = shapely.union_all(outlines)
    assert whole.covers(shapely.box(0, 0, *grid.table))
    assert whole.area == pytest.approx(shapely.area(outlines).sum())
    points = np.random.default_rng(1).random((500, 2)) * grid.table
    points = np.vstack([points, [(0, 0), grid.table, (grid.table[0], 0), (0, grid.table[1])]])
    cells = grid.cells_at(points)
    assert grid.has(cells).all()
    assert shapely.intersects_xy(outlines[grid.numbers(cells)], *points.T).all()


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("diagonal", [1, 1.4, 1.5, 2, 3])
def test_steps_are_those_of_the_cheapest_walk(grid, diagonal):
    cells = [tuple(cell) for cell in grid.all_cells.tolist()]
    outlines = dict(zip(cells, shapely.polygons(grid.corners(cells)), strict=True))
    start = (3, 4)
    cost = {}
    queue = [(0, start)]
    while queue:
        spent, cell = heapq.heappop(queue)
        if cell in cost:
            continue
        cost[cell] = spent
        for other in map(tuple, grid.neighbours(cell).tolist()):
            if other in outlines:
                shared = outlines[cell].intersection(outlines[other])
                assert not shared.is_empty
                heapq.heappush(queue, (spent + (1 if shared.length else diagonal), other))
    assert grid.steps(start, cells, diagonal).tolist() == [math.ceil(cost[cell] - 1e-9) for cell in cells]


def test_names():
    squares = Squares(100, (80_000, 20_000))
    assert squares.point_named("F7") == squares.point_named(" f07 ") == (550, 650)
    assert [squares.name((column, 0)) for column in (25, 26, 701, 702)] == ["Z1", "AA1", "ZZ1", "AAA1"]
    hexes = Hexes(100, (80_000, 20_000))
    assert hexes.point_named("0101") == (0, 0)
    assert hexes.point_named("0607") == pytest.approx((250 * math.sqrt(3), 650))
    assert hexes.name((99, 6)) == "100007"
    for grid in (squares, hexes):
        for cell in [(0, 0), (26, 98), (99, 99), (702, 150)]:
            assert grid.spelled(grid.name(cell)) == cell


def test_a_name_serves_for_a_point_in_a_file():
    board = make_board(
        terrain=[{"kind": "woods", "points": ["A1", "c1", [250, 250]]}],
        units=[{"id": "B2", "at": "F7", "route": ["F8"]}],
        turns=[{"moves": {"B2": {"at": "G8", "via": ["G7"]}}}],
        annotations=[{"kind": "arrow", "points": ["B2", "B3", "c3"], "label_at": "A2"}],
        figures=[{"name": "one", "quarry": "C3", "moves": {"B2": {"at": "A1"}}}],
    )
    assert board.terrain[0].points == ((50, 50), (250, 50), (250, 250))
    assert (board.units[0].at, board.units[0].route) == ((550, 650), ((550, 750),))
    assert board.turns[0].moves["B2"] == {"at": (650, 750), "via": ((650, 650),)}
    assert board.annotations[0].points == ("B2", (150, 250), "c3")
    assert board.annotations[0].label_at == (50, 150)
    assert (board.figures[0].quarry, board.figures[0].moves) == ((250, 250), {"B2": {"at": (50, 50)}})


@pytest.mark.parametrize(
    ("style", "name", "message"),
    [
        ("none", "Z99", "square from A1 to T20"),
        ("hex", "F7", "hex from 0101 to 2421"),
        ("hex", "0000", "hex"),
    ],
)
def test_a_cell_that_the_table_lacks_is_refused(style, name, message):
    with pytest.raises(MapError, match=rf'units\[0\] \("a"\).at: .*{message}.*"{name}"'):
        make_board(grid_style=style, units=[{"id": "a", "at": name}])


def test_an_id_comes_before_a_name_and_a_mistyped_id_is_no_square():
    board = make_board(units=[{"id": "B2", "at": [550, 50]}])
    assert deadground.look(board, "B2", "F7").distance == 600
    assert [id_or_point(board, text) for text in ("B2", "b3", "(1, 2)")] == ["B2", "b3", (1, 2)]
    assert id_or_point(board.replace(grid_style="square"), "b3") == (150, 250)
    with pytest.raises(MapError, match="no unit"):
        deadground.look(board, "B2", "b3")
