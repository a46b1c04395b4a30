"""Outlines are repaired, however they were drawn."""

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from deadground.model.terrain.pieces import Piece, paths_of
from tests.boards import box

SQUARE = box(0, 0, 10, 10)


def piece(points, holes=(), kind="woods"):
    return Piece.read({"id": "it", "kind": kind, "points": points, "holes": holes})


@pytest.mark.parametrize(
    ("points", "holes", "area"),
    [
        pytest.param(SQUARE[::-1], [], 100, id="anticlockwise"),
        pytest.param([[0, 0], [10, 10], [10, 0], [0, 10]], [], 50, id="bow tie"),
        pytest.param(SQUARE * 2, [], 100, id="drawn round twice"),
        pytest.param([*SQUARE, [0, 5], [-20, 5], [0, 5]], [], 100, id="spike"),
        pytest.param(
            [[0.1 * 3, 0.5], [0.1 * 3, 0.2], [0.2, 0.1 * 3], [0.5, 0], [0.4, 0]],
            [],
            0.0175,
            id="doubled back",
        ),
        pytest.param([[0, 0], [5, 5], [10, 10]], [], 0, id="flat"),
        pytest.param([[0, 0], [100, 0], [50, 1e-9]], [], 0, id="sliver"),
        pytest.param([[3, 3]] * 4, [], 0, id="one place"),
        pytest.param(SQUARE, [box(2, 2, 4, 4)], 96, id="hole"),
        pytest.param(SQUARE, [box(8, 2, 14, 4)], 96, id="hole over the edge"),
        pytest.param(SQUARE, [box(20, 20, 30, 30)], 100, id="hole outside"),
        pytest.param(SQUARE, [box(2, 2, 6, 4), box(4, 2, 8, 4)], 88, id="holes that overlap"),
        pytest.param(SQUARE, [box(4, -1, 6, 11)], 80, id="hole that cuts it in two"),
        pytest.param(SQUARE, [SQUARE], 0, id="all hole"),
        pytest.param(SQUARE, [[], [[1, 1]], [[1, 1], [2, 2], [3, 3]]], 100, id="holes with no area"),
    ],
)
def test_an_awkward_outline_encloses_the_ground_that_it_seems_to(points, holes, area):
    shape = piece(points, holes).shape
    assert shape.is_valid
    assert shape.area == pytest.approx(area)
    assert shape.is_empty == (area == 0)


def test_repeated_points_are_dropped():
    repeated = [point for point in SQUARE for _ in range(2)] + SQUARE[:1]
    assert piece(repeated, [repeated]) == piece(SQUARE, [SQUARE])


def test_a_hedge_round_a_field_stays_closed():
    assert piece([*SQUARE, SQUARE[0], SQUARE[0]], kind="hedge").shape.length == 40


tenths = st.integers(0, 6).map(lambda number: number * 0.1)
rings = st.lists(st.tuples(tenths, tenths), min_size=3, max_size=9)


@given(rings, st.lists(rings, max_size=2))
def test_any_scribble_gives_a_valid_area_that_its_pieces_add_up_to(points, holes):
    scribble = piece(points, holes)
    assert scribble.shape.is_valid
    assert scribble.shape.area <= shapely.MultiPoint(points).convex_hull.area + 1e-9
    assert all((path[0] == path[-1]).all() for path in scribble.paths)
    areas = [part.shape.area for part in scribble.reshaped(scribble.shape)]
    assert sum(areas) == pytest.approx(scribble.shape.area)


def test_a_changed_piece_has_its_new_shape():
    old = piece(SQUARE)
    assert (old.shape.area, old.bounds) == (100, (0, 0, 10, 10))
    new = old.with_rings([((0, 0), (4, 0), (0, 4))])
    assert (new.shape.area, new.bounds) == (8, (0, 0, 4, 4))


@given(st.lists(st.lists(st.tuples(*[st.integers(0, 4)] * 2), min_size=3, max_size=6), max_size=5))
def test_outlines_checked_all_at_once_are_those_that_each_has_alone(outlines):
    together, alone = ([Piece(id="a", kind="woods", points=ring) for ring in outlines] for _ in range(2))
    for paths, piece in zip(paths_of(together), alone, strict=True):
        assert [path.tolist() for path in paths] == [path.tolist() for path in piece.paths]
