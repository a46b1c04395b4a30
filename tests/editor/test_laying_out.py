"""Laying out a table: new maps, rows, hedged fields, smoothing and typed places."""

import math
import re
from itertools import groupby

import pytest
import shapely

from deadground import load
from deadground.bundled import MAPS
from deadground.model.edits.shaping import ellipse
from tests.boards import box
from tests.editor.driver import named, pick, push, type_into

L_SHAPE = [[0, 0], [300, 0], [300, 100], [100, 100], [100, 400], [0, 400]]
BLOB = [
    [1000 + (200 + 40 * math.sin(3 * turn)) * math.cos(turn + 1), 900 + 120 * math.sin(turn + 0.6)]
    for turn in (step * math.tau / 30 for step in range(30))
]


def of_kind(editor, kind):
    return [piece for piece in editor.board.terrain if piece.kind == kind]


def inspect(editor, *terrain, **fields):
    editor.open(terrain=list(terrain), **fields)
    editor.keys("Ctrl+A")
    return editor.panel("Inspector")


def test_a_ridge_two_woods_ten_houses_and_six_hedged_fields_take_under_35_actions(editor):
    actions = 0

    def count(act, worth=1):
        def counted(*arguments):
            nonlocal actions
            actions += worth
            act(*arguments)

        return counted

    key = count(editor.keys)
    drag = count(editor.drag)
    click = count(push)
    choose = count(pick, 2)
    key("C")
    for inset in (0, 90, 180):
        drag(*ellipse((100 + inset, 100 + inset), (700 - inset, 1900 - inset)))
    key("W")
    for left in (900, 1500):
        drag(*ellipse((left, 100), (left + 400, 500)))
    key("B")
    click(editor.bench, "A row along a line")
    for y in (700, 800):
        drag((1000, y), (1150, y), (1330, y))
    key("E")
    click(editor.bench, "Rectangle")
    choose(editor.bench, "Edge to put round it", "Hedge")
    for left in (900, 1200, 1500):
        for top in (1100, 1400):
            drag((left, top), (left + 300, top + 300))

    assert [piece.level for piece in of_kind(editor, "contour")] == [1, 2, 3]
    assert [len(of_kind(editor, kind)) for kind in ("woods", "building", "field")] == [2, 10, 6]
    hedges = [piece.shape for piece in of_kind(editor, "hedge")]
    assert all(shapely.union_all(hedges).covers(field.shape.boundary) for field in of_kind(editor, "field"))
    # Three lines of 900 m and four of 600 m: no side between two fields is hedged twice.
    assert sum(hedge.length for hedge in hedges) == pytest.approx(3 * 900 + 4 * 600)
    assert actions == 21


def test_a_row_of_houses_follows_a_bend_without_overlapping_and_is_one_step(editor):
    editor.keys("B")
    push(editor.bench, "A row along a line")
    editor.click((200, 200), (800, 200), (800, 900))
    editor.keys("Return")
    houses = [piece.shape for piece in editor.board.terrain]
    assert houses[0].centroid.coords[0] == pytest.approx((200, 200))
    assert houses[-1].centroid.coords[0] == pytest.approx((800, 900))
    assert shapely.union_all(houses).area == pytest.approx(sum(house.area for house in houses))
    for house, lies_across in ((houses[0], True), (houses[-1], False)):
        left, top, right, bottom = house.bounds
        assert (right - left > bottom - top) == lies_across
    editor.keys("Ctrl+Z")
    assert not editor.board.terrain


def test_each_tool_keeps_its_own_shape(editor):
    editor.keys("H")
    push(editor.bench, "Rectangle")
    editor.keys("S")
    editor.drag((200, 200), (900, 200), (550, 900), (200, 200))
    editor.keys("H")
    editor.drag((1200, 200), (1500, 600))
    smoke, hedge = editor.board.terrain
    assert smoke.shape.area == pytest.approx(700 * 700 / 2, rel=0.05)
    assert hedge.shape.length == 2 * (300 + 400)


def test_a_field_is_walled_in_one_step_and_only_once(editor):
    crossing = {"kind": "wall", "points": [[300, 0], [300, 900]]}
    inspect(editor, {"kind": "field", "points": box(100, 100, 500, 400)}, crossing)
    editor.menu("Edit", "Surround with", "A wall")
    assert [wall.shape.length for wall in of_kind(editor, "wall")] == [900, 1400]
    editor.keys("Ctrl+A")
    editor.menu("Edit", "Surround with", "A wall")
    assert editor.message == "There is a wall all round that already."


def test_smoothing_rounds_corners_but_keeps_ends_and_the_table_s_edge(editor):
    road = {"kind": "road", "points": [[100, 1000], [600, 1000], [600, 1500]]}
    woods = ({"kind": "woods", "points": box(left, 200, left + 400, 600)} for left in (800, 0))
    inspect(editor, *woods, road)
    editor.keys("Shift+M")
    free, at_edge, road = editor.board.terrain
    # The first cut takes an eighth of a square, and the second a thirty-second.
    assert free.shape.area == pytest.approx(400 * 400 * (1 - 1 / 8 - 1 / 32))
    assert {(0, 200), (0, 600)} <= set(at_edge.points)
    assert (road.points[0], road.points[-1]) == ((100, 1000), (600, 1500))
    assert (600, 1000) not in road.points
    editor.keys(*["Shift+M"] * 6)
    assert all(len(piece.points) < 100 for piece in editor.board.terrain)


def test_a_tournament_piece_is_typed_in_from_any_edge(editor):
    ruin = {"kind": "building", "points": box(10, 10, 14, 13)}
    panel = inspect(editor, ruin, size=[90, 66], metres_per_inch=1.5, length_unit="inches")
    typed = {"Width": "6", "Depth": "12", "Angle": "90", "From the right": "10", "From the bottom": "4"}
    for label, text in typed.items():
        type_into(panel, label, text)
    inches = [metres / 1.5 for metres in editor.board.terrain[0].bounds]
    assert inches == pytest.approx([60 - 10 - 12, 44 - 4 - 6, 60 - 10, 44 - 4])
    assert [named(panel, label).text() for label in ("Width", "Angle", "From the left")] == [
        '6"',
        "90°",
        '38"',
    ]
    before = editor.board
    for text, complaint in (("0", "Width: must be more than 0."), ("", "Width: must not be blank.")):
        type_into(panel, "Width", text)
        assert (named(panel, "Problem").text(), editor.board) == (complaint, before)


@pytest.mark.parametrize("points", [L_SHAPE, BLOB, ellipse((0, 0), (300, 300)), ellipse((0, 0), (100, 300))])
def test_a_typed_size_and_angle_are_read_back_whatever_the_outline(editor, points):
    panel = inspect(editor, {"kind": "woods", "points": points})
    typed = {"Angle": "70°", "Width": "150 m", "Depth": "620 m"}
    for label, text in typed.items():
        type_into(panel, label, text)
    assert {label: named(panel, label).text() for label in typed} == typed
    left, top, right, bottom = shapely.affinity.rotate(editor.board.terrain[0].shape, -70).bounds
    assert (right - left, bottom - top) == pytest.approx((150, 620), abs=0.01)


def test_several_pieces_are_placed_as_one(editor):
    wall = {"kind": "wall", "points": [[100, 100], [300, 100]]}
    panel = inspect(editor, {"kind": "field", "points": box(100, 100, 500, 400)}, wall)
    type_into(panel, "From the top", "1000")
    assert [piece.bounds for piece in editor.board.terrain] == [
        (100, 1000, 500, 1300),
        (100, 1000, 300, 1000),
    ]


def test_the_inspector_folds_what_matters_less_and_says_what_is_set_there(editor):
    editor.open(units=[{"at": [500, 500], "status": ["dug-in"]}, {"at": [900, 900], "type": "afv"}])
    editor.click((500, 500))
    panel = editor.panel("Inspector")
    assert sum(widget.isVisible() for widget in panel.form.inputs.values()) <= 7
    assert named(panel, "Status").text() == "Status: dug in"
    push(panel, "Status")
    editor.click((900, 900))
    assert panel.form.inputs["Closed up"].isVisible()


@pytest.mark.parametrize(
    ("game", "inches", "unit", "rules", "mm", "metres"),
    [
        ("Tanks and battalions", (72, 48), "metres", "combined", "16", 10),
        ("15 mm companies", (72, 48), "inches", "combined", "70", 7),
        ("28 mm squads", (60, 44), "inches", "skirmish", "127", 7.5),
    ],
)
def test_new_suits_the_table_and_model_heights_to_the_game(editor, game, inches, unit, rules, mm, metres):
    with editor.answering(lambda dialog: (push(dialog, game), push(dialog, "OK"))):
        editor.keys("Ctrl+N")
    board = editor.board
    assert tuple(side / board.metres_per_inch for side in board.size) == inches
    assert (board.length_unit, board.rules, editor.bench.modes.current) == (unit, rules, "Draw")
    editor.keys("B")
    editor.drag((10, 10), (board.size[0] / 4, board.size[1] / 4))
    type_into(editor.panel("Inspector"), "Model, in mm", mm)
    assert editor.board.terrain[0].height == pytest.approx(metres)


def test_new_offers_other_rules_and_sloping_hills_which_can_be_stepped_again(editor):
    def choose(dialog):
        push(dialog, "More")
        assert named(dialog, "Optics").accessibleDescription().startswith("For night")
        push(dialog, "Optics")
        pick(dialog, "Hills", "Sloping between the contours")
        push(dialog, "OK")

    with editor.answering(choose):
        editor.keys("Ctrl+N")
    assert (editor.board.rules, editor.board.house_rules) == ("optics", {"relief": {"use": "slopes"}})
    with editor.answering(
        lambda dialog: (pick(dialog, "Hills", "Stepped, like foam layers"), push(dialog, "OK"))
    ):
        editor.keys("Ctrl+T")
    assert editor.board.house_rules == {}


def test_at_night_the_weather_panel_gives_the_range_in_the_dark_and_into_light(editor):
    editor.open(load(MAPS / "night-raid.dgmap"))
    editor.view.select([editor.board.units[0].id])
    panel = editor.panel("Weather")
    assert re.search(r"can see 250 m .*, or 1500 m .* into a lit area", panel.summary.text())
    assert [period for period, _ in groupby(panel.slider.periods)] == [
        "night",
        "dawn",
        "day",
        "dusk",
        "night",
    ]
