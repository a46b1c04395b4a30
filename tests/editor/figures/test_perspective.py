import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from deadground.editor.features.figures.capture import on_screen
from deadground.model.diagrams.figures import Figure
from deadground.render.views.eye.view import EyeView
from deadground.render.views.side.view import SideView
from tests.editor.driver import LEFT, named

UNITS = [
    {"id": "a", "side": "blue", "type": "afv", "at": [500, 1000], "facing": 90},
    {"id": "b", "side": "red", "type": "afv", "at": [1500, 900]},
]


def picture(editor):
    editor.settle()
    found = named(editor.bench, "View of the table")
    editor.qtbot.waitUntil(lambda: found.is_current)
    return found


def test_a_drag_turns_the_table_a_click_selects_and_a_figure_keeps_the_view(editor):
    editor.open(units=UNITS)
    editor.keys("Ctrl+2")
    table = picture(editor)
    QTest.mousePress(table, LEFT, pos=QPoint(50, 50))
    QTest.mouseMove(table, QPoint(150, 70))
    QTest.mouseRelease(table, LEFT, pos=QPoint(150, 70))
    figure = on_screen(Figure(name="f"), editor.view)
    assert (figure.view, figure.bearing, figure.tilt) == ("table", 15, 42)
    QTest.mouseClick(table, LEFT, pos=table.shown.models["b"].box.center().toPoint())
    assert editor.view.selection == ("b",)
    editor.keys("Ctrl+2")
    assert not table.isVisible()


def test_the_eye_and_side_views_follow_the_ruler(editor):
    editor.open(units=UNITS)
    editor.keys("Ctrl+4")
    assert picture(editor).shown is None
    editor.keys("R")
    editor.drag((500, 1000), (900, 900), (1500, 900))
    assert isinstance(shown := picture(editor).shown, SideView) and list(shown.models) == ["a", "b"]
    editor.keys("Ctrl+3")
    assert isinstance(shown := picture(editor).shown, EyeView) and list(shown.models) == ["b"]


def test_the_wheel_zooms_an_eye_view_from_where_it_was_fitted(editor):
    editor.open(units=UNITS, annotations=[{"kind": "sight", "points": ["a", "b"]}]).click((500, 1000))
    editor.keys("Ctrl+3")
    eye = picture(editor)
    fitted = eye.shown.models["b"].height
    assert on_screen(Figure(name="f"), editor.view).zoom is None
    at = QPointF(50, 50)
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(eye, QWheelEvent(at, at, QPoint(), QPoint(0, 120), *keys, False))
    assert 1 < picture(editor).shown.models["b"].height / fitted < 1.5
    assert on_screen(Figure(name="f"), editor.view).zoom == pytest.approx(eye.shown.zoom)


def test_a_side_s_table_view_shows_no_hidden_enemy(editor):
    editor.open(units=[UNITS[0] | {"facing": 270, "status": ["closed-up"]}, UNITS[1] | {"type": "infantry"}])
    editor.document.view_as("blue")
    editor.keys("Ctrl+2")
    assert list(picture(editor).shown.models) == ["a"]


def test_the_side_view_of_one_unit_follows_its_sight_line_or_runs_to_the_nearest_enemy(editor):
    units = [*UNITS, {"id": "c", "side": "red", "at": [500, 1600]}]
    for notes, ends in (([], ["a", "c"]), ([{"kind": "sight", "points": ["a", "b"]}], ["a", "b"])):
        editor.open(units=units, annotations=notes).click((500, 1000))
        if editor.view.options.view != "side":
            editor.keys("Ctrl+4")
        assert list(picture(editor).shown.models) == ends
