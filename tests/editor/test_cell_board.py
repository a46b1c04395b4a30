"""Drawing and playing on a board of hexes or squares."""

import math
from itertools import pairwise

import pytest
import shapely

from deadground import MapError
from deadground.model.edits.brush import level_at
from tests.boards import box
from tests.editor.driver import CTRL, SHIFT, type_into


@pytest.fixture
def hexes(editor):
    return editor.open(size=[1200, 900], grid_style="hex", rules="hexes")


def at(editor, names):
    """A little off the centre of each cell, as a hand is."""
    return [(x + 9, y - 7) for x, y in map(editor.board.cells.point_named, names.split())]


def cells_of(editor, kind):
    grid = editor.board.cells
    pieces = [piece for piece in editor.board.terrain if piece.kind == kind]
    area = shapely.union_all([piece.shape for piece in pieces])
    cells = grid.overlapped(area).tolist()
    assert sum(piece.shape.area for piece in pieces) == pytest.approx(
        shapely.area(shapely.polygons(grid.corners(cells))).sum()
    )
    return " ".join(grid.name(cell) for cell in cells)


def test_a_brush_paints_whole_cells_in_place_of_other_cover_and_rubs_them_out(hexes):
    hexes.keys("W")
    hexes.drag(*at(hexes, "0302 0306"))
    hexes.click(*at(hexes, "0403"))
    assert cells_of(hexes, "woods") == "0302 0303 0304 0305 0306 0403"
    assert len(hexes.board.terrain) == 1
    hexes.keys("S")
    hexes.click(*at(hexes, "0302"))
    hexes.keys("F")
    hexes.click(*at(hexes, "0305"))
    assert [cells_of(hexes, kind) for kind in ("woods", "forest")] == ["0302 0303 0304 0306 0403", "0305"]
    hexes.keys("W")
    hexes.drag(*at(hexes, "0304 0306"), modifiers=SHIFT)
    assert [cells_of(hexes, kind) for kind in ("woods", "forest")] == ["0302 0303 0403", "0305"]
    hexes.keys("Ctrl+Z")
    assert cells_of(hexes, "woods") == "0302 0303 0304 0306 0403"


def test_joining_two_woods_loses_no_name_and_spares_what_is_locked(editor):
    terrain = [
        {"kind": "woods", "name": "West", "points": box(100, 100, 200, 200)},
        {"kind": "woods", "name": "East", "points": box(300, 100, 400, 200)},
        {"kind": "field", "points": box(200, 100, 300, 200)},
    ]
    editor.open(size=[900, 700], grid_style="square", rules="hexes", terrain=terrain)
    editor.view.set(locked=frozenset({"field"}))
    editor.keys("W")
    editor.drag(*at(editor, "C2 D2"))
    found = [(piece.name, piece.bounds) for piece in editor.board.terrain]
    assert found == [
        ("West", (100, 100, 300, 200)),
        ("East", (300, 100, 400, 200)),
        ("", (200, 100, 300, 200)),
    ]


def test_the_contour_brush_raises_and_lowers_from_the_first_cell(hexes):
    def levels():
        return [level_at(hexes.board, point) for point in at(hexes, "0502 0503 0504 0505 0506")]

    hexes.keys("C")
    hexes.drag(*at(hexes, "0502 0504"))
    hexes.drag(*at(hexes, "0504 0505"))
    assert levels() == [1, 1, 2, 2, 0]
    hexes.click(*at(hexes, "0505"), modifiers=SHIFT)
    assert levels() == [1, 1, 2, 1, 0]
    hexes.drag(*at(hexes, "0506 0504"), modifiers=SHIFT)
    assert levels() == [1, 1, -1, -1, -1]
    hexes.click(*at(hexes, "0505"))
    assert levels() == [1, 1, -1, 0, -1]


def test_a_road_runs_between_centres_and_a_hedge_along_sides(hexes):
    hexes.keys("D")
    hexes.drag(*at(hexes, "0202 0605"))
    hexes.keys("H")
    hexes.drag((100, 700), (900, 702))
    road, hedge = hexes.board.terrain
    grid = hexes.board.cells
    assert grid.centred(road.points).tolist() == list(map(list, road.points))
    assert road.shape.length == pytest.approx(500)
    assert hedge.shape.length > 800
    assert [math.dist(*leg) for leg in pairwise(hedge.points)] == pytest.approx(
        [100 / math.sqrt(3)] * (len(hedge.points) - 1)
    )
    whole = hedge.shape.length
    hexes.drag(*hedge.points[2:5], modifiers=SHIFT)
    left = [piece.shape.length for piece in hexes.board.terrain if piece.kind == "hedge"]
    assert (len(left), sum(left)) == (2, pytest.approx(whole - 200 / math.sqrt(3)))


def test_the_tools_draw_outlines_again_under_other_rules(hexes):
    hexes.view.commit("Change the rules", hexes.board.replace(rules="combined"))
    hexes.keys("W")
    hexes.click((200, 200), (600, 200), (400, 500))
    hexes.keys("Return")
    assert len(hexes.board.terrain[0].points) == 3


def test_units_snap_to_centres_face_a_side_and_step_by_cells(hexes):
    grid = hexes.board.cells
    [start] = at(hexes, "0404")
    hexes.keys("U")
    hexes.drag(start, (start[0] + 200, start[1] + 30))
    [unit] = hexes.board.units
    assert (unit.at, unit.facing) == (grid.point_named("0404"), 120)
    hexes.keys("V")
    hexes.press(unit.at)
    hexes.move(*at(hexes, "0805"))
    assert hexes.bench.toolbox.tool.gesture.readout == "4 hexes"
    hexes.release(*at(hexes, "0805"))
    hexes.keys("Right", "Up")
    assert hexes.board.units[0].at == pytest.approx(grid.point_named("0904"))
    hexes.drag(hexes.board.units[0].at, (300, 300), modifiers=CTRL)
    assert hexes.board.units[0].at == pytest.approx((300, 300), abs=2)


def test_a_second_unit_in_a_cell_stands_where_both_show(editor):
    units = [{"id": "a", "at": "0303"}, {"id": "b", "at": "0606"}]
    editor.open(size=[1200, 900], grid_style="hex", rules="hexes", units=units)
    editor.drag(*(unit.at for unit in editor.board.units))
    moved, still = (unit.at for unit in editor.board.units)
    assert editor.board.cells.cell_at(moved) == editor.board.cells.cell_at(still)
    assert math.dist(moved, still) > 30


def test_the_ruler_counts_hexes_and_marks_what_each_adds(hexes):
    hexes.keys("F")
    hexes.click(*at(hexes, "0504"))
    crossed, aside = ((x + 25, y + 20) for x, y in at(hexes, "0503 0703"))
    assert hexes.colour_at(crossed) == hexes.colour_at(aside)
    hexes.keys("R")
    hexes.drag(*at(hexes, "0502 0506"))
    panel = hexes.panel("Sight line")
    assert "4 hexes, bearing 180°" in panel.summary.text()
    assert "Hindrance: 2, from forest in 0504 (+2)" in panel.steps.toPlainText()
    assert [mark.adds for mark in panel.section().cells] == [0, 2, 0]
    hexes.settle()
    assert hexes.colour_at(crossed) != hexes.colour_at(aside)


def test_a_move_is_typed_in_cells(editor):
    editor.open(size=[1200, 900], grid_style="hex", rules="hexes", units=[{"id": "a", "at": "0303"}])
    editor.view.select(["a"])
    form = editor.panel("Inspector").form
    form.unfold()
    for typed, metres, shown in (("4", 400, "4 hexes"), ("1 hex", 100, "1 hex"), ("250 m", 250, "2.5 hexes")):
        type_into(form, "Move", typed)
        assert (editor.board.unit("a").move, form.inputs["Move"].text()) == (metres, shown)


def test_a_grid_too_fine_to_play_on_is_refused(hexes):
    with pytest.raises(MapError, match="too many to play on"):
        hexes.view.commit("Table and scale", hexes.board.replace(grid=1))
    assert hexes.board.grid == 100
