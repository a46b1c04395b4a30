"""Planning with a whole platoon selected, as a click selects it."""

import pytest
from PySide6.QtTest import QTest

from deadground import at_turn
from deadground.analysis.movement.trails import trails_on
from tests.editor.driver import CTRL, LEFT, named, pick, push

WALL = {"kind": "wall", "points": [[1200, 1120], [1200, 1500]]}


def platoon(group, side, x, facing, ys, **fields):
    model = {"type": "afv", "group": group, "side": side, "facing": facing, "move": 300} | fields
    return [model | {"id": f"{group}{number}", "at": [x, y]} for number, y in enumerate(ys, 1)]


@pytest.fixture
def battle(editor):
    """The wall hides the last of Baker from all of Able."""
    return editor.open(
        terrain=[WALL],
        groups=[{"id": "a", "name": "Able"}, {"id": "b", "name": "Baker"}],
        units=[
            *platoon("a", "blue", 500, 90, (800, 1000)),
            *platoon("b", "red", 1300, 270, (650, 1000, 1300), noise=20),
        ],
    )


def listed(editor):
    tree = named(editor.panel("Contacts"), "Contacts list")
    editor.settle()
    return {
        top.text(0): [[top.child(row).text(column) for column in range(3)] for row in range(top.childCount())]
        for top in map(tree.topLevelItem, range(tree.topLevelItemCount()))
    }


def test_a_platoon_s_contacts_are_counted_by_platoon_and_a_row_opens_the_nearest_pair(battle):
    battle.click((500, 800))
    assert listed(battle) == {
        "Able can see 1": [["Baker", "2 of 3", "800 m"]],
        "Able can be seen by 1": [["Baker", "2 of 2", "800 m"]],
    }
    tree = named(battle.bench, "Contacts list")
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(tree.topLevelItem(0).child(0)).center())
    assert battle.view.options.ruler == ("a2", "b2")


def test_one_model_s_contacts_are_listed_squad_by_squad(battle):
    battle.click((500, 800))
    battle.click((500, 1000))
    outward, _ = listed(battle).values()
    assert [row[:2] for row in outward] == [["Baker", "2 of 3"]]


def test_a_side_gets_the_models_that_it_sees_but_not_their_group_and_the_sound_of_the_rest_once(battle):
    pick(battle.bench, "View as", "Blue")
    battle.click((500, 800))
    outward, _, sounds = listed(battle).values()
    assert sorted(row[0] for row in outward) == ["Tank #1", "Tank #2"]
    assert [row[0] for row in sounds] == ["A vehicle, at about 120°"]


def test_a_route_started_on_any_model_is_the_platoon_s_and_is_offered_as_moves_on_any_turn(battle):
    battle.keys("Ctrl+.", "T")
    battle.click((500, 1000), (500, 300), modifiers=CTRL)
    battle.keys("Return")
    assert battle.view.selected_group == "a"
    assert [unit.route for unit in battle.board.members["a"]] == [((500, 300),), ()]
    [exposure] = listed(battle)["Route: 500 m of 500 m exposed, 2 turns"]
    assert exposure[0] == "Turns 2 and 3: 500 m, by Baker"
    button = named(battle.bench, "Turn routes into moves")
    push(battle.bench, "Turn routes into moves")
    battle.settle()
    assert not button.isVisible()
    places = [at_turn(battle.document.game, turn).unit("a2").at for turn in (1, 2, 3, 4)]
    assert [(round(x), round(y)) for x, y in places] == [(500, 1000), (611, 721), (673, 428), (700, 300)]


def test_adding_a_turn_puts_the_placing_tool_down(battle):
    battle.keys("Q", "Ctrl+.")
    battle.click((900, 300))
    assert len(battle.board.units) == 5


def draw_route(editor, start, *path):
    editor.keys("V")
    editor.click(start)
    editor.keys("T")
    editor.click(*path, modifiers=CTRL)
    editor.keys("Return")
    editor.settle()


def test_the_strip_s_button_moves_every_platoon_with_a_route_and_not_only_the_last_drawn(battle):
    draw_route(battle, (500, 800), (800, 800))
    draw_route(battle, (1300, 650), (1000, 1000))
    push(battle.bench, "Turn routes into moves")
    first = at_turn(battle.document.game, 1)
    assert (first.unit("a1").at, first.unit("b2").at) == ((800, 800), (1000, 1000))


def test_the_menu_moves_only_the_selection_and_the_button_then_leaves_its_later_start_alone(battle):
    draw_route(battle, (500, 800), (800, 800))
    draw_route(battle, (1300, 650), (1000, 1000))
    battle.keys("Ctrl+.")
    battle.menu("Turns", "Turn routes into moves")
    assert at_turn(battle.document.game, 2).unit("a1").at == (500, 800)
    battle.keys(",")
    battle.click((500, 800))
    battle.settle()
    push(battle.bench, "Turn routes into moves")
    boards = [at_turn(battle.document.game, turn) for turn in (1, 2)]
    assert [(board.unit("a1").at[0], board.unit("b2").at[0]) for board in boards] == [
        (800, 1300),
        (800, 1000),
    ]


def test_a_platoon_in_line_is_still_in_line_round_a_corner_and_no_tank_outruns_its_move(editor):
    editor.open(units=platoon("a", "blue", 300, 90, (1000, 900, 1100)))
    draw_route(editor, (300, 1000), (750, 1000), (750, 300))
    push(editor.bench, "Turn routes into moves")
    game = editor.document.game
    boards = [at_turn(game, turn) for turn in range(len(game.turns) + 1)]
    assert [(unit.at, unit.facing) for unit in boards[-1].units] == [((x, 300), 0) for x in (750, 650, 850)]
    trails = [trail for turn, board in enumerate(boards) for trail in trails_on(game, turn, board)]
    assert trails
    assert not any(trail.is_too_far for trail in trails)


def test_a_platoon_does_not_wheel_off_the_table(editor):
    editor.open(units=platoon("a", "blue", 100, 90, (1000, 800)))
    draw_route(editor, (100, 1000), (100, 100))
    push(editor.bench, "Turn routes into moves")
    game = editor.document.game
    assert all(at_turn(game, turn).unit("a2").at[0] >= 0 for turn in range(len(game.turns) + 1))
