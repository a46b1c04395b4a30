"""Marking out a table's zones, and putting squads in them."""

import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QLabel

from deadground.editor.scene.legend import Legend
from deadground.editor.scene.unit_room import along_front
from deadground.render.units.extents import unit_box
from tests.editor.driver import CTRL, named, pick, push


def draw_zones(editor, *boxes, choice=None):
    push(editor.bench, "Draw")
    push(editor.bench, "Zone")
    if choice:
        pick(editor.bench, "Zone to draw", choice)
    push(editor.bench, "Rectangle")
    for left, top, right, bottom in boxes:
        editor.drag((left, top), (right, bottom), modifiers=CTRL)
    return [piece.side for piece in editor.board.terrain]


SIZE = (3000, 2000)
NORTH = (5, 5, 2995, 500)
SOUTH = (5, 1500, 2995, 1995)
WEST = (5, 5, 400, 1995)


@pytest.mark.parametrize(
    ("boxes", "sides"),
    [
        ([NORTH, SOUTH, WEST], ["blue", "red", None]),
        ([(5, 5, 1500, 1000), (1500, 1000, 2995, 1995)], ["blue", "red"]),
        ([(1300, 800, 1700, 1200), (1300, 5, 1700, 300), (5, 900, 2995, 1100)], [None] * 3),
    ],
)
def test_a_zone_along_an_edge_goes_to_a_side_that_has_none(editor, boxes, sides):
    assert draw_zones(editor.open(size=SIZE), *boxes) == sides


def test_a_strip_goes_to_the_side_that_stands_in_it(editor):
    editor.open(size=SIZE, units=[{"id": "a", "side": "red", "at": [900, 200]}])
    assert draw_zones(editor, SOUTH, choice="An objective") == [None]
    editor.open(
        size=SIZE,
        units=[{"id": "a", "side": "blue", "at": [900, 1800]}, {"id": "b", "side": "red", "at": [900, 200]}],
    )
    assert draw_zones(editor, NORTH, SOUTH) == ["red", "blue"]


def test_a_unit_in_the_corner_of_its_strip_faces_across_the_table(editor):
    draw_zones(editor.open(size=SIZE), NORTH, SOUTH)
    editor.keys("U")
    editor.click((100, 450))
    assert editor.board.units[0].facing == 180


@pytest.fixture
def table(editor):
    """90 by 66 m, with Blue's strip to the north and Red's to the south."""
    with editor.answering(lambda dialog: (push(dialog, "28 mm squads"), push(dialog, "OK"))):
        editor.keys("Ctrl+N")
    draw_zones(editor, (0.2, 0.2, 89.8, 15), (0.2, 51, 89.8, 65.8))
    return editor


def name_box(editor, thing):
    editor.settle()
    editor.canvas.viewport().grab()
    box = editor.canvas.labels.names[thing.id]
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


def test_a_zone_s_name_makes_way_for_a_squad_and_comes_back(table):
    zone = table.board.terrain[0]
    usual = name_box(table, zone)
    table.keys("Q")
    table.click(usual.center())
    moved = name_box(table, zone)
    viewport = table.canvas.map_viewport
    assert not any(moved.intersects(unit_box(viewport, table.board, unit)) for unit in table.board.units)
    assert viewport.rect_of(zone.bounds).contains(moved)
    table.keys("Ctrl+Z")
    assert name_box(table, zone) == usual


def test_a_squad_s_handles_do_not_strike_through_its_name(table):
    table.keys("Q")
    table.click((20, 8))
    table.keys("V")
    models = table.view.selected_units
    assert {model.facing for model in models} == {180}
    table.canvas.viewport().grab()
    [named_model] = [model for model in models if model.id in table.canvas.labels.names]
    assert not any(map(name_box(table, named_model).contains, along_front(table.canvas.map_viewport, models)))


def test_a_seen_squad_has_one_badge_a_model_and_a_lone_model_has_both(table):
    table.keys("Q")
    pick(table.bench, "Side to place", "Red")
    table.click((20, 58))
    pick(table.bench, "Side to place", "Blue")
    table.keys("U")
    table.click((20, 8))
    table.settle()
    legend = table.bench.findChild(Legend)
    assert "Unit seen" in legend.accessibleDescription()
    assert "In the open" not in legend.accessibleDescription()
    table.keys("V")
    table.click(table.board.units[0].at)
    table.settle()
    assert "Unit seen, In the open" in legend.accessibleDescription()


def test_a_new_table_gives_its_scale_by_the_inch_and_forgets_the_old_pointer(editor):
    def answer(dialog):
        push(dialog, "Tanks and battalions")
        assert any("at 50 m to the inch" in label.text() for label in dialog.findChildren(QLabel))
        push(dialog, "OK")

    editor.open(size=SIZE).move((900, 900))
    assert named(editor.bench, "Pointer position").text()
    with editor.answering(answer):
        editor.keys("Ctrl+N")
    assert not named(editor.bench, "Pointer position").text()


def test_one_model_s_handle_does_not_strike_through_its_name(table):
    table.keys("U")
    table.click((20, 8))
    table.keys("V")
    [model] = table.board.units
    box = name_box(table, model)
    centre = table.pixel(model.at)
    assert model.facing == 180
    assert not any(box.contains(centre + QPointF(0, down)) for down in range(60))
