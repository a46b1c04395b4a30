"""Where and when `screen` lays smoke, confirmed by `look` on each turn."""

import pytest

import deadground
from deadground import MapError
from deadground.analysis.advice.screening import best_screen
from deadground.analysis.movement.forecast import Forecast, Outlook
from deadground.analysis.movement.ways import judged
from deadground.model.scenario.turn import Turn
from deadground.rules.context import RulesContext
from tests.analysis.scenarios import area, unit
from tests.boards import make_board

TANK = unit("t", "blue", 100, 900, type="afv", move=200, movement="slow", route=[[1900, 900]])
WEST = unit("w", "red", 400, 100)
EAST = unit("e", "red", 1600, 100)


def table(units, **fields):
    return make_board(size=[2000, 1000], rules="true-sight", units=units, **fields)


def exposed(game):
    """In steps of 20 m, each on the turn on which it is walked."""
    seen = 0
    game = game.replace(turns=(*game.turns, *[Turn()] * 9))
    for x in range(110, 1900, 20):
        board = deadground.at_turn(game, 1 + (x - 100) // int(game.unit("t").move))
        walker = board.unit("t").replace(at=(x, 900), movement="slow")
        seen += 20 * any(deadground.look(board, enemy.id, walker).seen for enemy in board.enemies_of("blue"))
    return seen


def test_two_rounds_blind_two_watchers_and_a_third_is_saved():
    screened = deadground.screen(table([TANK | {"move": 600}, WEST, EAST]), "t", rounds=3, width=100)
    [turn] = screened.turns
    assert [(piece.kind, round(piece.bounds[2] - piece.bounds[0])) for piece in turn.added] == [
        ("smoke", 100)
    ] * 2
    assert exposed(screened) == 0


def test_smoke_clears_during_a_long_route_on_a_map_with_no_turns():
    """A round lasts three turns, and the route takes nine."""
    game = table([TANK, WEST])
    screen = best_screen(Forecast.of(game), game.unit("t"), 1, 100)
    assert screen.after.exposed == pytest.approx(1200)
    screened = deadground.screen(game, "t", rounds=3, width=100)
    assert [number for number, turn in enumerate(screened.turns, 1) if turn.added] == [1, 4, 7]
    assert exposed(screened) == 0


def test_smoke_laid_at_the_start_of_a_map_with_no_turns_clears_too():
    game = table([TANK, WEST], terrain=[area("s", "smoke", 350, 50, 450, 150, lasts=3)])
    assert judged(Forecast.of(game), game.unit("t")).exposed == pytest.approx(1400)


def test_smoke_is_laid_on_the_turn_when_it_is_needed_and_allows_for_drift():
    walls = [
        area("a", "building", 0, 800, 850, 820, height=30),
        area("b", "building", 1260, 800, 2000, 820, height=30),
    ]
    wind = {"wind": 270, "wind_speed": 4}
    game = table([TANK, unit("e", "red", 1000, 100)], terrain=walls, conditions=wind, turns=[{}] * 9)
    screen = best_screen(Forecast(RulesContext(game), Outlook.of(game)), game.unit("t"), 1, 150)
    screened = deadground.screen(game, "t", rounds=1, width=150)
    assert [number for number, turn in enumerate(screened.turns, 1) if turn.added] == [4]
    assert screen.before.exposed == pytest.approx(exposed(game), abs=20)
    assert (screen.after.exposed, exposed(screened)) == (0, 0)
    assert screen.in_words(game) == f"1 round, on turn 4: never seen instead of {screen.before.exposed:.0f} m"


def test_smoke_that_a_watcher_would_see_over_is_laid_by_the_route_instead():
    game = table([TANK | {"route": [[190, 900]]}, WEST | {"elevation": 300}])
    screen = best_screen(Forecast(RulesContext(game)), game.unit("t"), 1, 150)
    assert (screen.before.exposed, screen.after.exposed) == (pytest.approx(90), 0)


def test_a_route_that_nobody_sees_gets_no_smoke():
    board = table([TANK])
    assert deadground.screen(board, "t") == board


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("w", {}, "w has no route"),
        ("t", {"rounds": 0}, "rounds: must be from 1 to 20"),
        ("t", {"rounds": 1.5}, "rounds: expected a whole number"),
        ("t", {"width": -3}, "width: must be more than 0"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(name, options, cause):
    with pytest.raises(MapError, match=cause):
        deadground.screen(table([TANK, WEST]), name, **options)


@pytest.mark.parametrize(("end_height", "seen"), [(0, True), (3, False)])
def test_between_bases_a_cloud_is_a_wall_only_if_all_of_it_is_tall_enough(end_height, seen):
    board = make_board(
        rules="skirmish",
        conditions={"wind": 0},
        terrain=[area("s", "smoke", 290, 170, 310, 230, height=4, end_height=end_height)],
        units=[unit("a", "blue", 100, 200, radius=20), unit("e", "red", 500, 200, radius=20)],
    )
    assert deadground.look(board, "a", "e").seen == seen


@pytest.mark.parametrize(("woods", "rounds"), [([], 3), ([area("w", "woods", 0, 400, 2000, 500)], 2)])
def test_where_smoke_only_hinders_enough_rounds_are_laid_together_on_one_line(woods, rounds):
    units = [unit("t", "blue", 450, 850, route=[[450, 950]]), unit("e", "red", 450, 50)]
    board = make_board(size=[2000, 1000], rules="hexes", grid_style="square", terrain=woods, units=units)
    assert deadground.screen(board, "t", rounds=rounds - 1, width=50) == board
    screened = deadground.at_turn(deadground.screen(board, "t", rounds=5, width=50), 1)
    assert len(screened.terrain) == len(woods) + rounds
    assert [deadground.look(screened, "e", (450, y)).seen for y in (850, 950)] == [False, False]
