import math

import pytest
import shapely
from PySide6.QtWidgets import QWidget

from deadground.editor.widgets.inputs import ChoiceBox
from deadground.model.terrain.types import TERRAIN_TYPES
from tests.boards import box
from tests.editor.driver import CTRL, RIGHT, SHIFT, flush, named, pick, push

LINES = ("hedge", "bocage", "wall", "trench", "road", "river", "ruined-wall", "fence")
TRIANGLE = ((400, 400), (1200, 400), (800, 1100))


def circle(centre, radius, count=60):
    turns = (2 * math.pi * step / count for step in range(count + 1))
    return [(centre[0] + radius * math.cos(turn), centre[1] + radius * math.sin(turn)) for turn in turns]


def test_every_kind_of_terrain_is_drawn_with_its_key_and_is_one_step_of_history(editor):
    for kind in TERRAIN_TYPES:
        editor.keys("F5", "V")
        terrain = editor.board.types[kind]
        editor.keys(terrain.key) if terrain.key else push(editor.bench.tool_palette, terrain.name)
        assert "Enter" in editor.bench.hint.text()
        editor.click(*TRIANGLE)
        editor.keys("Return")
        (piece,) = editor.board.terrain
        assert (piece.kind, piece.points, piece.is_line) == (kind, TRIANGLE, kind in LINES)
        assert editor.view.selection == (piece.id,)
        editor.keys("Ctrl+Z")
        assert not editor.board.terrain


@pytest.mark.parametrize(
    ("key", "kind"),
    [
        ("W", "woods"),
        ("F", "forest"),
        ("J", "jungle"),
        ("H", "hedge"),
        ("B", "building"),
        ("S", "smoke"),
        ("C", "contour"),
    ],
)
def test_the_main_tools_have_their_initials_as_keys(editor, key, kind):
    editor.keys(key)
    editor.click(*TRIANGLE[:2])
    editor.double_click(TRIANGLE[2])
    assert [(piece.kind, piece.points) for piece in editor.board.terrain] == [(kind, TRIANGLE)]


def test_drawn_woods_are_painted_green(editor):
    before = editor.colour_at((800, 600))
    editor.keys("F5")
    push(editor.bench, "Woods")
    editor.click(*TRIANGLE, TRIANGLE[0])
    after = editor.colour_at((800, 600))
    assert before.red() >= before.green()
    assert after.green() > after.red()


def test_a_click_on_the_first_point_closes_a_hedge(editor):
    editor.keys("H")
    editor.click(*TRIANGLE, (403, 402))
    assert editor.board.terrain[0].points == (*TRIANGLE, TRIANGLE[0])


def test_backspace_drops_a_point_and_escape_the_outline(editor):
    editor.keys("W")
    editor.click(*TRIANGLE, (100, 1500))
    editor.keys("Backspace", "Return")
    assert editor.board.terrain[0].points == TRIANGLE
    editor.click((1500, 1500), (1900, 1500), (1900, 1900))
    editor.keys("Escape", "Return")
    assert len(editor.board.terrain) == 1


def test_too_few_points_are_kept_and_explained(editor):
    editor.keys("W")
    editor.click(*TRIANGLE[:2])
    editor.keys("Return")
    assert "at least 3 points" in editor.message
    editor.click(TRIANGLE[2])
    editor.keys("Return")
    assert editor.board.terrain[0].points == TRIANGLE


def test_a_freehand_stroke_is_smoothed_and_simplified(editor):
    shaky = [(x + 4 * (-1) ** step, y) for step, (x, y) in enumerate(circle((1000, 1000), 400, 240))]
    editor.keys("F")
    editor.drag(*shaky)
    (forest,) = editor.board.terrain
    assert forest.shape.area == pytest.approx(math.pi * 400**2, rel=0.03)
    assert forest.shape.length == pytest.approx(2 * math.pi * 400, rel=0.03)
    assert len(forest.points) < 60


def test_a_straight_drag_makes_a_straight_hedge_and_no_wood(editor):
    editor.keys("H")
    editor.drag((200, 300), (600, 300), (1000, 300))
    assert editor.board.terrain[0].points == ((200, 300), (1000, 300))
    editor.keys("W")
    editor.drag((200, 900), (600, 900), (1000, 900))
    assert len(editor.board.terrain) == 1
    assert "encloses nothing" in editor.message


def test_a_straight_drag_from_corner_to_corner_makes_a_box_of_any_area(editor):
    editor.keys("W")
    editor.drag((200, 200), (420, 290), (590, 420), (800, 500))
    [wood] = editor.board.terrain
    assert wood.shape.equals(shapely.box(200, 200, 800, 500))


def test_a_new_tool_s_hint_is_not_covered_by_the_last_one_s_complaint(editor):
    editor.keys("W")
    editor.drag((200, 900), (1000, 900))
    assert editor.message
    editor.keys("U")
    assert not editor.message and editor.bench.hint.isVisible()


def test_every_tool_s_options_and_tile_can_be_read_on_a_laptop(editor):
    for tool in editor.bench.toolbox.tools:
        editor.bench.modes.reach(tool.modes)
        push(editor.bench.tool_palette, tool.name)
        flush()
        shown = editor.bench.options_bar.findChildren(QWidget)
        cut = [one for one in shown if one.isVisible() and one.width() < one.minimumSizeHint().width()]
        boxes = [one for one in shown if isinstance(one, ChoiceBox) and one.isVisible()]
        assert not cut + [one for one in boxes if one.shown_text != one.currentText()], tool.name
        tile = named(editor.bench.tool_palette, tool.name)
        assert tile.fontMetrics().size(0, tile.text()).width() <= tile.width(), tool.name


def test_a_building_is_dragged_out_as_a_rectangle_and_with_shift_a_square(editor):
    editor.keys("B")
    editor.drag((300, 300), (400, 350), (500, 400))
    editor.drag((1000, 1000), (1300, 1100), modifiers=SHIFT)
    assert [piece.bounds for piece in editor.board.terrain] == [
        (300, 300, 500, 400),
        (1000, 1000, 1300, 1300),
    ]
    assert editor.board.terrain[0].shape.area == 200 * 100


def test_any_area_can_be_a_rectangle_or_an_ellipse(editor):
    editor.keys("W")
    push(editor.bench, "Ellipse")
    editor.drag((200, 200), (1000, 600))
    push(editor.bench, "Rectangle")
    editor.drag((200, 1000), (1000, 1400))
    oval, oblong = editor.board.terrain
    assert oval.shape.area == pytest.approx(math.pi * 400 * 200, rel=0.01)
    assert oblong.shape.area == 800 * 400


def test_a_contour_inside_another_takes_the_next_level(editor):
    editor.open(terrain=[{"kind": "contour", "level": -1, "points": box(1300, 100, 1900, 700)}])
    editor.keys("C")
    for corners in (
        box(100, 100, 1000, 1000),
        box(200, 200, 900, 900),
        box(300, 300, 800, 800),
        box(100, 1200, 600, 1800),
        box(1400, 200, 1800, 600),
    ):
        editor.click(*corners)
        editor.keys("Return")
    assert [piece.level for piece in editor.board.terrain] == [-1, 1, 2, 3, 1, -2]


def test_an_outline_that_crosses_itself_becomes_valid_pieces(editor):
    editor.keys("W")
    editor.click((200, 200), (1000, 1000), (1000, 200), (200, 1000))
    editor.keys("Return")
    assert [shapely.Polygon(piece.points).is_valid for piece in editor.board.terrain] == [True, True]
    assert sum(piece.shape.area for piece in editor.board.terrain) == 800 * 800 / 2
    editor.keys("Ctrl+Z")
    assert not editor.board.terrain


def test_points_snap_to_vertices_and_edges_unless_ctrl_is_held(editor):
    editor.open(terrain=[{"kind": "woods", "points": box(500, 500, 1000, 1000)}])
    editor.keys("H")
    editor.click((1008, 1009), (700, 492))
    editor.click((508, 1009), modifiers=CTRL)
    editor.keys("Return")
    assert editor.board.terrain[1].points == ((1000, 1000), (700, 500), (508, 1009))


def test_points_snap_to_a_square_grid_or_to_the_corners_of_hexes(editor):
    editor.keys("H")
    push(editor.bench, "Snap to grid")
    editor.click((320, 480), (1160, 830))
    editor.keys("Return")
    assert editor.board.terrain[0].points == ((300, 500), (1200, 800))
    editor.open(grid=200, grid_style="hex")
    editor.click((110, 410), (400, 290))
    editor.keys("Return")
    side = 200 / math.sqrt(3)
    assert sum(editor.board.terrain[0].points, ()) == pytest.approx((side, 400, 3.5 * side, 300))


def test_shift_holds_a_line_to_steps_of_15_degrees(editor):
    editor.keys("L")
    editor.click((500, 500))
    editor.click((1000, 1040), modifiers=SHIFT)
    editor.keys("Return")
    x, y = editor.board.terrain[0].points[1]
    assert x - 500 == pytest.approx(y - 500)


def test_a_clearing_is_a_hole_in_woods_and_a_gap_in_a_hedge(editor):
    hedge = {"id": "h", "kind": "hedge", "points": [[100, 700], [1900, 700]]}
    editor.open(terrain=[{"id": "w", "kind": "woods", "points": box(200, 200, 1200, 1200)}, hedge])
    editor.keys("X")
    editor.click(*box(500, 500, 900, 900))
    editor.keys("Return")
    woods, *hedges = editor.board.terrain
    assert (woods.id, len(woods.holes), woods.shape.area) == ("w", 1, 1000**2 - 400**2)
    assert sorted(piece.shape.length for piece in hedges) == [400, 1000]


def test_undo_drops_the_last_point_of_an_outline_and_a_right_click_finishes_it(editor):
    assert not editor.bench.commands["Undo"].isEnabled()
    editor.keys("W")
    editor.click(*TRIANGLE, (100, 1500))
    editor.keys("Ctrl+Z")
    editor.click((1500, 1500), button=RIGHT)
    assert editor.board.terrain[0].points == TRIANGLE


def test_a_shape_chosen_for_areas_leaves_lines_alone(editor):
    editor.keys("F")
    push(editor.bench, "Ellipse")
    editor.keys("H")
    editor.drag((200, 300), (600, 500), (1000, 700))
    assert len(editor.board.terrain[0].points) == 2


def test_a_zone_is_an_objective_or_a_side_s_deployment(editor):
    editor.keys("Z")
    editor.click(*TRIANGLE, TRIANGLE[0])
    pick(editor.bench, "Zone to draw", "Red deployment")
    editor.click(*box(100, 1300, 900, 1900), (100, 1300))
    assert [piece.side for piece in editor.board.terrain] == [None, "red"]


def test_a_grid_pulls_only_while_it_is_shown(editor):
    editor.keys("H")
    push(editor.bench, "Snap to grid")
    assert editor.board.grid_style == "square"
    push(editor.panel("Layers"), "Show Grid")
    assert not editor.bench.commands["Snap to grid"].isChecked()
    editor.click((320, 480), (1160, 830))
    editor.keys("Return")
    assert editor.board.terrain[0].points == ((320, 480), (1160, 830))
