"""Selecting, reshaping and arranging."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from deadground.editor.window import new_window
from tests.boards import box
from tests.editor.driver import ALT, CTRL, LEFT, RIGHT, SHIFT, Driver, named, push

WOOD = {"id": "wood", "kind": "woods", "points": box(400, 400, 800, 800)}
HILL = {"id": "hill", "kind": "contour", "level": 1, "points": box(100, 100, 1500, 1500)}
SQUAD = {"id": "squad", "side": "blue", "at": [1200, 600], "facing": 90}


@pytest.fixture
def scene(editor):
    return editor.open(terrain=[HILL, WOOD], units=[SQUAD])


def wood(editor):
    return editor.board.find("wood")


def test_a_click_takes_the_topmost_and_alt_clicks_what_lies_beneath(scene):
    scene.click((600, 600))
    assert scene.view.selection == ("wood",)
    scene.click((600, 600), modifiers=ALT)
    assert scene.view.selection == ("hill",)
    scene.click((1900, 1900))
    assert scene.view.selection == ()


def test_shift_adds_and_removes_and_a_band_takes_what_it_encloses(scene):
    scene.click((600, 600))
    scene.click((1200, 600), modifiers=SHIFT)
    assert scene.view.selection == ("wood", "squad")
    scene.click((600, 600), modifiers=SHIFT)
    assert scene.view.selection == ("squad",)
    scene.drag((250, 250), (600, 600), (950, 950))
    assert scene.view.selection == ("wood",)
    assert not scene.document.is_modified


def test_several_things_move_together_and_are_deleted_together(scene):
    scene.drag((250, 250), (1400, 950))
    scene.drag((600, 600), (650, 700), (700, 900))
    assert (wood(scene).bounds, scene.board.unit("squad").at) == ((500, 700, 900, 1100), (1300, 900))
    scene.keys("Delete")
    assert list(scene.board.things) == ["hill"]
    scene.keys("Ctrl+Z", "Ctrl+Z")
    assert wood(scene).bounds == (400, 400, 800, 800)
    scene.keys("Ctrl+Shift+Z")
    assert wood(scene).bounds == (500, 700, 900, 1100)


def test_vertices_are_dragged_added_and_removed(scene):
    scene.click((600, 600))
    scene.drag((800, 800), (900, 900), (1000, 950))
    assert wood(scene).points == ((400, 400), (800, 400), (1000, 950), (400, 800))
    scene.drag((600, 400), (600, 300), (600, 250))
    assert wood(scene).points[1] == (600, 250)
    scene.double_click((800, 400))
    assert wood(scene).points == ((400, 400), (600, 250), (1000, 950), (400, 800))
    scene.double_click((402, 500))
    assert wood(scene).points[-1] == (400, 500)


def test_the_last_three_vertices_cannot_be_removed(editor):
    editor.open(terrain=[WOOD | {"points": [[400, 400], [1200, 400], [400, 1200]]}])
    editor.click((600, 600))
    editor.double_click((1200, 400))
    assert len(wood(editor).points) == 3
    assert "nothing of it" in editor.message


def test_the_box_handles_scale_and_rotate(scene):
    scene.click((600, 600))
    right = scene.pixel((800, 600)) + QPointF(14, 0)
    scene.drag(right, right + scene.pixel((400, 0)) - scene.pixel((0, 0)))
    assert wood(scene).bounds == pytest.approx((400, 400, 1200, 800), abs=1)
    scene.drag(scene.pixel((800, 400)) - QPointF(0, 40), (1000, 400), (1700, 620), modifiers=SHIFT)
    assert wood(scene).bounds == pytest.approx((600, 200, 1000, 1000), abs=1)


def test_keys_rotate_and_flip_units_with_their_bearings(editor):
    editor.open(units=[SQUAD | {"type": "afv", "turret": 30}, SQUAD | {"id": "b", "at": [1600, 600]}])
    editor.keys("Ctrl+A", "Shift+X")
    assert [(unit.at, unit.facing, unit.turret) for unit in editor.board.units] == [
        ((1600, 600), 270, 330),
        ((1200, 600), 270, None),
    ]
    editor.keys("Ctrl+]")
    assert [(unit.at, unit.facing) for unit in editor.board.units] == [((1400, 800), 0), ((1400, 400), 0)]
    editor.keys("[")
    assert editor.board.units[0].facing == 345


def test_nudges_in_a_row_are_one_step(scene):
    scene.click((1200, 600))
    scene.keys("Right")
    step = scene.board.unit("squad").at[0] - 1200
    scene.keys("Right", "Shift+Up")
    assert step > 0
    assert scene.board.unit("squad").at == (1200 + 2 * step, 600 - 10 * step)
    assert scene.document.history.count() == 1


def test_paste_lands_at_the_pointer_and_duplicate_beside_the_original(scene):
    scene.click((600, 600))
    scene.keys("Ctrl+C")
    scene.move((1600, 1700))
    scene.keys("Ctrl+V")
    assert scene.view.selection == ("wood-2",)
    assert scene.board.find("wood-2").bounds == (1400, 1500, 1800, 1900)
    scene.keys("Ctrl+D")
    left, top, right, _ = scene.board.find("wood-3").bounds
    assert (left > 1400, top > 1500, right - left) == (True, True, 400)


def test_cut_and_paste_into_a_window_at_another_scale_keeps_the_size_on_the_table(scene, qtbot):
    scene.click((600, 600))
    scene.keys("Ctrl+X")
    assert wood(scene) is None
    other = Driver(qtbot, new_window()).open(metres_per_inch=25)
    other.keys("Ctrl+Shift+V")
    assert wood(other).bounds == (200, 200, 400, 400)


def test_pasting_other_text_says_so(scene):
    QGuiApplication.clipboard().setText("a shopping list")
    scene.keys("Ctrl+V")
    assert "no terrain or units" in scene.message


def test_merge_joins_overlapping_pieces_of_one_kind(editor):
    editor.open(terrain=[WOOD, WOOD | {"id": "b", "points": box(600, 400, 1200, 800)}, HILL])
    editor.keys("Ctrl+A", "M")
    assert "one kind" in editor.message
    editor.click((1400, 1400), modifiers=SHIFT)
    editor.keys("M")
    assert list(editor.board.things) == ["wood", "hill"]
    assert wood(editor).shape.area == 800 * 400


@pytest.mark.parametrize(
    ("command", "bounds", "at", "facing"),
    [
        ("Mirror left to right", (1200, 400, 1600, 800), (800, 600), 270),
        ("Mirror top to bottom", (400, 1200, 800, 1600), (1200, 1400), 90),
        ("Half-turn", (1200, 1200, 1600, 1600), (800, 1400), 270),
    ],
)
def test_copying_across_the_table_gives_the_other_side_the_same_layout(scene, command, bounds, at, facing):
    scene.drag((250, 250), (1400, 950))
    scene.menu("Edit", "Copy across the table", command)
    copy = scene.board.units[-1]
    assert (scene.board.find("wood-2").bounds, copy.at, copy.facing, copy.side) == (bounds, at, facing, "red")


def test_the_context_menu_acts_on_what_was_clicked(scene):
    scene.click((600, 600), button=RIGHT)
    menu = QApplication.activePopupWidget()
    delete = next(action for action in menu.actions() if action.text() == "&Delete")
    menu.setActiveAction(delete)
    QTest.keyClick(menu, Qt.Key.Key_Return)
    assert list(scene.board.things) == ["hill", "squad"]


def test_a_locked_layer_is_not_picked_and_a_hidden_one_is_not_painted(scene):
    scene.click((600, 600))
    layers = scene.panel("Layers")
    green = scene.colour_at((600, 600))
    push(layers, "Lock Woods")
    assert scene.view.selection == ()
    scene.click((600, 600))
    assert scene.view.selection == ("hill",)
    push(layers, "Show Woods")
    assert scene.colour_at((600, 600)) == scene.colour_at((1000, 1200)) != green


def test_the_outline_is_searched_and_selects(scene):
    outline = scene.panel("Outline")
    QTest.keyClicks(named(outline, "Search"), "BLUE inf")
    rows = named(outline, "Everything on the map")
    assert rows.model().rowCount() == 1
    QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualRect(rows.model().index(0)).center())
    assert scene.view.selection == ("squad",)


def test_undo_in_the_middle_of_a_drag_takes_back_only_the_drag(scene):
    scene.drag((1200, 600), (1200, 1000), modifiers=CTRL)
    scene.press((600, 600))
    scene.move((900, 900))
    scene.keys("Ctrl+Z")
    scene.move((950, 950))
    scene.release((950, 950))
    assert (wood(scene).bounds, scene.board.unit("squad").at) == ((400, 400, 800, 800), (1200, 1000))


def test_deleting_the_unit_being_dragged_ends_the_drag(scene):
    scene.press((1200, 600))
    scene.move((1300, 900))
    QTest.keyClick(scene.canvas, Qt.Key.Key_Delete)
    scene.move((1300, 1000))
    scene.release((1300, 1000))
    assert not scene.board.units
    assert not scene.settle().shades


def test_a_new_unit_does_not_inherit_the_requirements_of_a_deleted_one_but_a_pasted_one_keeps_its_own(editor):
    requirement = {"observer": "tank-1", "target": "squad", "seen": True}
    editor.open(units=[SQUAD, {"id": "tank-1", "at": [300, 300]}], must=[requirement])
    editor.click((300, 300))
    editor.keys("Ctrl+X", "U")
    editor.click((300, 1500))
    editor.keys("Ctrl+Shift+V")
    assert [(unit.id, unit.at) for unit in editor.board.units[1:]] == [
        ("blue-tank-1", (300, 1500)),
        ("tank-1", (300, 300)),
    ]


def test_copies_of_a_unit_are_numbered_apart(editor):
    editor.open(units=[SQUAD | {"name": "Squad 1"}])
    editor.keys("Ctrl+A", "Ctrl+D", "Ctrl+D")
    assert [unit.name for unit in editor.board.units] == ["Squad 1", "Squad 2", "Squad 3"]
