import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import deadground
from deadground import at_turn
from deadground.editor.features.turns import controller
from tests.boards import box
from tests.editor.driver import CTRL, LEFT, enter_file, named, pick, push, type_into
from tests.games import POST, game

WALKER = {"id": "a", "name": "A", "side": "blue", "at": [500, 500], "move": 300}


def near(*at):
    return pytest.approx(at, abs=6)


def places(editor, name):
    whole = editor.document.game
    found = (at_turn(whole, turn).find(name) for turn in range(len(whole.turns) + 1))
    return [unit and unit.at for unit in found]


def test_a_move_is_recorded_in_its_turn_carries_forward_and_is_undone_on_that_turn(editor):
    editor.open(units=[WALKER])
    push(editor.bench, "Add a turn")
    editor.keys("Ctrl+.", ",")
    editor.drag((500, 500), (700, 500), modifiers=CTRL)
    assert places(editor, "a") == [(500, 500), near(700, 500), near(700, 500)]
    assert list(editor.document.game.turns[0].moves["a"]) == ["at"]
    editor.keys(".", "Ctrl+Z")
    assert (editor.document.turn, places(editor, "a")) == (1, [(500, 500)] * 3)


def test_a_ghost_marks_where_a_unit_was_until_the_move_is_taken_back(editor):
    editor.open(units=[WALKER], turns=[{}]).view.set(layers=frozenset({"routes"}))
    editor.keys(".")
    editor.drag((500, 500), (1200, 500), modifiers=CTRL)
    ghost = editor.colour_at((500, 505))
    editor.menu("Turns", "Take back this turn's move")
    assert editor.document.game.turns[0].moves == {}
    editor.keys("Del")
    editor.settle()
    assert ghost != editor.colour_at((500, 505))


def test_the_ground_is_the_same_on_every_turn_and_smoke_and_weather_are_not(editor):
    editor.open(turns=[{}, {}], rules="signature").keys(".")
    for tool, corner in (("Woods", 200), ("Smoke", 1000)):
        editor.keys(next(one.key for one in editor.bench.toolbox.tools if one.name == tool))
        editor.click(*box(corner, corner, corner + 300, corner + 300))
        editor.keys("Return")
    pick(editor.panel("Weather"), "Weather", "Fog")
    boards = [at_turn(editor.document.game, turn) for turn in range(3)]
    assert [[piece.kind for piece in board.terrain] for board in boards] == [
        ["woods"],
        *[["woods", "smoke"]] * 2,
    ]
    assert [board.conditions.weather for board in boards] == ["clear", "fog", "fog"]


def test_renaming_and_deleting_leave_no_dangling_entry(editor):
    editor.open(game()).keys(".")
    editor.click((900, 1300))
    editor.view.commit("Rename", editor.board.renaming("scout", "spy"), ["spy"])
    assert [turn.ids for turn in editor.document.game.turns] == [{"spy"}, {"spy", "post"}, set()]
    editor.keys("Del")
    assert places(editor, "spy") == [(1000, 600), None, None, None]
    assert [turn.ids for turn in editor.document.game.turns] == [{"spy"}, {"post"}, set()]
    editor.keys(",")
    editor.click((1000, 600))
    editor.keys("Del")
    assert [turn.ids for turn in editor.document.game.turns] == [set(), {"post"}, set()]


def test_turns_are_scrubbed_named_inserted_removed_and_saved(editor, tmp_path):
    editor.open(game())
    scrubber = named(editor.bench, "Turn")
    QTest.mouseClick(scrubber, LEFT, pos=scrubber.cell(1).center().toPoint())
    assert editor.settle() and editor.board.unit("scout").at == (900, 1300)
    type_into(editor.bench, "Name of this turn", "Contact")
    editor.menu("Turns", "Insert a turn after this one")
    assert (editor.document.turn, named(editor.bench, "Time of this turn").text()) == (2, "12:20")
    editor.keys(".")
    editor.menu("Turns", "Remove this turn")
    with editor.answering(enter_file(tmp_path / "game.dgmap")):
        editor.keys("Ctrl+S")
    assert [turn.name for turn in deadground.load(tmp_path / "game.dgmap").turns] == ["Contact", "", ""]
    assert places(editor, "scout") == [(1000, 600), *[(900, 1300)] * 3]


def test_playing_goes_through_every_turn_and_stops(editor):
    shown = []
    editor.open(game()).document.committed_changed.connect(lambda: shown.append(editor.document.turn))
    editor.bench.findChild(controller.Turns).timer.setInterval(1)
    push(editor.bench, "Play the turns")
    editor.qtbot.waitUntil(lambda: not editor.bench.commands["Play the turns"].isChecked())
    assert shown == [1, 2, 3]


def test_a_route_has_ticks_is_used_up_by_a_drag_and_becomes_turns(editor):
    editor.open(units=[WALKER | {"route": [[900, 500], [900, 1000]]}]).click((500, 500))
    [way] = editor.settle().routes.values()
    assert [(halt.at, turn) for turn, halt in enumerate(way.halts, way.first_turn)] == [
        ((800, 500), 1),
        ((900, 700), 2),
        ((900, 1000), 3),
    ]
    editor.drag((500, 500), (900, 800), modifiers=CTRL)
    assert editor.board.unit("a").route == ((900, 1000),)
    editor.keys("Ctrl+Z")
    push(editor.bench, "Turn routes into moves")
    assert places(editor, "a") == [(500, 500), (800, 500), (900, 700), (900, 1000)]


def test_a_route_s_exposure_is_listed_by_turn_in_the_map_s_unit(editor):
    walker = {"id": "a", "side": "red", "at": [1000, 500], "move": 250, "route": [[1000, 1400]]}
    editor.open(game().replace(length_unit="inches", turns=()).checked(units=[POST, walker])).click(
        (1000, 500)
    )
    tree = editor.panel("Contacts").tree
    editor.settle()
    route = tree.topLevelItem(0)
    assert route.text(0) == 'Route: 8" of 18" exposed, 4 turns'
    assert [route.child(row).text(0) for row in range(route.childCount())] == ['Turns 3 and 4: 8", by Post']


def test_a_reserve_can_be_held_back_and_found_again_before_there_are_turns(editor):
    def set_to(turn):
        return lambda dialog: (named(dialog, "A arrives").setValue(turn), push(dialog, "OK"))

    editor.open(units=[WALKER])
    with editor.answering(set_to(2)):
        editor.menu("Turns", "Reserves")
    assert (editor.board.units, named(editor.bench, "Reserves").text()) == ((), "1 to come")
    with editor.answering(set_to(1)):
        push(editor.bench, "Reserves")
    editor.keys("Ctrl+.")
    assert places(editor, "a") == [None, (500, 500)]


def test_a_click_in_the_chart_goes_to_that_turn_and_line(editor):
    panel = editor.open(game()).panel("First contact")
    editor.settle()
    assert "Red: first seen on turn 1." in panel.note.text()
    cell = panel.table.visualRect(panel.model.index(1, 1))
    QTest.mouseClick(panel.table.viewport(), LEFT, pos=cell.center())
    assert (editor.document.turn, editor.view.options.ruler) == (1, ("post", "scout"))
    QTest.mouseClick(panel.table.verticalHeader().viewport(), LEFT, pos=QPoint(20, cell.center().y()))
    assert [row.name for _, row in panel.model.rows] == ["Post", "Scout", "Post"]


def test_a_contact_report_is_copied_and_saved_with_its_picture(editor, tmp_path):
    panel = editor.open(game()).panel("Report")
    editor.keys(".")
    pick(panel, "Report for", "For Blue")
    editor.settle()
    push(panel, "Copy")
    words = 'Post sees Infantry #1, 500 m (10") to the south-east, in J14, moving (new).'
    assert QApplication.clipboard().text().startswith(f"Turn 1, 12:10: {words}\n")
    with editor.answering(enter_file(tmp_path / "turn.svg")):
        push(panel, "Save with its picture…")
    editor.settle()
    assert words in (tmp_path / "turn.svg").read_text(encoding="utf-8")


def test_a_battle_report_warns_of_the_labels_that_it_leaves_out(editor, tmp_path):
    crowd = [{"id": f"u{n}", "name": f"Platoon number {n}", "at": [500 + n, 500]} for n in range(60)]
    editor.open(units=crowd, turns=[{}])
    with editor.answering(enter_file(tmp_path / "battle.pdf")):
        editor.menu("Turns", "Save as", "A page for each turn")
    editor.qtbot.waitUntil(lambda: editor.message.startswith("Wrote"), timeout=60_000)
    assert editor.message.startswith("Wrote battle.pdf. No room for ")
