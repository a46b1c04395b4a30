"""Spot heights stay true when a layout's hills change."""

import pytest
import shapely

from deadground.analysis.layout.assemblies import assemblies
from deadground.analysis.layout.balancing.moves import TerrainMove, after_moves
from deadground.analysis.layout.buildable import buildable
from deadground.analysis.layout.generate import Brief, generate
from deadground.formats.native.kits import bundled_kit
from tests.analysis.scenarios import area
from tests.boards import make_board
from tests.rules.test_slopes import SLOPES, heights


def sloping(terrain, *spots, **fields):
    spot_heights = [{"at": [x, y], "level": level} for x, y, level in spots]
    return make_board(terrain=terrain, spot_heights=spot_heights, **SLOPES, **fields)


def spots_of(board):
    return [(*spot.at, spot.level) for spot in board.spot_heights]


def test_a_moved_hill_takes_its_summit_and_buries_what_it_lands_on():
    hill = area("hill", "contour", 200, 200, 600, 600)
    board = sloping([hill], (450, 400, 1.8), (1300, 400, 0.2), (1800, 1800, 0.3))
    [assembly] = assemblies(board)
    moved = after_moves(board, [TerrainMove(assembly, 1000, 0, 90)])
    # The summit was 50 m east of the hill's centre, and is now 50 m south of it.
    assert spots_of(moved) == [(1400, 450, 1.8), (1800, 1800, 0.3)]
    assert heights(moved, (1400, 450)) == pytest.approx([9])


def test_a_moved_wood_leaves_the_ground_as_it_was():
    board = sloping([area("wood", "woods", 200, 200, 600, 600)], (450, 400, 0.8), (1400, 400, 0.2))
    assert spots_of(after_moves(board, [TerrainMove(assemblies(board)[0], 1000, 0)])) == spots_of(board)


def test_renumbered_hills_lose_their_spot_heights():
    """The plateau becomes the table, so the spot beside it would stand above it."""
    plateau = area("plateau", "contour", 300, 0, 2000, 2000)
    board = sloping(
        [plateau, area("hill", "contour", 800, 800, 1400, 1400, level=2)], (100, 1000, 0.8), (500, 300, 1)
    )
    reduced = buildable(board, bundled_kit("6mm")).board
    assert [piece.level for piece in reduced.terrain] == [1]
    assert heights(reduced, (100, 1000), (500, 300)) == pytest.approx([0, 0])


@pytest.mark.parametrize("locked", [False, True])
def test_a_hill_that_keeps_its_level_keeps_its_summit_and_one_that_goes_loses_it(locked):
    hill = area("hill", "contour", 200, 200, 800, 800, locked=locked)
    board = sloping(
        [hill, area("knoll", "contour", 1500, 1500, 1560, 1560)], (500, 500, 1.8), (1530, 1530, 1)
    )
    assert spots_of(buildable(board, bundled_kit("6mm")).board) == [(500, 500, 1.8)]


def test_generated_hills_bury_the_spot_heights_under_them():
    spots = [(x, y, 0.2) for x in range(100, 3600, 400) for y in range(100, 2400, 400)]
    # Any layout will do, so no time goes on making it fair.
    bare_ground = sloping([], *spots, size=[3600, 2400], checks={"unbalanced": 100})
    board = generate(bare_ground, bundled_kit("6mm"), Brief(seed=1)).board
    hills = shapely.union_all([piece.shape for piece in board.terrain if piece.is_contour])
    bare = [spot for spot in spots if not shapely.intersects_xy(hills, *spot[:2])]
    assert spots_of(board) == bare != spots
