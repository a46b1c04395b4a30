"""Kept pictures must never show anything but the map as it is."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

import deadground
from deadground.bundled import MAPS
from deadground.editor import live
from deadground.editor.canvas import terrain_layer
from tests.boards import box
from tests.editor.driver import CTRL
from tests.editor.test_units import holds


def picture(editor):
    editor.canvas.pointer_left.emit()
    editor.qtbot.waitUntil(
        lambda: not any(label.isVisible() for label in editor.canvas.children() if label.inherits("QLabel"))
    )
    image = editor.canvas.viewport().grab().toImage()
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


@pytest.mark.parametrize("is_slow", [False, True])
def test_after_a_drag_the_picture_is_that_of_the_map_opened_afresh(editor, monkeypatch, is_slow):
    monkeypatch.setattr(terrain_layer, "_QUICK_SECONDS", 0 if is_slow else 99)
    editor.open(deadground.load(MAPS / "mill-ridge.dgmap"))
    wood = next(piece for piece in editor.board.terrain if piece.kind == "forest")
    editor.drag(wood.shape.point_on_surface().coords[0], (1800, 600), (1500, 1700), modifiers=CTRL)
    editor.drag(editor.bench.toolbox.tool.handles(editor.canvas.frame)[0].pos, (900, 2000), (700, 2200))
    assert editor.document.history.count() == 2
    editor.keys("Escape")
    editor.settle()
    patched, board = picture(editor), editor.board
    editor.open()
    picture(editor)
    editor.open(board).settle()
    assert np.mean(np.abs(picture(editor) - patched) > 24) < 1e-4


def test_on_a_slow_map_the_overlay_trails_the_hand_and_the_newest_place_wins(editor, monkeypatch):
    monkeypatch.setattr(live, "_QUICK_SECONDS", 0)
    editor.open(
        terrain=[{"kind": "building", "points": box(900, 900, 1100, 1100)}], units=[{"at": [500, 1000]}]
    )
    editor.drag((500, 1000), *((500 + step * 25, 400) for step in range(21)))
    overlay = editor.settle()
    assert (holds(overlay, "dead", (1000, 1700)), holds(overlay, "dead", (1500, 1000))) == (True, False)


def test_dragging_one_unit_of_a_side_lights_its_ground_and_keeps_the_others(editor):
    walls = [{"kind": "wall", "height": 10, "points": [[x, -10], [x, 2010]]} for x in (700, 1400)]
    editor.open(
        terrain=walls, units=[{"side": "blue", "at": [300, 300]}, {"side": "blue", "at": [1000, 300]}]
    )
    editor.click((1000, 300))
    editor.keys("2")
    editor.settle()

    def lit():
        return [editor.colour_at((x, 1500)).lightness() > 220 for x in (300, 1000, 1700)]

    assert lit() == [True, True, False]
    editor.press((1000, 300))
    editor.move((1700, 300))
    editor.qtbot.waitUntil(lambda: editor.bench.live.answered_board is editor.board)
    assert lit() == [True, False, True]
    editor.release((1700, 300))


def test_badges_in_a_crowd_keep_up_with_a_drag(editor):
    friends = [{"side": "blue", "at": [100 + 50 * step, 1900]} for step in range(35)]
    wall = {"kind": "wall", "height": 10, "points": [[1000, 800], [1000, 1200]]}
    editor.open(
        terrain=[wall],
        units=[{"side": "blue", "at": [500, 1000]}, {"side": "red", "at": [1500, 1000]}, *friends],
    )
    editor.click((500, 1000))
    editor.settle()
    editor.press((500, 1000))
    colours = []
    for at in ((500, 1050), (500, 200), (500, 950)):
        editor.move(at)
        editor.qtbot.waitUntil(lambda: editor.bench.live.answered_board is editor.board)
        colours.append(editor.colour_at(editor.pixel((1500, 1000)) + QPointF(5, 0)))
    editor.release((500, 950))
    assert colours[0] == colours[2]
    assert colours[1].blue() < 120 < colours[0].blue()
