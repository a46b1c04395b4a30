import numpy as np
import pytest
import shapely

import deadground
from deadground.bundled import MAPS
from deadground.model.forces.units import Unit, ground_point
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import rule_set_ids
from deadground.rules.visibility import seen_regions, sees
from deadground.rules.visibility.crowds.coverage import crowd_views
from deadground.rules.visibility.crowds.spokes import spokes_of

KINDS = [{"type": "infantry"}, {"type": "afv", "radius": 9}, {"type": "afv", "status": ("closed-up",)}]


def crowded(rules="combined", **house_rules):
    board = deadground.load(MAPS / "mill-ridge.dgmap")
    rng = np.random.default_rng(2)
    units = [
        Unit(id=f"u{n}", group="all", at=tuple(at), facing=37 * n % 360, **KINDS[n % 3])
        for n, at in enumerate(rng.uniform(0, 1, (18, 2)) * board.size)
    ]
    return board.replace(units=tuple(units), turns=(), must=(), rules=rules, house_rules=house_rules)


@pytest.mark.parametrize("rules", [name for name in rule_set_ids() if name not in ("skirmish", "hexes")])
@pytest.mark.parametrize("house_rules", [{}, {"relief": {"use": "slopes"}}], ids=["steps", "slopes"])
def test_one_cast_for_many_agrees_with_a_look_from_each(rules, house_rules):
    board = crowded(rules, **house_rules)
    context = RulesContext(board)
    target = ground_point()
    rng = np.random.default_rng(3)
    for unit, spokes in zip(board.units, spokes_of(context, board.units, target, 60), strict=True):
        angle = spokes.seen.angle
        distance = spokes.to_edge * rng.uniform(0, 1, 60) ** 2
        xs = unit.at[0] + np.sin(angle) * distance
        ys = unit.at[1] - np.cos(angle) * distance
        assert (
            spokes.seen.hold(angle, distance).tolist() == sees(context, unit, target, np.c_[xs, ys]).tolist()
        )


@pytest.mark.parametrize(("draft", "most_wrong"), [(True, 0.01), (False, 0.004)])
def test_a_crowd_s_shading_agrees_with_exact_looks(draft, most_wrong):
    board = crowded()
    xs, ys = (np.random.default_rng(4).uniform(0, 1, (8000, 2)) * board.size).T
    exact = deadground.view(board, "all").contains(xs, ys)
    assert 0.2 < exact.mean() < 0.95
    assert (
        np.mean(shapely.contains_xy(deadground.view(board, "all", draft=draft).seen, xs, ys) != exact)
        < most_wrong
    )


def test_while_one_of_a_crowd_is_dragged_the_rest_is_not_worked_out_again():
    board = crowded()
    cache = ResultCache()
    rests = []
    seen_regions(RulesContext(board), board.units, ground_point(), cache, draft=False)
    for x in (100, 200):
        moved = board.replacing([board.units[0].replace(at=(x, 100))])
        rest, own = seen_regions(RulesContext(moved), moved.units, ground_point(), cache, draft=True)
        assert own.shape.distance(shapely.Point(x, 100)) < 1
        rests.append(rest)
    assert rests[0] is rests[1]


def test_a_unit_s_share_of_a_crowd_s_view_does_not_depend_on_the_others():
    board = crowded()
    context = RulesContext(board)
    together = list(crowd_views(context, board.units, ground_point(), draft=True))
    [alone] = crowd_views(context, board.units[4:5], ground_point(), draft=True)
    np.testing.assert_allclose(together[4].points, alone.points, atol=1e-6)


def test_a_crowd_on_bare_ground_sees_the_whole_table_to_its_corners():
    units = [Unit(id=f"u{n}", group="all", at=(10 + n, 20)) for n in range(13)]
    board = crowded("true-sight").replace(terrain=(), units=tuple(units))
    assert deadground.view(board, "all", draft=True).seen.area == pytest.approx(np.prod(board.size), rel=1e-6)
