"""Names keep off what a figure explains, and ghosts and hills tell the truth."""

import numpy as np
import pytest
import shapely

from deadground.render.annotations.paths import MapProjection, ghost_of
from deadground.render.export.label_placement import FigureLabels
from deadground.render.export.legend import legend_entries
from deadground.render.export.pictures import plan_viewport, side_view
from deadground.render.primitives.shapes import sides_of
from deadground.render.terrain.layers import terrain_layers
from tests.boards import box, make_board
from tests.render.export.exports import YARD, staged, yard
from tests.render.pictures import picture

pytestmark = pytest.mark.usefixtures("qapp")


def planned(board, **figure):
    shown = staged(board, **figure)
    plan = MapProjection(plan_viewport(shown, 640), shown.board, shown.theme)
    return shown, plan, FigureLabels(shown, plan)


def is_under_a_name(labels, plan, shape):
    drawn = shapely.transform(shape, plan.on_ground)
    return any(drawn.intersects(shapely.box(*sides_of(name.box))) for name in labels.unit_names)


def test_a_name_takes_open_ground_sooner_than_a_large_roof():
    barn = {"kind": "building", "points": box(450, 275, 750, 480)}
    _, plan, labels = planned(yard(terrain=[barn]))
    assert len(labels.unit_names) == 3
    assert not is_under_a_name(labels, plan, shapely.Polygon(barn["points"]))


def test_a_name_keeps_off_the_edge_of_a_firing_arc():
    gun = YARD["units"][0] | {"firing_arc": {"axis": 120, "half_width": 30}}
    target = YARD["units"][1] | {"at": [600, 220]}
    board = yard(rules="combined", terrain=[], units=[gun, target])
    _, plan, labels = planned(board, units=["scout"], layers=["firing-arc"])
    assert len(labels.unit_names) == 2
    assert not is_under_a_name(labels, plan, shapely.LineString([(200, 250), (1000, 250)]))


GHOST = {"kind": "ghost", "points": ["sniper", [850, 400]]}


@pytest.mark.parametrize("kind", ["move", "arrow"])
@pytest.mark.parametrize(
    ("points", "words"),
    [(["sniper", [852, 401]], "Where it will be"), ([[850, 400], [800, 280], "sniper"], "Where it was")],
)
def test_an_arrow_between_a_unit_and_its_ghost_says_which_came_first(kind, points, words):
    shown, plan, labels = planned(yard(), annotations=[GHOST, {"kind": kind, "points": points}])
    ghost, arrow = labels.paths
    assert len(ghost.line) == 1
    body = plan.body(ghost_of(ghost.placed))
    assert arrow.shape.distance(shapely.Point(body.center().toTuple())) > 0.4 * body.width()
    texts = [entry.text for entry in legend_entries([(shown, plan.viewport)], is_full=False)]
    assert [text for text in texts if text.startswith("Where")] == [words]


def test_a_ghost_keeps_its_own_line_when_the_arrow_goes_elsewhere():
    _, _, labels = planned(yard(), annotations=[GHOST, {"kind": "move", "points": ["sniper", [850, 100]]}])
    assert labels.paths[0].shape.length > 100


def test_a_joined_ghost_has_its_words_beside_it():
    notes = [GHOST | {"text": "Next turn"}, {"kind": "move", "points": ["sniper", [850, 400]]}]
    _, plan, labels = planned(yard(), annotations=notes)
    (label,) = labels.annotations
    assert label.shape.distance(shapely.Point(plan.viewport.to_view((850, 400)).toTuple())) < 25


def behind_a_hill(*tiers, **figure):
    """From two contours up, a man looks for a tank that is close behind a hill."""
    own = {"kind": "contour", "level": 2, "name": "Lookout", "points": box(100, 200, 260, 400)}
    units = [
        {"id": "a", "side": "blue", "at": [258, 300], "facing": 90},
        {"id": "b", "side": "red", "type": "afv", "at": [660, 300], "facing": 270},
    ]
    board = make_board(size=[900, 600], rules="combined", terrain=[own, *tiers], units=units)
    return side_view(staged(board, view="side", units=["a", "b"], **figure), 640, is_annotated=True)


FOOT = {"kind": "contour", "level": 1, "name": "Windmill Hill", "points": box(490, 200, 630, 400)}
TOP = {"kind": "contour", "level": 3, "points": box(520, 250, 600, 350)}


@pytest.mark.parametrize("tiers", [[FOOT], [FOOT, TOP]])
def test_a_side_view_names_the_hill_that_stops_the_line(tiers):
    view = behind_a_hill(*tiers)
    [(place, name)] = view.landmarks()
    assert name == "Windmill Hill"
    assert view.layout.x_of(490 - 258) < place.center().x() < view.layout.x_of(640 - 258)
    assert not list(behind_a_hill(*tiers, hide=["names"]).landmarks())


def test_a_hill_that_hides_a_tank_is_as_high_as_the_scale_says():
    layout = behind_a_hill(FOOT).layout
    top = np.min(layout.ground[layout.xs > layout.x_of(490 - 258)])
    assert (layout.floor - top) / layout.rise == pytest.approx(5, rel=0.1)


WOOD = {"kind": "woods", "name": "Hangman Wood", "height": 20, "points": box(420, 200, 540, 400)}


@pytest.mark.parametrize(("heights", "words"), [("metres", "20 m high"), ("contours", "4 levels high")])
def test_a_blocker_s_height_is_not_mistaken_for_a_distance(heights, words):
    [(_, name)] = behind_a_hill(WOOD, heights=heights).landmarks()
    assert name == f"Hangman Wood, {words}"


@pytest.mark.parametrize("height", [15, 20, 30])
def test_a_wood_that_hides_a_tank_is_as_high_as_the_scale_says(height):
    layout = behind_a_hill(WOOD | {"height": height}).layout
    assert (layout.floor - layout.top_of(layout.blocker)) / layout.rise == pytest.approx(height, rel=0.05)


def test_a_wood_s_name_is_on_a_card_in_a_painted_figure():
    shown, plan, labels = planned(yard(terrain=[WOOD]), theme="painted")
    layers = dict(terrain_layers(plan.viewport, shown.board, shown.theme, (), labels.lettering))

    def paint(painter):
        painter.fillRect(plan.viewport.rect, "black")
        layers["names"](painter)

    [name] = labels.lettering["names"]
    left, top, right, _ = map(round, sides_of(name.box(plan.viewport)))
    # Over the small letters, which a halo would follow down.
    row = picture(plan.viewport, paint)[top + 2, left + 3 : right - 3]
    assert (row.min(axis=1) > 100).mean() > 0.9


@pytest.mark.parametrize("points", [[[8, 10], [28, 10]], [[25, 13], [25, 17.5], [32, 17.5]]])
@pytest.mark.parametrize(("kind", "half"), [("wall", 0.37), ("hedge", 0.98), ("bocage", 2.14), ("river", 6)])
def test_the_name_of_a_line_keeps_off_its_painted_thickness(kind, half, points):
    """At 1.5 m to the inch, a model metre is 0.89 m."""
    line = {"kind": kind, "name": "Boundary", "points": points}
    board = make_board(size=[36, 30], metres_per_inch=1.5, terrain=[line])
    _, plan, labels = planned(board, theme="painted")
    (name,) = labels.lettering["names"]
    covered = shapely.box(*plan.viewport.part(name.box(plan.viewport)).bounds)
    assert half < covered.distance(shapely.LineString(points)) < half + 1
