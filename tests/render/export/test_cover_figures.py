"""Figures of what hides a model: their words, their shading and their magnification."""

import pytest

from deadground.render.export.pictures import side_view
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.render.views.base import PerspectiveScene
from deadground.render.views.eye.view import EyeView
from deadground.rules.context import RulesContext
from tests.boards import box, make_board
from tests.render.export.exports import YARD, groups, page, staged, yard
from tests.render.pictures import picture

pytestmark = pytest.mark.usefixtures("qapp")
BARN = YARD["terrain"][0]
HILL = {"kind": "contour", "level": 2, "points": box(150, 60, 250, 120)}
WALL = {"kind": "wall", "height": 1.1, "points": [[25, 0], [25, 20]]}
MEN = [
    {"id": "a", "side": "blue", "at": [10, 10], "facing": 90, "radius": 0.75},
    {"id": "b", "side": "red", "at": [26.2, 10], "facing": 270, "radius": 0.75},
]


def skirmish(terrain, units=MEN):
    return make_board(size=[90, 20], metres_per_inch=1.5, rules="skirmish", terrain=terrain, units=units)


@pytest.mark.parametrize(
    ("terrain", "frame", "words"),
    [
        ([HILL], None, "Dead ground"),
        ([BARN], None, "Out of sight"),
        ([BARN, HILL], None, "Dead ground or out of sight"),
        ([BARN, HILL], [300, 150, 600, 350], "Out of sight"),
        ([BARN, HILL], [100, 0, 300, 100], "Dead ground"),
    ],
)
def test_only_what_a_hill_hides_is_called_dead_ground(terrain, frame, words):
    assert words in groups(page(yard(terrain=terrain), units=["scout"], frame=frame))["legend"]


def test_a_legend_names_the_observer_s_side_if_an_enemy_has_the_same_name():
    assert "For Soldier (Blue)" in groups(page(skirmish([WALL]), units=["a"]))["legend"]
    assert "For scout" in groups(page(units=["scout"]))["legend"]


@pytest.mark.parametrize("zoom", [1, 2.5, 5])
def test_a_zoom_magnifies_a_target_from_9_percent_of_the_picture_as_in_the_first_release(zoom):
    board = yard()
    frame = Viewport(0, 0, 1, 480, 240)
    scene = PerspectiveScene(RulesContext(board), load_theme("colour"))
    model = EyeView(scene, frame, board.unit("scout"), board.unit("sentry"), zoom).models["sentry"]
    assert model.height == pytest.approx(0.09 * zoom * frame.height, rel=0.01)
    assert frame.rect.contains(model.box)


def test_an_eye_view_names_no_model_that_is_over_the_top_of_the_picture():
    hill = {"kind": "contour", "level": 2, "points": box(52, 0, 80, 20)}
    tank = {"id": "tank", "side": "red", "type": "afv", "at": [58, 15], "radius": 1.5}
    board = skirmish([WALL, hill], [*MEN, tank])
    words = groups(page(board, view="eye", units=["a", "b"], width_mm=120))["labels"]
    assert words[:2] == ["Soldier (Red):", "Partly visible, so in cover"] and "Tank" not in words


@pytest.mark.parametrize(("terrain", "is_masked"), [([WALL], True), ([], False)])
def test_a_side_view_shades_what_a_wall_hides_of_a_man(terrain, is_masked):
    figure = staged(skirmish(terrain), view="side", profile=["a", "b"])
    view = side_view(figure, 500, is_annotated=True)
    man = view.models["b"]
    pixels = picture(view.viewport, view.paint_scene)
    # Shade is a deep blue, and the sky behind him a pale one.
    knee, head = (pixels[int(man.foot.y() - share * man.height), -4, 0] < 175 for share in (0.25, 0.9))
    assert (knee, head) == (is_masked, False)


def test_a_name_in_a_side_view_keeps_off_a_line_that_climbs(monkeypatch):
    gun = MEN[0] | {"type": "heavy-weapon", "drawing": "towed-gun", "name": "Anti-tank gun"}
    board = skirmish(
        [{"kind": "contour", "points": box(30, 0, 60, 20)}], [gun, MEN[1] | {"type": "afv", "at": [36, 10]}]
    )
    view = side_view(staged(board, view="side", profile=["a", "b"]), 480, is_annotated=True)
    names = []
    monkeypatch.setattr(view, "paint_name", lambda painter, at, name: names.append((at, name)))
    picture(view.viewport, view.paint_lettering)
    [(at, name)] = [each for each in names if each[1].text == "Anti-tank gun"]
    assert at.y() + name.height < view.layout.line_at(at.x() + name.width)
