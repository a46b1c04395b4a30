import pytest

from deadground import MapError, at_turn
from deadground.analysis.movement.plans import planned
from deadground.analysis.movement.trails import trails_on
from deadground.model.edits.transforms import rescaled
from deadground.model.turns.paths import route_from
from deadground.model.turns.recording import recorded
from deadground.model.turns.schedule import with_turn_after, without_turn
from deadground.model.turns.timeline import Timeline
from tests.boards import box, make_board

WALKER = {"id": "a", "at": [0, 0], "move": 100, "route": [[150, 0], [150, 120]]}


def places(game, name):
    return [at_turn(game, turn).unit(name).at for turn in range(1, len(game.turns) + 1)]


def test_a_route_becomes_one_move_a_turn_and_the_trail_follows_it_round_the_corner():
    game = planned(make_board(units=[WALKER]), 0, ["a"])
    assert places(game, "a") == [(100, 0), (150, 50), (150, 120)]
    second = at_turn(game, 2)
    assert (second.unit("a").facing, second.unit("a").route) == (180, ((150, 120),))
    [trail] = trails_on(game, 2, second)
    assert (trail.path, trail.length, trail.is_too_far) == (((100, 0), (150, 0), (150, 50)), 100, False)


def test_a_group_keeps_its_formation_at_the_pace_of_its_slowest():
    slow = {"id": "b", "group": "g", "at": [0, 20], "move": 90}
    game = planned(make_board(units=[WALKER | {"group": "g"}, slow]), 0, ["b"])
    assert places(game, "a") == [(90, 0), (150, 30), (150, 120)]
    assert places(game, "b") == [(90, 20), (150, 50), (150, 140)]


def test_a_route_there_and_back_is_followed_there_and_back():
    game = planned(make_board(units=[WALKER | {"route": [[130, 0], [0, 0]]}]), 0, ["a"])
    assert places(game, "a") == [(100, 0), (60, 0), (0, 0)]
    assert at_turn(game, 2).unit("a").route == ((0, 0),)
    assert [trails_on(game, n, at_turn(game, n))[0].length for n in (1, 2, 3)] == [100, 100, 60]


def test_a_plan_replaces_later_moves_and_keeps_what_else_those_turns_say():
    turns = [
        {},
        {"moves": {"a": {"at": [9, 9], "status": ["fired"]}}},
        {},
        {},
        {"moves": {"a": {"at": [7, 7]}}},
    ]
    game = planned(make_board(units=[WALKER], turns=turns), 1, ["a"])
    assert places(game, "a") == [(0, 0), (100, 0), (150, 50), (150, 120), (150, 120)]
    assert at_turn(game, 2).unit("a").fired


@pytest.mark.parametrize(
    ("move", "cause"), [(0, "a move of 0"), (0.5, "past turn 500"), (1e-320, "past turn 500")]
)
def test_a_route_that_would_never_end_is_refused(move, cause):
    with pytest.raises(MapError, match=cause):
        planned(make_board(units=[WALKER | {"move": move}]), 0, ["a"])


@pytest.mark.parametrize(
    ("at", "left"),
    [
        ((80, 5), [(150, 0), (150, 120)]),
        ((155, 40), [(150, 120)]),
        ((200, 10), [(150, 120)]),
        ((150, 130), []),
    ],
)
def test_a_route_is_used_up_with_no_leg_doubling_back(at, left):
    assert list(route_from(make_board(units=[WALKER]).unit("a"), at)) == left


def test_inserting_and_removing_a_turn_renumber_arrivals_requirements_and_figures():
    game = make_board(
        units=[WALKER, {"id": "b", "at": [9, 9], "arrives": 2}],
        turns=[{"name": "One"}, {"name": "Two"}],
        must=[{"observer": "a", "target": "b", "seen": True, "turn": 2}],
        figures=[{"name": "f", "turn": 1}],
    )
    longer = with_turn_after(game, 1)
    assert [turn.name for turn in longer.turns] == ["One", "", "Two"]
    assert (longer.unit("b").arrives, longer.must[0].turn, longer.figures[0].turn) == (3, 3, 1)
    assert without_turn(longer, 2) == game
    assert without_turn(game, 2).must[0].turn == 1


def test_removing_a_turn_leaves_no_later_entry_dangling_and_no_id_used_twice():
    smoke = {"id": "s", "kind": "smoke", "points": box(0, 0, 9, 9)}
    turns = [{"add": {"terrain": [smoke]}, "remove": ["a"]}, {"remove": ["s"], "add": {"units": [WALKER]}}]
    [left] = without_turn(make_board(units=[WALKER], turns=turns), 1).checked().turns
    assert (left.remove, [thing.id for thing in left.added]) == (("a",), ["a"])


def paths(game, turn=1):
    return {move.now.id: move.path for move in Timeline.of(game).moves(turn)}


def test_following_a_route_records_the_corners_of_leader_and_followers():
    game = planned(
        make_board(units=[WALKER | {"group": "g"}, {"id": "b", "group": "g", "at": [0, 20], "move": 100}]),
        0,
        ["a"],
    )
    assert [turn.moves["a"].get("via") for turn in game.turns] == [None, ((150, 0),), None]
    assert paths(game, 2)["b"] == ((100, 20), (150, 20), (150, 70))


def detour(**move):
    return make_board(units=[{"id": "a", "at": [0, 0]}], turns=[{"moves": {"a": move}}, {}])


def test_via_is_the_way_on_its_own_turn_even_there_and_back():
    game = detour(via=[[0, 90]])
    assert (paths(game), paths(game, 2)) == ({"a": ((0, 0), (0, 90), (0, 0))}, {})
    assert [at_turn(game, turn).unit("a").movement for turn in (1, 2)] == ["slow", "still"]
    assert paths(rescaled(game, 2))["a"][1] == (0, 180)
    with pytest.raises(MapError, match=r'"a": via\[0\]'):
        detour(via=[0, 90])


@pytest.mark.parametrize(
    ("at", "via"), [((80, 93), [(0, 90)]), ((0, 50), []), ((300, 300), []), ((0, 0), None)]
)
def test_a_unit_that_is_moved_again_keeps_the_corners_that_are_still_on_its_way(at, via):
    game = detour(at=[100, 90], via=[[0, 90]])
    before = at_turn(game, 1)
    moved = recorded(game, 1, before, before.replacing([before.unit("a").replace(at=at)]))
    assert paths(moved) == ({} if via is None else {"a": ((0, 0), *via, at)})
