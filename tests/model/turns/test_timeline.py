import json
import random

import pytest

import deadground
from deadground import MapError, at_turn
from deadground.analysis.checks.scenario import check
from deadground.analysis.knowledge.chart import contact_chart
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import report_text
from deadground.analysis.sampling.survey import Survey
from deadground.formats.native import dgmap
from deadground.model.edits.transforms import rescaled
from tests.boards import box, make_board, map_fields
from tests.formats.test_bad_maps import ODD_VALUES, slots

A = {"id": "a", "side": "blue", "at": [100, 100], "status": ["fired", "dug-in"], "movement": "fast"}
B = {"id": "b", "side": "red", "at": [500, 100]}
SMOKE = {"id": "s", "kind": "smoke", "points": box(0, 0, 50, 50)}


def on_each_turn(game):
    return [at_turn(game, turn) for turn in range(len(game.turns) + 1)]


def test_changes_carry_forward_while_firing_and_moving_do_not():
    turns = [{"moves": {"b": {"at": [600, 100], "facing": 90, "status": ["fired"]}}}, {}]
    start, first, second = on_each_turn(make_board(units=[A, B], turns=turns))
    assert (start.unit("a").status, start.unit("a").movement) == (("fired", "dug-in"), "fast")
    assert (first.unit("a").status, first.unit("a").movement) == (("dug-in",), "still")
    assert (first.unit("b").fired, first.unit("b").movement) == (True, "slow")
    b = second.unit("b")
    assert (b.at, b.facing, b.fired, b.movement, second.turns) == ((600, 100), 90, False, "still", ())


def test_a_turn_may_say_how_fast_a_unit_moved():
    game = make_board(units=[B], turns=[{"moves": {"b": {"at": [0, 0], "movement": "Fast"}}}])
    assert at_turn(game, 1).unit("b").movement == "fast"


def test_the_clock_passes_midnight_keeps_fractions_and_can_be_set():
    turns = [{}, {}, {"conditions": {"time": "05:00", "weather": "mist"}}, {}, {}]
    boards = on_each_turn(make_board(conditions={"time": "23:55"}, turn_minutes=2.5, turns=turns))
    assert [one.conditions.time for one in boards] == ["23:55", "23:57", "00:00", "05:00", "05:02", "05:05"]
    assert [one.conditions.weather for one in boards] == ["clear"] * 3 + ["mist"] * 3


def test_smoke_drifts_from_the_turn_after_it_appears_and_a_flare_burns_where_it_is():
    flare = {"id": "f", "kind": "light", "lasts": 2, "points": box(0, 0, 50, 50)}
    turns = [{"add": {"terrain": [SMOKE | {"lasts": 3}]}}, {}, {}, {}]
    boards = on_each_turn(make_board(conditions={"wind": 90, "wind_speed": 4}, terrain=[flare], turns=turns))
    lefts = [{piece.id: round(piece.bounds[0]) for piece in board.terrain} for board in boards]
    assert lefts == [{"f": 0}, {"f": 0, "s": 0}, {"s": 40}, {"s": 80}, {}]


def test_a_reserve_is_off_the_table_for_every_question_until_it_arrives():
    game = make_board(units=[A, B | {"arrives": 2}], turns=[{}, {}])
    assert [len(board.units) for board in on_each_turn(game)] == [1, 1, 2]
    with pytest.raises(MapError, match='no unit "b" is on the table on this turn'):
        deadground.look(game, "a", "b")
    assert deadground.look(at_turn(game, 2), "a", "b").distance == 400


@pytest.mark.parametrize("turn", [-1, 2, 0.5, True, "1", None])
def test_a_turn_that_does_not_exist_is_refused(turn):
    with pytest.raises(MapError, match="turn"):
        at_turn(make_board(turns=[{}]), turn)


@pytest.mark.parametrize(
    ("turns", "cause"),
    [
        ([{}] * 501, "the limit is 500"),
        ([{"moves": {"a": {"facing": "north"}}}], 'turns[0].moves: "a": facing: expected a number'),
        ([{"moves": {"a": {"id": "c"}}}], "id: cannot change"),
        ([{"moves": {"a": {"points": box(0, 0, 1, 1)}}}], "not an outline"),
        ([{"add": {"units": [A]}}], 'duplicate id "a"'),
        ([{"conditions": {"weather": "soup"}}], "weather"),
    ],
)
def test_a_bad_turn_is_named(turns, cause):
    with pytest.raises(MapError) as refusal:
        make_board(units=[A], turns=turns)
    assert cause in str(refusal.value)


def test_a_missing_unit_and_a_long_move_are_findings_and_a_requirement_may_name_its_turn():
    turns = [{"moves": {"ghost": {"at": [1, 1]}, "b": {"at": [500, 400]}}}, {"remove": ["b"]}]
    requirements = [{"observer": "a", "target": "b", "seen": True, "turn": turn} for turn in (1, 2)]
    game = make_board(
        units=[A | {"facing": 90}, B | {"move": 200}], turns=turns, must=requirements, length_unit="inches"
    )
    found = {finding.code: finding.message for finding in check(Survey(game)).findings}
    assert '"ghost"' in found["missing-unit"]
    assert found["moved-too-far"] == 'b: 6" on turn 1, with a move of 4".'
    assert "on turn 2" in found["must-failed"]
    assert "on turn 1" not in found["must-failed"]


RICH = map_fields(
    rules="signature",
    conditions={"wind": 90, "wind_speed": 4},
    terrain=[SMOKE],
    units=[A | {"route": [[300, 300]]}, B | {"arrives": 1, "group": "g"}],
    contact_markers=[{"kind": "sound", "at": [5, 5], "bearing": 30, "text": "Foot"}],
    turn_minutes=5,
    turns=[
        {
            "name": "One",
            "moves": {
                "a": {"at": [200, 200], "base": {"shape": "round", "width": 8}},
                "s": {"points": box(0, 0, 9, 9)},
            },
        },
        {"remove": ["a"], "add": {"terrain": [{"kind": "light", "lasts": 1, "points": box(0, 0, 9, 9)}]}},
        {
            "add": {"units": [A]},
            "conditions": {"weather": "fog"},
            "moves": {"b": {"weapon": {"kind": "hmg"}}},
        },
    ],
)


def test_changing_the_scale_scales_every_turn():
    game = rescaled(make_board(**RICH), 2)
    first = at_turn(dgmap.from_text(dgmap.to_text(game)), 1)
    assert (first.unit("a").at, first.unit("a").base.width) == ((400, 400), 16)
    assert (first.find("s").bounds, first.contact_markers[0].at) == ((0, 0, 18, 18), (10, 10))


def test_changing_the_scale_scales_each_length_that_a_turn_changes_but_no_height():
    road = {"id": "r", "kind": "road", "points": [[0, 0], [100, 0]]}
    unit = {"radius": 3, "move": 40, "route": [[7, 8]], "elevation": 2, "points": 50}
    turns = [{"moves": {"r": {"width": 9}, "s": {"height": 4}, "b": unit}}]
    first = at_turn(rescaled(make_board(terrain=[road, SMOKE], units=[B], turns=turns), 2), 1)
    b = first.unit("b")
    assert (first.find("r").width, first.find("s").height) == (18, 4)
    assert (b.radius, b.move, b.route, b.elevation, b.points) == (6, 80, ((14, 16),), 2, 50)


def test_after_a_change_of_scale_smoke_drifts_as_far_across_the_table():
    turns = [{"conditions": {"wind_speed": 5}}, {}]
    game = make_board(terrain=[SMOKE], conditions={"wind": 90, "wind_speed": 3}, turns=turns)
    lefts = [board.find("s").bounds[0] for board in on_each_turn(rescaled(game, 2))]
    assert lefts == pytest.approx([0, 2 * 30, 2 * (30 + 50)])


def test_a_damaged_game_is_refused_or_else_plays_reports_and_saves_faithfully():
    dice = random.Random(1)
    opened = 0
    for _ in range(600):
        fields = json.loads(json.dumps(RICH))
        ours = [*slots(fields["turns"]), *slots(fields["contact_markers"]), (fields, "turn_minutes")]
        for holder, key in dice.sample(ours, dice.randint(1, 2)):
            if isinstance(holder, dict) and dice.random() < 0.4:
                holder[dice.choice([key for _, key in slots(RICH) if isinstance(key, str)])] = holder.pop(
                    key, 1
                )
            else:
                holder[key] = dice.choice([*ODD_VALUES, "a", "b", "s", "g"])
        try:
            game = dgmap.from_text(json.dumps(fields))
        except MapError:
            continue
        opened += 1
        for board in (game, *on_each_turn(game)):
            assert dgmap.from_text(dgmap.to_text(board)) == board
        log = ContactLog(game)
        assert report_text(log, None, len(game.turns)).startswith("Turn")
        assert contact_chart(log)
    assert opened > 60
