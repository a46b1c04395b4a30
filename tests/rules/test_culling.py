"""Lines that are dropped uncast, or cast from many places at once, get the answer that a lone look gives."""

import numpy as np
import pytest

from deadground.model.board import Board
from deadground.model.forces.units import ground_point
from deadground.rules.context import RulesContext
from deadground.rules.visibility import judge, seen_by_any, seen_by_each
from deadground.rules.visibility.culling import lines, solids
from deadground.sight import segments
from tests.rules.battlefields import battlefield, snapped_battlefield

RULES = [
    ("combined", {}),
    ("contours", {}),
    ("contours", {"relief": {"chart": "printed"}}),
    ("combined", {"foliage": {"use": "in-out"}}),
    ("true-sight", {}),
    ("warstrike", {}),
    ("spotting", {}),
]


@pytest.fixture(autouse=True)
def as_on_a_large_map(monkeypatch):
    monkeypatch.setattr(lines, "_WORTH_CELLS", 0)
    monkeypatch.setattr(lines, "_FEWEST_LINES", 1)
    monkeypatch.setattr(solids, "_CELLS", 30_000)
    monkeypatch.setattr(segments, "_EDGES_FOR_TREE", 2)


def blocked(context, observers, target, points):
    pairs = np.indices((len(observers), len(points))).reshape(2, -1)
    return lines.plainly_blocked(context, observers, target, points, pairs).reshape(len(observers), -1)


@pytest.mark.parametrize("seed", range(28))
@pytest.mark.parametrize("make", [battlefield, snapped_battlefield])
def test_many_looks_at_once_agree_with_each_verdict(make, seed):
    rules, house_rules = RULES[seed % len(RULES)]
    context = RulesContext(Board.read(make(seed) | {"rules": rules, "house_rules": house_rules}))
    units = context.board.units
    points = np.array([unit.at for unit in units])
    points = np.r_[points, np.random.default_rng(seed).uniform(-0.05, 1.05, (20, 2)) * context.board.size]
    target = units[seed % len(units)]
    placed = [target.replace(at=tuple(at)) for at in points.tolist()]
    expected = np.array([[one.seen for one in judge(context, unit, placed, explain=False)] for unit in units])
    assert seen_by_each(context, units, target, points).tolist() == expected.tolist()
    assert seen_by_any(context, units, target, points).tolist() == expected.any(axis=0).tolist()


def strip(kind, left, right, **fields):
    return {
        "id": f"{kind}{left}",
        "kind": kind,
        "points": [[left, 0], [right, 0], [right, 99], [left, 99]],
        **fields,
    }


@pytest.mark.parametrize("rules", ["combined", "true-sight"])
@pytest.mark.parametrize(
    ("piece", "dropped"),
    [
        (strip("woods", 40, 60), [False, False, True]),
        (strip("building", 40, 60), [False, False, True]),
        (strip("contour", 40, 60, level=1), [False, False, True]),
        (strip("building", 5, 60), [False, False, False]),
        (strip("smoke", 40, 60), [False, False, False]),
    ],
)
def test_only_lines_across_something_solid_are_dropped(rules, piece, dropped):
    context = RulesContext(Board.read({"size": [100, 100], "terrain": [piece]}), rules)
    points = np.array([[30.0, 50], [41, 50], [90, 50]])
    assert blocked(context, [ground_point(at=(10, 50))], ground_point(), points).tolist() == [dropped]


def test_a_target_on_a_corner_of_smoke_is_hidden_from_every_side():
    smoke = {"id": "smoke", "kind": "smoke", "points": [[30, 40], [40, 40], [40, 60], [30, 60]]}
    context = RulesContext(Board.read({"size": [100, 100], "terrain": [smoke]}), "optics")
    observers = [ground_point(at=(x, y)) for x in range(0, 100, 10) for y in (0, 10, 20, 30)]
    assert not seen_by_each(context, observers, ground_point(), np.array([[30.0, 40]])).any()


def test_a_wall_is_touched_though_another_edge_crosses_it_just_on_the_line():
    terrain = [
        {"id": "wall", "kind": "wall", "points": [[50, 90], [70, 50]]},
        {"id": "fire", "kind": "barrage", "points": [[40, 80], [70, 80], [70, 110]]},
    ]
    context = RulesContext(Board.read({"size": [120, 120], "terrain": terrain}), "true-sight")
    unit = ground_point(at=(100, 20)).replace(radius=10, height=0.5)
    assert judge(context, unit, [unit.replace(at=(40, 100))])[0].seen
    assert seen_by_each(context, [unit, unit], unit, np.array([[40.0, 100]])).all()
