"""Two views of one document, and the change that it announces."""

import pytest

from deadground.editor.background.derived import finish_background_work
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.map_canvas import MapCanvas
from tests.boards import box
from tests.editor.driver import CTRL, flush

UNITS = [
    {"id": "a", "side": "blue", "at": [500, 1000], "noise": 0},
    {"id": "b", "side": "red", "at": [1500, 1000]},
]
WOOD = {"id": "wood", "kind": "woods", "points": box(800, 200, 1200, 600)}


@pytest.fixture
def second(editor):
    editor.open(terrain=[WOOD], units=UNITS)
    return ViewState(editor.document, editor.bench)


def test_a_second_view_leaves_the_first_view_s_selection_alone(editor, second):
    editor.drag((500, 1000), (500, 1200), modifiers=CTRL)
    second.select(["b"])
    assert (editor.view.selection, second.selection) == (("a",), ("b",))
    assert second.document.board.unit("a").at[1] == pytest.approx(1200, abs=5)


def test_undo_restores_the_selection_of_the_view_that_edited(editor, second):
    editor.click((500, 1000))
    editor.keys("Del")
    second.select(["b"])
    editor.click((1000, 400))
    editor.keys("Ctrl+Z")
    assert (editor.view.selection, second.selection) == (("a",), ("b",))


def test_a_deleted_thing_leaves_every_view_s_selection(editor, second):
    second.select(["b"])
    editor.click((1500, 1000))
    editor.keys("Del")
    assert second.selection == ()


def test_selecting_in_one_view_does_not_end_a_drag_in_another(editor, second):
    editor.press((500, 1000))
    editor.move((500, 1200), CTRL)
    second.select(["b"])
    assert editor.document.is_previewing
    editor.release((500, 1200), CTRL)


def test_each_step_is_announced_once_with_what_changed(editor, second):
    changes = []
    wood = editor.board.find("wood")
    editor.document.changed.connect(changes.append)
    editor.click((1000, 400))
    editor.keys("Del", "Ctrl+Z")
    assert [change.fields for change in changes] == [{"terrain"}] * 2
    assert [(change.terrain.removed, change.terrain.added) for change in changes] == [
        ([wood], []),
        ([], [wood]),
    ]
    assert editor.document.context.board is editor.board


def test_a_second_canvas_follows_edits_with_its_own_viewport(editor, second):
    canvas = MapCanvas(second)
    canvas.resize(500, 400)
    canvas.show()
    flush()
    before = editor.canvas.map_viewport
    canvas.zoom(1.1)
    assert editor.canvas.map_viewport == before

    def colour():
        return (
            canvas.viewport().grab().toImage().pixelColor(canvas.map_viewport.to_view((1000, 400)).toPoint())
        )

    wooded = colour()
    editor.activate()
    editor.click((1000, 400))
    editor.keys("Del")
    assert colour() != wooded
    assert [unit.id for unit in canvas.units_at((500, 1000))] == ["a"]
    canvas.close()
    finish_background_work(canvas)


def test_the_weather_panel_follows_terrain_that_changes_how_far_units_see(editor):
    light = {"kind": "light", "points": box(800, 200, 1200, 600)}
    editor.open(terrain=[light], conditions={"time": "01:00", "moon": "none"})
    summary = editor.panel("Weather").summary
    editor.click((1000, 400))
    lit = summary.text()
    editor.keys("Del")
    assert summary.text() != lit
