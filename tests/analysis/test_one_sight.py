"""Every consumer of sight agrees with `look`, under every rule set."""

import doctest
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import shapely

import deadground
from deadground.analysis.checks.fairness import fairness
from deadground.analysis.checks.heat import enemy_heat
from deadground.analysis.checks.requirements import check_requirements
from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.threat import threat_of
from deadground.analysis.movement.ways import judged
from deadground.analysis.sampling.survey import Survey
from deadground.model.forces.units import ground_point
from deadground.rules import visibility
from deadground.rules.cache import ResultCache
from deadground.rules.rulesets import rule_set_ids
from deadground.rules.visibility import View, find_line, judge, longest_line, sees
from tests.analysis.scenarios import area, line, survey_of, unit
from tests.boards import make_board

WIDTH = 400
DEPTH = 300
AREAS = ("building", "building", "woods", "contour", "ruin", "smoke", "forest")


@cache
def table(rules, seed):
    """Two zones, with terrain in and between them and two units in each."""
    dice = random.Random(seed)
    terrain = [
        area("west", "zone", 0, 0, 60, DEPTH, side="blue"),
        area("east", "zone", 340, 0, 400, DEPTH, side="red"),
    ]
    for number, kind in enumerate(AREAS * (1 + seed % 2)):
        x = dice.uniform(30, 320)
        y = dice.uniform(-20, 270)
        terrain.append(area(f"a{number}", kind, x, y, x + dice.uniform(20, 60), y + dice.uniform(30, 90)))
    for kind in ("hedge", "wall"):
        terrain.append(line(kind, kind, *([dice.uniform(70, 330), dice.uniform(0, DEPTH)] for _ in range(2))))
    units = [
        unit(
            f"{side}{number}", side, x + dice.uniform(0, 25), dice.uniform(0, DEPTH), facing=facing, radius=4
        )
        for side, x, facing in (("blue", 2, 90), ("red", 372, 270))
        for number in range(2)
    ]
    grid = {"grid": 20, "grid_style": ("hex", "square")[seed]} if rules == "hexes" else {}
    # Short enough for the table to matter on so small a board.
    house_rules = {"spotting.bands": [40, 100, 200, 320, 500]} if rules == "spotting" else {}
    return Survey(
        make_board(
            size=[WIDTH, DEPTH],
            metres_per_inch=6,
            rules=rules,
            house_rules=house_rules,
            terrain=terrain,
            units=units,
            **grid,
        )
    )


@pytest.fixture(params=[(rules, seed) for rules in rule_set_ids() for seed in range(2)], ids=str)
def survey(request):
    return table(*request.param)


def places(count, bounds=(0, 0, WIDTH, DEPTH)):
    return np.random.default_rng(count).uniform(bounds[:2], bounds[2:], (count, 2))


def looks(context, observer, target, points):
    """The ruler's verdict on the target at each point."""
    targets = [target.replace(at=tuple(at)) for at in np.asarray(points).tolist()]
    return np.array([verdict.seen for verdict in judge(context, observer, targets, explain=False)])


def test_the_example_in_the_face_s_docstring_is_true():
    assert doctest.testmod(visibility) == (0, 9)


def test_points_and_views_are_exact(survey):
    observer = survey.board.unit("red0")
    points = places(150)
    target = survey.stand_in
    expected = looks(survey.context, observer, target, points)
    fields = {name: value for name, value in target.fields().items() if name not in ("id", "at")}
    first = [
        deadground.look(survey.board, "red0", tuple(at), target_type=fields).seen
        for at in points[:20].tolist()
    ]
    assert first == expected[:20].tolist()
    assert sees(survey.context, observer, target, points).tolist() == expected.tolist()
    view = View(survey.context, [observer], target, draft=False)
    assert view.contains(*points.T).tolist() == expected.tolist()
    assert np.mean(shapely.contains_xy(view.seen, *points.T) != expected) <= 0.02


def test_a_heat_map_counts_the_enemies_that_look_finds(survey):
    heat = enemy_heat(survey, "blue")
    some = np.random.default_rng(0).choice(len(heat.samples), 300, replace=False)
    enemies = survey.board.enemies_of("blue")
    counts = sum(
        looks(survey.context, one, survey.stand_in, heat.samples.points[some]) * 1 for one in enemies
    )
    assert np.mean(heat.values[some] != counts) <= 0.03


def test_a_route_is_exposed_just_where_look_finds_it(survey):
    walker = survey.board.unit("blue0").replace(route=((150, 20), (250, 280), (330, 100)), movement="slow")
    way = judged(Forecast(survey.context), walker)
    path = shapely.LineString(way.points)
    stretches = way.stretches
    along = np.linspace(0.1, path.length - 0.1, 250)
    points = shapely.get_coordinates(shapely.line_interpolate_point(path, along))
    ends = np.array([stretch.end for stretch in stretches])
    by_bases = "ends" in survey.context.parts
    is_clear = np.abs(along[:, None] - ends).min(axis=1) > (0.15 if by_bases else 0.01)
    for enemy in survey.board.enemies_of("blue"):
        drawn = np.array([enemy.id in stretches[number].watchers for number in ends.searchsorted(along)])
        seen = looks(survey.context, enemy, walker, points)
        assert not np.any(seen & ~drawn & is_clear)
        # A shadow that hides a base for less than its own width may be drawn as exposed.
        assert np.sum(drawn & ~seen & is_clear) <= by_bases


def test_a_search_finds_a_line_wherever_look_does_and_none_is_longer_than_the_lane(survey):
    context = survey.context.any_facing
    west, east = (survey.anywhere_in([survey.board.find(name)]) for name in ("west", "east"))
    targets = places(40, east.area.bounds)
    lengths = [0.0]
    for start in places(8, west.area.bounds):
        seen = looks(context, survey.stand_in_at(start), survey.stand_in, targets)
        ends = np.vstack([start, targets[seen]])
        ends = context.grid.centred(ends) if context.grid else ends
        lengths += np.hypot(*(ends[1:] - ends[0]).T).tolist()
    lane = longest_line(survey.context, west, east)
    found = find_line(survey.context, west, east)
    assert bool(lane) == bool(found)
    assert max(lengths) <= (lane.length * 1.005 if lane else 0)
    for start, end in filter(None, (lane, found)):
        assert looks(context, survey.stand_in_at(start), survey.stand_in, [end]).all()


def test_fairness_counts_the_ground_that_look_finds(survey):
    samples, counted = fairness(survey, with_lanes=False).measure("table").ground["blue"]
    some = np.random.default_rng(0).choice(len(samples), 60, replace=False)
    seen = np.zeros(len(some), bool)
    for post in survey.posts(survey.ground_of(survey.zones_of("blue")), 96):
        if not seen.all():
            left = samples.points[some[~seen]]
            seen[~seen] = looks(survey.context.any_facing, survey.stand_in_at(post), survey.stand_in, left)
    # What is counted beyond the posts' sight must be seen from somewhere else in the zone.
    zone = survey.anywhere_in(survey.zones_of("blue"))
    for place in np.flatnonzero(counted[some] & ~seen):
        target = survey.stand_in_at(samples.points[some[place]])
        seen[place] = bool(find_line(survey.context, zone, visibility.Party(target)))
    assert np.sum(counted[some] != seen) <= (2 if "ends" in survey.context.parts else 0)


def test_a_threat_holds_what_the_unit_sees_without_moving(survey):
    tank = survey.board.unit("red0").replace(move=30)
    points = places(300)
    seen = looks(survey.context, tank, ground_point(), points)
    threat = threat_of(survey.context, [tank], ground_point(), ResultCache())
    assert np.mean(seen & ~shapely.contains_xy(threat.shoots, *points.T)) <= 0.01


@pytest.mark.parametrize("name", ["two-gaps", "middle-of-a-zone", "two-summits"])
def test_a_line_that_look_finds_between_two_zones_fails_a_requirement(name):
    board = deadground.load(Path(__file__).with_name("faults") / f"{name}.dgmap")
    assert deadground.look(board, *(one.id for one in board.units)).seen
    assert [outcome.holds for outcome in check_requirements(Survey(board))] == [False]


def test_a_glimpse_through_a_chink_is_not_lost():
    walls = [
        line("a", "wall", [1000, -10], [1000, 500], height=20),
        line("b", "wall", [1000, 500.2], [1000, 1010], height=20),
    ]
    walker = unit("w", "blue", 500, 10, route=[[500, 990]])
    survey = survey_of(terrain=walls, units=[walker, unit("e", "red", 1500, 500)])
    stretches = judged(Forecast(survey.context), survey.board.unit("w")).stretches
    # The chink is halfway, so it shows twice its width of the route.
    assert [(one.start, one.end) for one in stretches if one.watchers] == [
        pytest.approx((490, 490.4), abs=0.001)
    ]


def test_a_heat_map_of_miniatures_uses_any_part_of_a_base():
    survey = Survey(deadground.load(Path(__file__).parents[2] / "maps" / "foundry-quarter.dgmap"))
    stalker = survey.board.unit("stalkers-m3")
    assert looks(survey.context, stalker, survey.stand_in, [(19.353, 3.3)]).all()
    [side] = set(survey.board.side_ids) - {stalker.side}
    heat = enemy_heat(survey, side)
    assert heat.values[heat.nearest((19.353, 3.3))] > 0
