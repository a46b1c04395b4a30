"""Side and eye views show what the verdict says, and nothing in them floats or is buried."""

import functools

import numpy as np
import pytest
import shapely

import deadground
from deadground.bundled import MAPS
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.render.views.base import PerspectiveScene
from deadground.render.views.eye.view import EyeView
from deadground.render.views.side.view import SideView
from deadground.render.views.table import TableModel, TableView
from deadground.rules.context import RulesContext
from deadground.rules.visibility import section
from tests.boards import box, make_board
from tests.render.export.exports import groups, page
from tests.render.pictures import picture, rgb

pytestmark = pytest.mark.usefixtures("qapp")
FRAME = Viewport(0, 0, 1, 640, 320)
WIDTHS = pytest.mark.parametrize("width", [320, 640])
HIDDEN = [
    ("mill-ridge", "panther", "su76"),
    ("mill-ridge", "su76", "panther"),
    ("mill-ridge", "panther", "t34-2"),
    ("mill-ridge", "grenadiers", "rifles"),
    ("mill-ridge", "pak", "rifles"),
    ("warstrike-skirmish", "marksmen", "raiders"),
    ("foundry-quarter", "cutthroats-m1", "marksmen-m1"),
]
HULL_DOWN = [("mill-ridge", "panther", "t34"), ("mill-ridge", "t34", "panther")]


@functools.cache
def scene_of(name):
    return PerspectiveScene(RulesContext(deadground.load(MAPS / f"{name}.dgmap")), load_theme("colour"))


def side(name, observer, target, width):
    scene = scene_of(name)
    ends = map(scene.context.board.unit, (observer, target))
    cut = section(scene.context, *ends, draft=True)
    return SideView(scene, Viewport(0, 0, 1, width, 0), cut, fits_height=False, is_shaded=False)


def eye(scene, observer, target):
    return EyeView(scene, FRAME, *map(scene.context.board.unit, (observer, target)))


def outline_of(model):
    polygon = model.pose.silhouette(model.foot, model.height).toFillPolygon()
    return np.array([at.toTuple() for at in polygon.toList()])


@WIDTHS
@pytest.mark.parametrize("pair", HIDDEN, ids="-".join)
def test_from_the_side_all_of_a_hidden_target_is_in_the_shade(pair, width):
    view = side(*pair, width)
    assert shapely.intersects_xy(view.shade.area, *outline_of(view.layout.ends[1]).T).all()


@WIDTHS
@pytest.mark.parametrize("pair", HULL_DOWN, ids="-".join)
def test_from_the_side_a_hull_down_tank_has_its_hull_in_the_shade_and_its_turret_out(pair, width):
    view = side(*pair, width)
    tank = view.layout.ends[1]
    ys = tank.foot.y() - np.array([0.45, 0.75]) * tank.height
    assert shapely.intersects_xy(view.shade.area, tank.foot.x(), ys).tolist() == [True, False]


@WIDTHS
@pytest.mark.parametrize("pair", HIDDEN[:5] + HULL_DOWN, ids="-".join)
def test_from_the_side_each_model_stands_on_the_ground_and_no_gun_enters_it(pair, width):
    layout = side(*pair, width).layout
    for model in layout.ends:
        xs, ys = outline_of(model).T
        assert (ys - np.interp(xs, layout.xs, layout.ground)).max() == pytest.approx(0, abs=1.5)


@pytest.mark.parametrize(
    ("target", "fields", "key"),
    [("su76", {}, ["Dead ground"]), ("t34-2", {}, ["Out of sight"]), ("su76", {"legend": False}, [])],
)
def test_a_side_view_has_a_key_to_its_shade(target, fields, key):
    board = scene_of("mill-ridge").context.board
    words = groups(page(board, view="side", units=["panther", target], **fields))["side"]
    assert [each for each in words if not each.endswith(" m")] == key


def test_an_enlarged_outline_stays_under_the_roof_that_hides_it():
    scene = scene_of("warstrike-skirmish")
    view = eye(scene, "marksmen", "raiders")
    corners = shapely.get_coordinates(scene.context.board.terrain.find("building-3").shape)
    roof = view.camera.project(
        np.insert(corners, 2, 2 * scene.context.parameters.contours("ground.storey"), 1)
    )
    assert view.models["raiders"].box.top() > roof[:, 1].min()


@pytest.mark.parametrize(("terrain", "up"), [("building", {"storey": 1}), ("field", {"elevation": 3})])
def test_to_the_eye_one_who_is_upstairs_has_boards_under_his_feet(terrain, up):
    units = [{"id": "a", "at": [5, 10], "radius": 0.7}, {"id": "b", "at": [31, 10], "radius": 0.7, **up}]
    pieces = [{"kind": terrain, "points": box(30, 4, 40, 16)}]
    board = make_board(size=[60, 20], metres_per_inch=1.5, rules="true-sight", terrain=pieces, units=units)
    scene = PerspectiveScene(RulesContext(board), load_theme("colour"))
    view = eye(scene, "a", "b")
    man = view.models["b"]
    under = picture(FRAME, view.paint_scene)[int(man.foot.y() + 0.04 * man.height), int(man.foot.x())]
    assert under.tolist() == pytest.approx(rgb(scene.theme.colour("boards.fill")), abs=12)


def test_on_the_table_a_house_is_opened_down_to_the_floor_that_a_model_stands_on():
    house = {"kind": "building", "storeys": 3, "points": box(20, 10, 40, 30)}
    man = {"id": "a", "at": [26, 20], "radius": 0.7, "storey": 1}
    board = make_board(size=[60, 40], metres_per_inch=1.5, terrain=[house], units=[man])
    scene = PerspectiveScene(RulesContext(board), load_theme("colour"))
    table = TableModel(scene, board.bounds, FRAME.width)
    view = TableView(table, FRAME, 0, 36, fits_height=True)
    x, y = view.camera.project(table.feet[0] + (6, 0, 0)).astype(int)
    assert picture(FRAME, view.paint_scene)[y, x].tolist() == rgb(scene.theme.colour("boards.fill"))


def test_the_eye_stands_back_from_a_wall_at_its_nose_to_show_the_wall_s_top_and_foot():
    wall = {"kind": "ruined-wall", "height": 5, "points": [[21, 4], [21, 16]]}
    units = [{"id": "a", "at": [20, 10], "radius": 0.7}, {"id": "b", "at": [50, 10], "radius": 0.7}]
    board = make_board(size=[60, 20], metres_per_inch=1.5, rules="true-sight", terrain=[wall], units=units)
    view = eye(PerspectiveScene(RulesContext(board), load_theme("colour")), "a", "b")
    top, foot = view.camera.project(np.array([(21, 10, 5.0), (21, 10, 0)]))[:, 1]
    assert 0 < top < view.models["b"].box.top() < foot < FRAME.height
