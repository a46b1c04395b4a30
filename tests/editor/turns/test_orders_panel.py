"""The referee takes in orders and plays them."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import deadground
from tests.editor.driver import CTRL, LEFT, NONE, enter_file, named, pick, push, type_into
from tests.games import game


def paste(editor, panel, side, text):
    QApplication.clipboard().setText(text)
    for key in (Qt.Key.Key_A, Qt.Key.Key_V):
        QTest.keyClick(named(panel, f"Orders of {side}"), key, CTRL)
    editor.qtbot.waitUntil(
        lambda: any(one.text == text for one in editor.document.game.pending_orders.values())
    )
    editor.settle()


def test_orders_show_as_ghosts_with_their_faults_and_resolve_in_one_step(editor):
    editor.open(before := game()).menu("Turns", "Written orders")
    panel = editor.bench.panels["Orders"]
    paste(editor, panel, "Blue", "Side: blue\nPost: mvoe F12")
    assert editor.document.turn == 3
    assert panel.boxes["blue"].faults.text() == 'Line 2: unknown order "mvoe"; did you mean "move"?'
    assert not named(panel, "Resolve turn 4").isEnabled()
    spot = editor.pixel((550, 1150)).toPoint()
    bare = editor.canvas.viewport().grab().toImage().pixel(spot)
    paste(editor, panel, "Blue", "Side: blue\nPost: move F12")
    assert editor.canvas.viewport().grab().toImage().pixel(spot) != bare
    assert editor.document.game.turns == before.turns
    type_into(panel, "Private word for Red", "Your radio is dead.")
    push(panel, "Resolve turn 4")
    assert (editor.document.turn, editor.board.unit("post").at) == (4, (550, 1150))
    assert editor.document.game.turns[3].messages == {"red": "Your radio is dead."}
    editor.canvas.setFocus()
    editor.keys("Ctrl+Z")
    editor.settle()
    assert editor.document.game.replace(pending_orders={}) == before
    assert named(panel, "Orders of Blue").toPlainText() == "Side: blue\nPost: move F12"
    editor.keys("Ctrl+Shift+Z")
    editor.settle()
    # They must not be played twice.
    assert (editor.document.turn, named(panel, "Orders of Blue").toPlainText()) == (4, "")


def test_orders_in_hand_are_saved_with_the_game(editor, tmp_path):
    editor.open(game()).menu("Turns", "Written orders")
    panel = editor.bench.panels["Orders"]
    assert editor.document.turn == 3
    type_into(panel, "Private word for Red", "Wait.")
    assert editor.document.is_modified
    QTest.keyClicks(named(panel, "Orders of Blue"), "Post: fire at #1")
    with editor.answering(enter_file(path := tmp_path / "game.dgmap")):
        editor.menu("File", "Save")
    editor.open(game()).settle()
    assert named(panel, "Orders of Blue").toPlainText() == ""
    editor.open(deadground.load(path)).settle()
    assert named(panel, "Private word for Red").text() == "Wait."
    push(panel, "Resolve turn 4")
    editor.settle()
    assert panel.note.text() == "Turn 4: Post fires at #1 (#1 is Scout)."


def test_the_fault_shown_is_that_of_the_cursor_s_line(editor):
    editor.open(game()).menu("Turns", "Written orders")
    panel = editor.bench.panels["Orders"]
    paste(editor, panel, "Blue", "Post: mvoe F12\nPost: fier\n")
    faults = panel.boxes["blue"].faults
    assert faults.text() == 'Line 1: unknown order "mvoe"; did you mean "move"? 1 more to mend.'
    QTest.keyClick(named(panel, "Orders of Blue"), Qt.Key.Key_Up)
    assert faults.text().startswith('Line 2: unknown order "fier"')


def test_a_dropped_file_finds_its_side_and_no_side_sees_the_panel(editor, tmp_path):
    (path := tmp_path / "mail.txt").write_text("> Side: red\n> Scout: fire")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path)])
    editor.open(game()).bench.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, NONE))
    panel = editor.bench.panels["Orders"]
    editor.qtbot.waitUntil(lambda: panel.note.text() == "Scout fires.")
    pick(editor.bench, "View as", "Blue")
    editor.settle()
    assert not (panel.boxes["red"].isVisible() or panel.resolve.isEnabled())
    assert panel.note.text() == "The orders are the referee's."


def test_one_command_writes_every_side_s_files(editor, tmp_path):
    editor.open(game().replace(size=(2000, 300)))
    with editor.answering(enter_file(tmp_path)):
        editor.menu("Turns", "Save as", "Every side's files")
    editor.qtbot.waitUntil(lambda: editor.message.startswith("Wrote 6 files"), timeout=120_000)
    assert (tmp_path / "red-turn-0.html").is_file()


def test_orders_in_hand_leave_nothing_to_release(editor):
    editor.open(game()).menu("Turns", "Written orders")
    editor.menu("Turns", "Open a player's window", "For Blue")
    editor.activate()
    paste(editor, editor.bench.panels["Orders"], "Blue", "Post: move F12")
    assert not editor.bench.players.are_behind
