import math

import pytest
import shapely

from deadground.analysis.checks.scenario import check
from deadground.analysis.layout.assemblies import assemblies
from deadground.analysis.layout.balance import balance
from deadground.analysis.layout.stock import footprint
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from tests.analysis.layout.lopsided import lopsided
from tests.analysis.scenarios import EAST, WEST, area, survey_of
from tests.boards import make_board


def is_unbalanced(board):
    return "unbalanced" in {finding.code for finding in check(Survey(board)).findings}


def overlaps(board):
    pieces = [piece for piece in board.terrain if not piece.is_zone]
    return {
        (one.id, other.id)
        for one in pieces
        for other in pieces
        if one.id < other.id and (footprint(one) & footprint(other)).area > 1
    }


def test_nine_lopsided_maps_in_ten_come_out_fair_with_every_piece_on_the_table_and_no_new_overlap():
    fair = 0
    unfair = filter(is_unbalanced, (lopsided(seed, 16) for seed in range(100)))
    for board, _ in zip(unfair, range(10), strict=False):
        after = balance(Survey(board)).board
        fair += not is_unbalanced(after)
        assert overlaps(after) == overlaps(board)
        assert all(shapely.box(-0.01, -0.01, 900.01, 600.01).covers(piece.shape) for piece in after.terrain)
        assert [piece.shape.area for piece in after.terrain] == pytest.approx(
            [piece.shape.area for piece in board.terrain], rel=1e-3
        )
    assert fair >= 9


def test_locked_pieces_stay():
    board = next(filter(is_unbalanced, (lopsided(seed, 16) for seed in range(100))))
    found = balance(Survey(board.replacing(piece.replace(locked=True) for piece in board.terrain)))
    assert not found.moves and found.summary.startswith("Unbalanced")


def test_a_map_with_no_zones_is_refused():
    with pytest.raises(MapError, match="zone"):
        balance(Survey(make_board()))


@pytest.mark.parametrize("kind", ["built-up", "woods"])
def test_the_terrain_of_a_real_place_stays_near_where_it_stands(kind):
    def farthest(**fields):
        terrain = [
            area("west", "zone", 0, 0, 200, 600, side="blue"),
            area("east", "zone", 700, 0, 900, 600, side="red"),
            *(area(f"block-{y}", kind, 30, y, 150, y + 120) for y in (20, 170, 320, 470)),
        ]
        board = make_board(size=[900, 600], metres_per_inch=12.5, terrain=terrain, **fields)
        return max(math.hypot(move.dx, move.dy) / 12.5 for move in balance(Survey(board)).moves)

    assert farthest(place={"longitude": 10, "latitude": 53}) <= 6 < farthest()


def test_a_wood_is_not_taken_from_the_unit_that_hides_in_it():
    terrain = [area("held", "woods", 100, 100, 300, 300), area("empty", "woods", 600, 100, 800, 300)]
    board = make_board(terrain=terrain, units=[{"at": [200, 200]}])
    assert {one.main.id: one.is_fixed for one in assemblies(board)} == {"held": True, "empty": False}


def test_exposure_that_has_no_limit_is_not_listed_as_a_miss():
    found = balance(survey_of(terrain=[WEST, EAST]))
    assert found.summary == "Already fair. Zones are up to 100% exposed: set a limit to have more hidden."
