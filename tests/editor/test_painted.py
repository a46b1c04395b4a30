"""The painted theme in the window."""

import pytest

from tests.boards import box
from tests.editor.driver import CTRL, named, pick, push
from tests.render.export.exports import pixels

WOODS = [
    {"id": "west", "kind": "woods", "points": box(200, 200, 500, 500)},
    {"id": "east", "kind": "woods", "points": box(2800, 1600, 3400, 2200)},
]
SCOUT = {"id": "scout", "side": "blue", "at": [1000, 1200]}


@pytest.fixture
def theme():
    return None


def at_rest(editor, **fields):
    editor.open(size=[3600, 2400], **{"terrain": WOODS} | fields)
    return screen(editor)


def screen(editor):
    editor.move((1800, 100))
    editor.qtbot.waitUntil(lambda: not editor.canvas.is_moving)
    editor.canvas.viewport().repaint()
    editor.settle()
    return grab(editor)


def grab(editor):
    return pixels(editor.canvas.viewport().grab().toImage())[:, :, :3]


def patch(editor, picture, at):
    x, y = editor.pixel(at).toPoint().toTuple()
    return picture[y - 12 : y + 12, x - 12 : x + 12]


def test_a_new_user_sees_the_flat_look_at_once_and_then_the_painted_table(editor):
    assert editor.view.options.theme == "painted"
    sharp = at_rest(editor)
    editor.canvas.terrain.tiles.forget()
    first = patch(editor, grab(editor), (1800, 1200))
    assert first.std(axis=(0, 1)).max() == 0
    assert patch(editor, sharp, (1800, 1200)).std(axis=(0, 1)).min() > 1
    assert abs(first.mean(axis=(0, 1)) - patch(editor, sharp, (1800, 1200)).mean(axis=(0, 1))).max() < 30


def test_a_dragged_wood_shows_at_once_and_only_its_neighbourhood_is_painted_again(editor):
    before = at_rest(editor)
    tiles = editor.canvas.terrain.tiles
    painted = tiles.tiles_painted
    editor.click((350, 350))
    editor.press((350, 350), CTRL)
    editor.move((500, 500), CTRL)
    editor.move((700, 700), CTRL)
    assert patch(editor, grab(editor), (700, 700)).mean() < patch(editor, before, (700, 700)).mean() - 15
    editor.release((700, 700), CTRL)
    editor.keys("Escape")
    after = screen(editor)
    assert 1 <= tiles.tiles_painted - painted <= 4
    tiles.forget()
    assert (screen(editor) == after).all()
    editor.keys("Ctrl+Z")
    editor.view.select([])
    assert (screen(editor) == before).all()


def test_a_unit_in_the_open_repaints_nothing(editor):
    at_rest(editor, units=[SCOUT])
    painted = editor.canvas.terrain.tiles.tiles_painted
    editor.drag((1000, 1200), (1200, 1200), (1500, 1200))
    screen(editor)
    assert editor.board.unit("scout").at[0] > 1400
    assert editor.canvas.terrain.tiles.tiles_painted == painted


def test_the_referee_s_gap_in_the_trees_is_gone_from_a_side_s_very_first_frame(editor):
    def as_blue(ambush):
        at_rest(editor, units=[SCOUT, {"id": "ambush", "side": "red", "at": ambush}])
        editor.document.view_as("blue")
        return patch(editor, grab(editor), (3100, 1900)), patch(editor, screen(editor), (3100, 1900))

    first, settled = as_blue([3100, 1900])
    other_first, other_settled = as_blue([3300, 2100])
    assert (first == other_first).all()
    assert (settled == other_settled).all()


def test_the_ground_is_chosen_with_the_table(editor):
    at_rest(editor)

    def choose_snow(dialog):
        pick(dialog, "Ground", "Snow")
        push(dialog, "OK")

    with editor.answering(choose_snow):
        editor.menu("Map", "Table and scale")
    assert editor.board.ground == "snow"
    assert patch(editor, screen(editor), (1800, 1200)).mean() > 200


def test_the_table_view_is_draped_once_a_worker_has_painted_it(editor):
    at_rest(editor)
    editor.keys("Ctrl+2")
    picture = named(editor.bench, "View of the table")
    editor.qtbot.waitUntil(lambda: picture.shown is not None and picture.is_current)
    editor.settle()
    shown = pixels(picture.grab().toImage())[:, :, :3]
    middle = shown[
        len(shown) // 2 - 10 : len(shown) // 2 + 10, shown.shape[1] // 2 - 20 : shown.shape[1] // 2 + 20
    ]
    assert middle.std(axis=(0, 1)).min() > 1
