import math

import pytest
import shapely

from deadground.analysis.movement.threat import threat_of
from deadground.model.forces.units import ground_point
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from tests.analysis.scenarios import area
from tests.boards import make_board


def threat(terrain=(), **fields):
    man = {"id": "a", "at": [50, 50], "radius": 0, "move": 20} | fields
    board = make_board(size=[200, 100], metres_per_inch=1.5, rules="true-sight", terrain=terrain, units=[man])
    return threat_of(RulesContext(board), board.units, ground_point(), ResultCache())


def test_on_open_ground_it_is_the_move_and_then_the_weapon_s_range():
    found = threat(weapon={"kind": "rifle", "range": 25})
    assert found.moves.area == pytest.approx(math.pi * 20**2, rel=0.02)
    assert found.shoots.area == pytest.approx(math.pi * 45**2, rel=0.02)


def test_a_move_goes_round_a_container():
    found = threat([area("box", "obstacle", 55, 40, 57, 60)])
    # To its corner is 11.2 m and along its end 2 m, which leaves 6.8 m.
    assert found.moves.covers(shapely.Point(57.5, 46))
    assert not found.moves.covers(shapely.Point(57.5, 47.6))
    assert not found.moves.covers(shapely.Point(56, 50))
