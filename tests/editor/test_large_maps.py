"""On a large map the window shows something at once, and the right thing a moment later."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from deadground.editor.features.annotations import controller
from deadground.editor.scene.layers import crowd, terrain
from deadground.editor.shell import bulk
from tests.boards import box
from tests.editor.driver import CTRL, MIDDLE, SHIFT, pick, push, type_into
from tests.editor.test_canvas import picture

TOWN = [
    {"id": f"b{x}-{y}", "kind": "building", "points": box(x, y, x + 30, y + 30)}
    for x in range(100, 1000, 60)
    for y in range(100, 1000, 60)
]


@pytest.fixture
def town(editor, monkeypatch):
    monkeypatch.setattr(terrain, "MOST_POINTS_AT_ONCE", 500)
    editor.open(terrain=TOWN)
    settled_picture(editor)
    return editor


@pytest.fixture
def gate(monkeypatch):
    """Until it is set, no worker paints terrain. Its `painters` are the threads that were asked to."""
    gate = threading.Event()
    layers = terrain.terrain_layers
    gate.painters = set()

    def held(*arguments, **options):
        gate.painters.add(threading.current_thread())
        if threading.current_thread() is not threading.main_thread():
            gate.wait(30)
        return layers(*arguments, **options)

    monkeypatch.setattr(terrain, "terrain_layers", held)
    yield gate
    gate.set()


def settled_picture(editor):
    editor.qtbot.waitUntil(lambda: not editor.canvas.is_moving)
    picture(editor)
    editor.settle()
    return picture(editor)


def is_building(editor, at):
    return editor.colour_at(at).lightness() < 210


def test_after_a_zoom_the_old_picture_stands_in_until_a_worker_has_painted_the_new(town, gate, monkeypatch):
    town.wheel((500, 500), 5)
    town.qtbot.waitUntil(lambda: bool(gate.painters))
    assert (is_building(town, (475, 470)), is_building(town, (505, 505))) == (True, False)
    town.drag(QPointF(300, 300), QPointF(330, 280), button=MIDDLE)
    gate.set()
    from_worker = settled_picture(town)
    assert threading.main_thread() not in gate.painters

    monkeypatch.setattr(terrain, "MOST_POINTS_AT_ONCE", 10**9)
    for theme in ("Dark", "Colour"):
        town.menu("View", "Theme", theme)
        at_once = picture(town)
    assert np.array_equal(from_worker, at_once)


def test_an_edit_made_while_the_worker_paints_is_in_the_picture(town, gate):
    town.wheel((500, 500), 3)
    town.qtbot.waitUntil(lambda: bool(gate.painters))
    town.click((475, 475))
    town.keys("Delete")
    gate.set()
    settled_picture(town)
    assert (is_building(town, (475, 470)), is_building(town, (535, 470))) == (False, True)


def test_the_last_map_s_terrain_never_stands_in_for_the_next(town, gate):
    town.menu("View", "Theme", "Print")
    town.qtbot.waitUntil(lambda: bool(gate.painters))
    town.menu("View", "Theme", "Colour")
    town.open(terrain=[{**piece, "points": [[x + 900, y] for x, y in piece["points"]]} for piece in TOWN])
    assert not is_building(town, (475, 470))
    gate.set()
    settled_picture(town)
    assert (is_building(town, (475, 470)), is_building(town, (1375, 470))) == (False, True)


def test_hundreds_of_pieces_are_dragged_in_outline_and_land_where_it_showed(town):
    before = town.board
    town.keys("Ctrl+A")
    town.press((115, 115))
    town.move((1015, 1015), CTRL)
    assert town.board is before
    corner = town.pixel((1480, 1480))
    near = [town.colour_at(corner + QPointF(across, down)) for across in range(6) for down in (-1, 0, 1)]
    assert any(colour.blue() > colour.red() + 40 for colour in near)
    town.release((1015, 1015), CTRL)
    assert town.board.find("b580-580").points[0] == (1480, 1480)
    settled_picture(town)
    assert (is_building(town, (595, 590)), is_building(town, (1495, 1490))) == (False, True)
    town.keys("Ctrl+Z")
    assert town.board == before


def test_hundreds_of_pieces_turn_about_their_middle_and_escape_lets_go_of_them(town):
    town.keys("Ctrl+A")
    before = town.board
    still = picture(town)
    handle = town.bench.toolbox.tool.handles(town.canvas.map_viewport)[0].pos
    town.press(handle)
    town.move((1500, 535), SHIFT)
    assert not np.array_equal(picture(town), still)
    town.keys("Escape")
    town.release((1500, 535), SHIFT)
    assert town.board is before
    assert np.array_equal(picture(town), still)
    town.drag(handle, (1500, 535), modifiers=SHIFT)
    assert town.board.find("b100-100").points[0] == (970, 100)


@pytest.fixture
def busy_town(town, monkeypatch):
    """All of it is selected, and that counts as very many. Until `let_go`, no worker edits or copies it."""
    monkeypatch.setattr(bulk, "MOST_THINGS_AT_ONCE", 100)
    gate = threading.Event()
    run = town.bench.bulk.run

    def held(doing, things, work, *more):
        def later():
            if threading.current_thread() is not threading.main_thread():
                gate.wait(30)
            return work()

        run(doing, things, later, *more)

    monkeypatch.setattr(town.bench.bulk, "run", held)
    town.let_go = gate.set
    town.keys("Ctrl+A")
    yield town
    gate.set()


def test_very_many_pieces_land_a_moment_after_they_are_dropped_and_zooming_does_not_wait(busy_town):
    town = busy_town
    before = town.board
    town.drag((115, 115), (1015, 1015), modifiers=CTRL)
    town.keys("Home")
    assert town.board is before
    town.let_go()
    town.settle()
    assert town.board.find("b580-580").points[0] == (1480, 1480)
    town.keys("Ctrl+Z")
    assert town.board == before


def test_edits_of_very_many_pieces_keep_their_order_however_fast_they_come(busy_town):
    town = busy_town
    before = town.board
    town.keys("Ctrl+X", "Ctrl+Shift+V", "Shift+X", "Ctrl+D")
    town.click((1900, 1900))
    assert (len(town.board.terrain), town.document.history.count()) == (2 * len(TOWN), 4)
    assert town.board.find("b100-100").points[0] == (970, 100)
    town.keys(*["Ctrl+Z"] * 4)
    assert town.board == before


def test_a_long_edit_is_given_up_if_it_is_cancelled_or_the_map_changes_under_it(busy_town):
    town = busy_town
    town.keys("Ctrl+D")
    town.qtbot.waitUntil(lambda: "Adding the copies…" in shown_labels(town.bench.task_bar))
    push(town.bench, "Cancel the work")
    town.keys("Ctrl+D")
    type_into(town.bench.panels["Inspector"], "Height", "9")
    town.let_go()
    town.settle()
    assert [piece.height for piece in town.board.terrain] == [9] * len(TOWN)
    assert town.message == "Adding the copies was given up, since the map changed meanwhile."


def test_what_the_referee_was_still_copying_never_reaches_a_side_s_clipboard(busy_town):
    town = busy_town
    town.open(terrain=TOWN, units=[{"side": side, "at": [1500, 1500]} for side in ("blue", "red")])
    QGuiApplication.clipboard().clear()
    town.keys("Ctrl+A", "Ctrl+C")
    pick(town.bench, "View as", "Blue")
    town.let_go()
    town.settle()
    assert not QGuiApplication.clipboard().text()


def shown_labels(parent):
    return [label.text() for label in parent.findChildren(QLabel) if label.isVisible()]


def is_red(editor, at):
    places = [editor.pixel(at) + QPointF(across, down) for across in (-3, 0, 3) for down in (-3, 0, 3)]
    return any(colour.red() > colour.blue() + 70 for colour in map(editor.colour_at, places))


@pytest.fixture
def army(editor):
    """Blue is too many to paint at once. A high wall hides the one silent enemy."""
    blue = [
        {"side": "blue", "at": [50 + 30 * (step % 20), 50 + 30 * (step // 20)]}
        for step in range(crowd.MOST_AT_ONCE + 20)
    ]
    wall = {"kind": "wall", "height": 50, "points": [[1000, 0], [1000, 2000]]}
    editor.open(terrain=[wall], units=[*blue, {"id": "spy", "side": "red", "at": [1500, 1500], "noise": 0}])
    settled_picture(editor)
    assert is_red(editor, (1500, 1500))
    return editor


def test_one_of_an_army_is_picked_and_dragged_and_never_drops_out_of_the_picture(army):
    army.drag((1500, 1500), (1500, 1200), (1500, 900), modifiers=CTRL)
    army.keys("Escape")
    assert army.board.unit("spy").at == pytest.approx((1500, 900), abs=5)
    assert is_red(army, (1500, 900))
    settled_picture(army)
    assert (is_red(army, (1500, 1500)), is_red(army, (1500, 900))) == (False, True)


def test_the_referee_s_picture_of_an_army_never_stands_in_for_a_side_s(army, monkeypatch):
    gate = threading.Event()
    reserve = crowd.reserve_units
    monkeypatch.setattr(crowd, "reserve_units", lambda *given: gate.wait(30) and reserve(*given))
    pick(army.bench, "View as", "Blue")
    is_shown = is_red(army, (1500, 1500))
    gate.set()
    assert not is_shown
    settled_picture(army)
    assert not is_red(army, (1500, 1500))


def test_one_of_very_many_notes_is_dragged_and_deleted(editor):
    notes = [
        {
            "kind": "text",
            "text": f"Note {step}",
            "points": [[200 + 400 * (step % 4), 100 + 100 * (step // 4)]],
        }
        for step in range(controller.MOST_AT_ONCE + 4)
    ]
    settled_picture(editor.open(annotations=notes))
    editor.drag((600, 200), (600, 1000), (600, 1800), modifiers=CTRL)
    assert editor.board.annotations[5].points[0] == pytest.approx((600, 1800), abs=5)
    # It can be picked where it was put, before the rest have been laid out again.
    editor.click((600, 1800))
    editor.keys("Delete")
    settled_picture(editor)
    shown = [placed.label for placed in editor.bench.annotations.drawn.placed]
    assert shown == [note["text"] for note in notes if note["text"] != "Note 5"]
