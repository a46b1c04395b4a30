"""Marking out a table's zones, and putting squads in them."""

import pytest

from tests.editor.driver import CTRL, pick, push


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
NORTH, SOUTH, WEST = (5, 5, 2995, 500), (5, 1500, 2995, 1995), (5, 5, 400, 1995)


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
