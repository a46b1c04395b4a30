"""All that Blue can reach is compared between two games that differ only in what Blue cannot know."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLabel, QLineEdit, QPlainTextEdit

import deadground
from deadground.editor.background.derived import Derived
from deadground.editor.features.figures.export_job import ExportJob, Output
from deadground.render.export.staging import stage
from tests.editor.driver import CTRL, LEFT, enter_file, is_at_rest, named, pick, push
from tests.games import POST, game
from tests.twins import twin


def open_player(editor, name="Blue"):
    editor.menu("Turns", "Open a player's window", f"For {name}")
    editor.activate()
    return settled(editor, editor.bench.players.windows[name.lower()])


def settled(editor, window):
    editor.qtbot.waitUntil(lambda: is_at_rest(window) and not window.canvas.is_moving, timeout=60_000)
    return window


def shown(editor, window):
    return settled(editor, window).caption.title, {unit.id: unit.at for unit in window.view.board.units}


def test_a_player_sees_a_move_only_once_it_is_released_and_follows_the_referee_back(editor):
    window = open_player(editor.open(game()))
    start = "Blue · Start, 12:00", {"post": (500, 1000)}
    editor.keys(".")
    assert shown(editor, window) == start
    push(editor.bench, "Release to the players")
    first = "Blue · Turn 1, 12:10", {"post": (500, 1000), "contact-1": (900, 1300)}
    assert shown(editor, window) == first
    editor.drag((900, 1300), (700, 1300), modifiers=CTRL)
    assert shown(editor, window) == first
    editor.keys("Ctrl+Return")
    assert shown(editor, window)[1]["contact-1"] == pytest.approx((700, 1300), abs=6)
    editor.keys(",")
    assert shown(editor, window) == start


def test_a_feature_s_answers_are_forgotten_for_another_viewer_or_map_without_its_asking(editor):
    editor.open(game())
    known, under_way = (Derived(editor.bench.panels["Contacts"]) for _ in range(2))
    for switch in (lambda: pick(editor.bench, "View as", "Blue"), lambda: editor.open(game())):
        known.put("key", "a secret")
        under_way.ask("key", lambda _: "a secret")
        switch()
        editor.settle()
        assert (known.latest, under_way.latest) == (None, None)


def test_nothing_in_a_player_s_window_edits_or_changes_side_and_it_closes_with_its_map(editor):
    window = open_player(editor.open(game()))
    editor.qtbot.waitUntil(lambda: window.activateWindow() or window.isActiveWindow())
    before = window.document.board
    canvas = window.canvas
    post = canvas.map_viewport.to_view((500, 1000)).toPoint()
    QTest.mousePress(canvas.viewport(), LEFT, pos=post)
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=post * 2)
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_Period, Qt.Key.Key_Left, Qt.Key.Key_3):
        QTest.keyClick(canvas, key)
    assert (window.document.board, before.viewer.side) == (before, "blue")
    assert (window.view.options.watched, window.actions(), editor.document.turn) == (("post",), [], 0)
    editor.open(game())
    assert (editor.bench.players.windows, editor.bench.players.released) == ({}, None)


def test_a_player_s_window_is_the_same_to_the_pixel(editor):
    def pictures(board):
        window = open_player(editor.open(board))
        editor.keys(".", ".", "Ctrl+Return", ".")
        assert [marker.text for marker in settled(editor, window).canvas.live.overlay.last_seen] == [
            "Soldier #1, turn 2"
        ]
        return window.grab().toImage(), window.document.game

    assert pictures(twin()) == pictures(twin(0)) == pictures(twin(1))


def words_in(widget):
    """Of all its visible labels, boxes and lists."""

    def cells(model, *parent):
        for row in range(model.rowCount(*parent)):
            for column in range(model.columnCount(*parent) if hasattr(model, "itemFromIndex") else 1):
                yield (
                    (index := model.index(row, column, *parent)).data(),
                    index.data(Qt.ItemDataRole.ToolTipRole),
                )

    readers = {
        QLabel: QLabel.text,
        QLineEdit: QLineEdit.text,
        QPlainTextEdit: QPlainTextEdit.toPlainText,
        QComboBox: lambda box: [box.itemText(row) for row in range(box.count())],
        QAbstractItemView: lambda view: list(cells(view.model())),
    }
    return [
        read(one) for kind, read in readers.items() for one in widget.findChildren(kind) if one.isVisible()
    ]


def test_the_referee_s_window_viewed_as_a_side_shows_and_writes_the_same(editor, tmp_path):
    def everything(board):
        editor.open(board).keys(".", ".")
        editor.panel("First contact")
        editor.settle()
        pick(editor.bench, "View as", "Blue")
        editor.click((500, 950))
        found = {}
        for path, ending in (
            (("Turns", "Save as", "This side's map"), "dgmap"),
            (("Turns", "Save as", "An animated picture"), "gif"),
        ):
            with editor.answering(enter_file(file := tmp_path / f"blue.{ending}")):
                editor.menu(*path)
            editor.settle()
            found[ending] = file.read_bytes()
            file.unlink()
        for title in editor.bench.panels:
            panel = editor.panel(title)
            editor.settle()
            found[title] = words_in(panel)
        editor.bench.reopen_panels()
        editor.keys("F6")
        # The panels resize the map, which is painted roughly until it rests.
        editor.qtbot.waitUntil(lambda: not editor.canvas.is_moving)
        editor.settle()
        found["strip"] = words_in(named(editor.bench, "Turn strip"))
        found["map"] = editor.canvas.viewport().grab().toImage()
        return found

    assert everything(twin()) == everything(twin(0))


def test_a_side_s_saved_map_shows_its_markers_when_it_is_opened(editor, tmp_path):
    editor.open(game()).keys(".", ".")
    pick(editor.bench, "View as", "Blue")
    live = editor.settle().last_seen
    with editor.answering(enter_file(tmp_path / "blue.dgmap")):
        editor.menu("Turns", "Save as", "This side's map")
    assert [one.at for one in live] == [(941.5, 1009.8)]
    assert editor.open(deadground.load(tmp_path / "blue.dgmap")).settle().last_seen == live


def test_a_side_s_own_figure_cannot_lift_the_fog(editor):
    clear = {
        "name": "Ours",
        "as_side": "blue",
        "conditions": {"weather": "clear"},
        "moves": {"post": {"at": [1, 1]}},
    }
    foe = {"id": "foe", "side": "red", "at": [1200, 1000], "noise": 0}
    figures = [clear, {"name": "Red's ambush"}]
    editor.open(rules="signature", conditions={"weather": "fog"}, units=[POST, foe], figures=figures)
    pick(editor.bench, "View as", "Blue")
    panel = editor.panel("Figures")
    panel.list.setCurrentRow(0)
    assert panel.list.count() == 1
    push(panel, "Show")
    editor.settle()
    assert [unit.id for unit in editor.board.units] == ["post"]
    assert editor.board.conditions.weather == "fog"
    order = ExportJob.of(editor.document, editor.board.figures[0], Output())
    assert [unit.id for unit in stage(order.board, order.figure).context.board.units] == ["post"]


def test_saving_while_a_side_is_viewing_keeps_the_whole_game(editor, tmp_path):
    editor.open(whole := twin(0))
    pick(editor.bench, "View as", "Blue")
    editor.click((500, 1000))
    editor.keys("Left")
    with editor.answering(enter_file(tmp_path / "game.dgmap")):
        editor.keys("Ctrl+S")
    saved = deadground.load(tmp_path / "game.dgmap")
    assert saved.unit("post").at[0] < 500
    assert saved.replacing([whole.unit("post")]) == whole
