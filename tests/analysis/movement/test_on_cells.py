"""Moves, reach and routes on hexes and squares, against a search that knows only each cell's going."""

import math
import random
from itertools import pairwise

import numpy as np
import pytest
import shapely

import deadground
from deadground import MapError
from deadground.analysis.attack.approaches import quickest_ways
from deadground.analysis.attack.setting import setting_of
from deadground.analysis.movement.plans import planned
from deadground.analysis.movement.threat import threat_of
from deadground.analysis.movement.trails import trails_on
from deadground.analysis.sampling.survey import Survey
from deadground.model.forces.units import ground_point
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from tests.boards import box
from tests.rules.test_cells import COLUMNS, ROWS, board_of, cell_piece, centre, outline

RATES = {"bog": 3, "path": 0.5, "rock": math.inf}
TYPES = {
    "bog": {"going": {"foot": 3}},
    "path": {"going": {"foot": 0.5}},
    "rock": {"going": {"foot": "no"}},
    "wire": {"shape": "line", "going": {"foot": 150}},
}
ON_SQUARES = {"measure": {"use": "cells", "diagonal": 1.5}, "foliage": {"use": "hindrance"}}


def table(style, terrain, *units, **fields):
    board = board_of(style, terrain, list(units), house_rules=ON_SQUARES, terrain_types=TYPES, **fields)
    # Only whole cells, so that the search below has the same ones.
    return board if style == "square" else board.replace(size=(700, 650))


def scattered(style, seed):
    dice = random.Random(seed)
    kinds = {cell: dice.choice([*RATES, "woods", *[None] * 4]) for cell in np.ndindex(COLUMNS, ROWS)}
    kinds[1, 1] = kinds[7, 3] = None
    terrain = [cell_piece(style, kind, *cell) for cell, kind in kinds.items() if kind]
    walker = {"id": "a", "side": "blue", "at": centre(style, 1, 1), "move": 400, "weapon": {"range": 200}}
    board = table(style, terrain, walker, {"id": "e", "side": "red", "at": centre(style, 7, 3)})
    board = board.replace(house_rules={**ON_SQUARES, "going": {"areas": {"woods": {"foot": 2}}}})
    return board, {cell: (RATES | {"woods": 2}).get(kind, 1) for cell, kind in kinds.items()}


def cheapest(style, rates, seen=(), caution=0):
    """By cell, from (1, 1), relaxing every step until nothing changes."""
    steps = []
    for one in rates:
        for other in rates:
            apart = math.dist(centre(style, *one), centre(style, *other))
            is_diagonal = 101 < apart < 142
            if is_diagonal and rates[one[0], other[1]] == rates[other[0], one[1]] == math.inf:
                continue
            if 0 < apart < 142:
                exposed = apart * ((one in seen) + (other in seen)) / 2
                steps.append((one, other, (150 if is_diagonal else 100) * rates[other] + caution * exposed))
    prices = dict.fromkeys(rates, math.inf) | {(1, 1): 0}
    while better := [step for step in steps if prices[step[0]] + step[2] < prices[step[1]] - 1e-9]:
        for one, other, price in better:
            prices[other] = min(prices[other], prices[one] + price)
    return prices


@pytest.mark.parametrize("style", ["square", "hex"])
@pytest.mark.parametrize("seed", range(3))
def test_a_route_is_the_cheapest_walk_between_centres(style, seed):
    board, rates = scattered(style, seed)
    seen = {cell for cell in rates if deadground.look(board, "e", centre(style, *cell)).seen}
    for caution in (0, 4):
        prices = cheapest(style, rates, seen, caution)
        for cell in random.Random(seed).sample(sorted(set(rates) - {(1, 1)}), 4):
            if prices[cell] == math.inf:
                with pytest.raises(MapError, match=r"cannot stand in|no way through"):
                    deadground.route(board, "a", board.cells.name(cell), caution=caution)
                continue
            way = deadground.route(board, "a", board.cells.name(cell), caution=caution)
            assert way.cost + caution * way.exposed == pytest.approx(prices[cell], abs=1e-2)
            assert way.points[-1] == pytest.approx(centre(style, *cell))
            assert all(99 < math.dist(*leg) < 142 for leg in pairwise(way.points))


@pytest.mark.parametrize("style", ["square", "hex"])
def test_reach_and_threat_are_whole_cells(style):
    board, rates = scattered(style, 1)
    prices = cheapest(style, rates)
    threat = threat_of(RulesContext(board), board.units[:1], ground_point(), ResultCache())
    points = np.array([centre(style, *cell) for cell in rates])
    assert shapely.intersects_xy(threat.moves, *points.T).tolist() == [prices[cell] <= 400 for cell in rates]
    shot = np.zeros(len(points), bool)
    for cell in (cell for cell in rates if prices[cell] <= 400):
        moved = board.replacing([board.unit("a").replace(at=centre(style, *cell))])
        in_range = board.cells.steps(cell, list(rates), 1.5) <= 2
        shot |= in_range & deadground.view(moved, "a").contains(*points.T)
    assert shapely.intersects_xy(threat.shoots, *points.T).tolist() == shot.tolist()


def test_a_unit_halts_on_centres_and_loses_what_will_not_pay_for_a_step():
    terrain = [cell_piece("hex", "bog", 2, 3)]
    board = table("hex", terrain, {"id": "a", "at": "0302", "move": 300, "route": ["0307"]})
    game = planned(board, 0, ["a"])
    places = [deadground.at_turn(game, turn).unit("a").at for turn in range(1, len(game.turns) + 1)]
    assert places == [board.cells.point_named(name) for name in ("0303", "0304", "0307")]
    for turn in range(1, 4):
        assert not any(trail.is_wrong for trail in trails_on(game, turn, deadground.at_turn(game, turn)))


def test_a_move_pays_for_lines_crossed_and_a_road_bridges_a_river():
    def trail(terrain, to="0305"):
        turns = [{"moves": {"a": {"at": to}}}]
        game = table("hex", terrain, {"id": "a", "at": "0302", "move": 400}, turns=turns)
        return trails_on(game, 1, deadground.at_turn(game, 1))[0]

    side = outline("hex", 2, 3)[4:]
    wire = trail([{"kind": "wire", "points": side}])
    assert (wire.cost, wire.is_too_far) == (450, True)
    river = {"id": "river", "kind": "river", "points": side}
    assert trail([river]).barrier[0].id == "river"
    assert not trail([river, {"kind": "road", "points": ["0303", "0304"]}]).is_wrong
    # Straight across the columns, a line runs between hexes, and the move takes the open one.
    for row in (0, 1):
        assert trail([cell_piece("hex", "rock", 3, row)], "0502").cost == 200


def test_units_are_sited_on_the_centres_of_different_cells():
    zone = {"id": "zone", "kind": "zone", "points": [[100, 100], [400, 100], [400, 400], [100, 400]]}
    terrain = [zone, cell_piece("hex", "rock", 2, 2), cell_piece("hex", "forest", 4, 2)]
    units = [{"id": name, "side": "blue", "at": "0101"} for name in "ab"]
    board = table("hex", terrain, *units, {"id": "e", "side": "red", "at": "0803"})
    sited = deadground.site(board, ["a", "b"], within="zone", watch=["e"])
    places = [unit.at for unit in sited.units[:2]]
    assert np.allclose(board.cells.centred(places), places)
    assert len({*map(board.cells.cell_at, places), (2, 2)}) == 3
    assert any(deadground.look(sited, name, "e").seen for name in "ab")


def test_an_attack_sets_out_from_the_best_cell_of_its_zone():
    terrain = [
        {"kind": "zone", "side": "blue", "points": box(0, 0, 200, 700)},
        {"id": "goal", "kind": "zone", "points": box(800, 600, 900, 700)},
        *(cell_piece("square", "rock", 4, row) for row in range(1, ROWS)),
    ]
    units = {"id": "a", "side": "blue", "at": "A7"}, {"id": "e", "side": "red", "at": "I7"}
    sides = [{"id": "blue", "role": "attacker"}, {"id": "red", "role": "defender"}]
    setting = setting_of(Survey(table("square", terrain, *units, sides=sides)))
    [approach] = (one for one in quickest_ways(setting, setting.attacker) if one.mover.troops == "foot")
    # Three squares to the gap in E1, and then four diagonal steps and two straight ones.
    assert (approach.way.points[0], approach.way.cost) == ((150, 50), 300 + 600 + 200)
