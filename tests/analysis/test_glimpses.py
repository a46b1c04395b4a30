"""What is seen and heard while units move."""

import math
import random

import numpy as np
import pytest
import shapely

import deadground
from deadground.analysis.knowledge.chart import contact_chart
from deadground.analysis.knowledge.dice import attempts_on
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import side_turn
from deadground.analysis.knowledge.side_map import side_map
from deadground.formats.native import dgmap
from deadground.model.turns.schedule import with_rolls
from deadground.model.turns.timeline import Timeline
from deadground.rules.context import RulesContext
from deadground.rules.visibility import glimpses, judge
from tests.boards import box, make_board
from tests.rules.battlefields import RULE_SETS, battlefield

POST = {"id": "post", "name": "Post", "side": "blue", "at": [500, 500], "noise": 0}
RUNNER = {"id": "runner", "side": "red", "at": [100, 100], "noise": 0}


def slit(width):
    """A high wall along y = 300, with a gap from x = 503.3."""
    ends = [(-10, 503.3), (503.3 + width, 2010)]
    return [{"kind": "wall", "height": 50, "points": [[left, 300], [right, 300]]} for left, right in ends]


def played(moves, units=(POST, RUNNER), **fields):
    return make_board(**{"rules": "true-sight", "units": units, "turns": [{"moves": moves}, {}], **fields})


def glimpsed(game, turn=1):
    markers = side_map(game, "blue", turn).contact_markers
    return [(marker.first_at, marker.at) for marker in markers if marker.kind == "glimpse"]


def test_a_dash_through_a_watched_floodlight_is_reported_and_remembered():
    game = played(
        {"runner": {"at": [900, 100], "via": [[100, 200], [900, 200]]}},
        terrain=[{"kind": "light", "points": box(480, 180, 560, 220)}],
        rules="signature",
        conditions={"time": "01:00", "moon": "none"},
    )
    assert glimpsed(game) == [((480, 200), (560, 200))]
    [sentence] = side_turn(ContactLog(game), "blue", 1).sentences
    assert sentence.startswith("Glimpsed: Infantry #1, first ")
    later = side_map(game, "blue", 2)
    assert [(one.kind, one.at) for one in later.contact_markers] == [("last-seen", (560, 200))]
    assert [unit.id for unit in later.units] == ["post"]
    _, runner = contact_chart(ContactLog(game))
    assert (runner.cells, runner.passing) == ({1: ("seen", "post", "runner")}, {1})


NIGHT = {"rules": "signature", "conditions": {"time": "01:00", "moon": "none"}}
LAMP = {"id": "lamp", "side": "blue", "searchlight": {"range": 900, "half_width": 1}, "status": ["light-on"]}


def test_a_narrow_searchlight_catches_a_runner():
    units = [POST, RUNNER, LAMP | {"at": [503, 500]}]
    [(first, last)] = glimpsed(played({"runner": {"at": [1900, 100]}}, units, **NIGHT))
    aside = 400 * math.tan(math.radians(1))
    assert (first[0], last[0]) == pytest.approx((503 - aside, 503 + aside), abs=0.1)


def test_a_searchlight_on_the_move_shows_what_stands_still_to_one_who_stands_still():
    units = [POST, RUNNER, LAMP | {"at": [0, 800], "searchlight": {"range": 900, "half_width": 5}}]
    assert glimpsed(played({"lamp": {"at": [400, 800]}}, units, **NIGHT)) == [((100, 100), (100, 100))]


@pytest.mark.parametrize("rules", ["true-sight", "skirmish"])
def test_no_gap_is_too_narrow(rules):
    [(first, last)] = glimpsed(played({"runner": {"at": [900, 100]}}, terrain=slit(0.05), rules=rules))
    # Twice as far from the post as the gap. Bases of radius 5 see round it from either side.
    spare = 10 * (rules == "skirmish")
    assert (first[0], last[0]) == pytest.approx((506.6 - spare, 506.7 + spare), abs=0.11)


def test_a_moving_observer_glimpses_what_stands_still():
    game = played({"post": {"at": [1500, 500]}}, terrain=slit(0.05))
    assert glimpsed(game) == [((100, 100), (100, 100))]


def test_both_move_at_once():
    """The post runs twice as far, so the line is through the gap 403.3 / 600 of the way."""
    moves = {"post": {"at": [900, 500]}, "runner": {"at": [500, 100]}}
    game = played(moves, [POST | {"at": [100, 500]}, RUNNER], terrain=slit(0.15))
    assert glimpsed(game) == [((368.9, 100), (369, 100))]


def test_the_hidden_part_of_a_path_gives_nothing_away():
    def known(start, before, after):
        moves = {"runner": {"at": after, "via": [before, [400, 100], [600, 100]]}}
        return side_map(played(moves, [POST, RUNNER | {"at": start}], terrain=slit(7)), "blue", 1)

    dice = random.Random(1)
    twins = [
        known(*([dice.uniform(x, x + 300), dice.uniform(0, 290)] for x in (0, 0, 700))) for _ in range(8)
    ]
    assert twins[0].contact_markers and twins == twins[:1] * 8


def test_a_sound_that_passes_gives_its_first_and_last_rough_bearings():
    lorry = {"id": "runner", "side": "red", "type": "vehicle", "at": [0, 290], "noise": 6}
    units = [POST | {"at": [1000, 310]}, lorry]
    game = played({"runner": {"at": [2000, 290]}}, units, terrain=slit(0), rules="signature")
    assert side_turn(ContactLog(game), "blue", 1).sentences == [
        "Post hears a vehicle in passing, to the north-west and then the north-east."
    ]
    assert side_map(game, "blue", 2).contact_markers == ()


def on_the_way(move, time):
    """As the manual has it, for a unit that turns as it goes."""
    line = shapely.LineString(move.path)
    (x, y), (x2, y2) = (line.interpolate(each, normalized=True).coords[0] for each in (time, time + 1e-9))
    status = tuple(word for word in move.now.status if word != "fired")
    return move.now.replace(at=(x, y), facing=math.degrees(math.atan2(x2 - x, y - y2)), status=status)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_whatever_a_verdict_sees_on_the_way_is_glimpsed(rules):
    dice = random.Random(rules)
    fields = battlefield(rules, units=8) | {"rules": rules}

    def near(unit):
        return [value + dice.uniform(-0.25, 0.25) * fields["size"][0] for value in unit["at"]]

    moves = {unit["id"]: {"at": near(unit), "via": [near(unit)]} for unit in fields["units"]}
    game = dgmap.from_fields(fields | {"turns": [{"moves": moves}]})
    context = RulesContext(deadground.at_turn(game, 1))
    ways = Timeline.of(game).moves(1)
    for observer in ways[:2]:
        found = {one.last.target.id: one for one in glimpses(context, [observer], ways[2:]) if one.seen_by}
        times = np.linspace(0.001, 0.999, 60)
        verdicts = [
            judge(
                context,
                on_the_way(observer, time),
                [on_the_way(way, time) for way in ways[2:]],
                explain=False,
            )
            for time in times
        ]
        for way, own in zip(ways[2:], zip(*verdicts, strict=True), strict=True):
            shown = times[[bool(verdict.seen or verdict.revealed) for verdict in own]]
            if len(shown):
                line = shapely.LineString(way.path)
                ends = (shapely.Point(moment.target.at) for moment in found[way.now.id][:2])
                first, last = (line.project(end, normalized=True) for end in ends)
                assert first < shown[0] + 0.003
                assert last > shown[-1] - 0.003
            else:
                assert way.now.id not in found or _is_brief(found[way.now.id], way)


def _is_brief(glimpse, way):
    return (
        math.dist(glimpse.first.target.at, glimpse.last.target.at) < shapely.LineString(way.path).length / 59
    )


def test_an_enemy_that_only_passes_needs_its_spotting_roll():
    table = {"use": "table", "dice": "d6", "bands": ["100 in"], "needs": {"any": {"open": [4]}}}
    game = played({"runner": {"at": [900, 100]}}, terrain=slit(7), house_rules={"spotting": table})
    [attempt] = attempts_on(ContactLog(game), 1)[:1]
    assert (attempt.side, attempt.enemy, attempt.needs) == ("blue", "runner", 4)
    assert [len(glimpsed(with_rolls(game, 1, {("blue", "runner"): roll}))) for roll in (3, 4)] == [0, 1]


def test_on_a_board_of_cells_a_glimpse_is_of_whole_cells():
    """Only the middle of F2 is in line with the gap from the middle of F6."""
    walls = [piece | {"points": [[x + 40, 300] for x, _ in piece["points"]]} for piece in slit(14)]
    cells = {"grid_style": "square", "house_rules": {"measure": {"use": "cells"}}}
    game = played({"runner": {"at": [950, 150]}}, terrain=walls, **cells)
    assert glimpsed(game) == [((550, 150), (550, 150))]
