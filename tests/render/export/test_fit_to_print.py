"""A figure's parts agree with each other, and with its verdicts."""

import numpy as np
import pytest
import shapely

import deadground
from deadground.bundled import MAPS
from deadground.render.annotations.paths import MapProjection
from deadground.render.export.composing import compose
from deadground.render.export.label_placement import FigureLabels
from deadground.render.export.pictures import plan_viewport, side_view
from deadground.render.export.staging import stage
from deadground.render.export.writers.png import image_of
from deadground.render.primitives.shapes import sides_of
from deadground.render.views.base import PerspectiveScene
from deadground.render.views.eye.sighting import Sighting
from deadground.render.views.table import TableModel
from deadground.rules.context import RulesContext
from deadground.rules.visibility import hidden_below
from tests.boards import box, make_board
from tests.render.export.exports import BARE, YARD, groups, metre_pixels, page, pixels, staged, yard

pytestmark = pytest.mark.usefixtures("qapp")


def ridge(*terrain, target=(2400, 1200), **fields):
    """A tank at the crest of a hill two contours high looks east at another."""
    hills = [{"kind": "contour", "level": level, "points": box(1000, 800, 1500, 1600)} for level in (1, 2)]
    units = [
        {"id": "a", "side": "blue", "type": "afv", "at": [1497, 1200], "facing": 90},
        {"id": "b", "side": "red", "type": "afv", "at": list(target), "facing": 270},
    ]
    return make_board(size=[3600, 2400], rules="combined", terrain=[*hills, *terrain], units=units, **fields)


@pytest.mark.parametrize("line", [["scout", "sniper"], ["sniper", "scout"]])
def test_beside_a_plan_a_side_view_runs_the_same_way(line):
    beside = staged(profile=line, panels=["view:plan", "view:side"]).panels[1]
    for figure in (beside, staged(profile=line)):
        view = side_view(figure, 500, is_annotated=True)
        scout, sniper = (view.models[name] for name in ("scout", "sniper"))
        [(barn, _)] = view.landmarks()
        assert scout.box.right() < barn.left() < barn.right() < sniper.box.left()
        assert (scout.pose.hull, sniper.pose.hull) == (90, 270)
        start, end = view.paths_of([])[0].line[:, 0]
        assert (start < end) == (line[0] == "scout")


def test_alone_a_side_view_has_its_observer_on_the_left():
    view = side_view(staged(view="side", profile=["sniper", "scout"]), 500, is_annotated=True)
    assert view.models["sniper"].foot.x() < view.models["scout"].foot.x()


def test_a_mirrored_side_view_paints_its_models_where_it_labels_them():
    figure = {"profile": ["sniper", "scout"], "panels": ["view:side", "view:plan"], "width_mm": 80}
    picture = page(yard(units=YARD["units"][:2], terrain=[]), **BARE | figure)
    red, green, blue, _ = pixels(image_of(picture, (400, round(400 * picture.height / picture.width)))).T
    assert np.nonzero((red > 180) & (green < 110) & (blue < 40))[0].min() > 200


@pytest.mark.parametrize("gap", [40, 70, 150])
@pytest.mark.parametrize("is_enclosed", [False, True])
def test_a_hedge_just_before_a_target_in_the_open_is_shown_and_hides_none_of_it(gap, is_enclosed):
    x = 2400 - gap
    points = [[x, 1100], [x, 1300], *[[2430, 1300], [2430, 1100]] * is_enclosed]
    board = ridge({"id": "hedge", "kind": "hedge", "height": 1, "points": points})
    sighting = Sighting.of(RulesContext(board), *board.units)
    assert sighting.verdict.cover == "open"
    assert sighting.plain.board.things["hedge"].shape.intersects(
        shapely.LineString([(1497, 1200), (2400, 1200)])
    )
    assert hidden_below(sighting.plain, sighting.eye, np.array([(2400.0, 1200)]))[0] < 0.1


@pytest.mark.parametrize(("right", "is_drawn"), [(2700, False), (2950, True)])
def test_earshot_is_left_out_where_it_only_clips_the_corners(right, is_drawn):
    # The tank is heard for 1331 m, and so as far as x = 2828.
    shown = staged(ridge(), units=["a"], frame=[1000, 550, right, 1850])
    assert any("sound" in shade.style for shade in shown.overlay.shades) == is_drawn


@pytest.mark.parametrize("time", ["12:00", "23:30"])
def test_painted_smoke_is_grey_in_shade_and_by_night(time):
    smoke = {"kind": "smoke", "points": box(700, 200, 850, 300)}
    board = yard(terrain=[*YARD["terrain"], smoke], rules="combined", conditions={"time": time})
    red, _, blue = metre_pixels(board, theme="painted", units=["scout"])[235:265, 750:800].mean(axis=(0, 1))
    assert abs(blue - red) < 22


def test_hidden_smoke_leaves_no_stain_in_the_shade():
    smoke = {"kind": "smoke", "points": box(700, 230, 850, 270)}
    figure = {"theme": "painted", "units": ["scout"], "hide": ["smoke"]}
    plain, smoky = (metre_pixels(yard(terrain=[*YARD["terrain"], *more]), **figure) for more in ([], [smoke]))
    assert np.abs(plain - smoky)[240:260, 750:800].max() <= 1


def test_banks_that_meet_leave_no_crease():
    hills = [{"kind": "contour", "points": box(left, 50, left + 300, 450)} for left in (170, 530)]
    light = metre_pixels(yard(terrain=hills, units=[]), theme="painted")[150:350].mean(axis=(0, 2))
    # One bank is in shade and the other in the sun. They meet at x = 500.
    assert light[515] - light[485] > 4 * abs(light[502] - light[498])


def test_a_low_hill_stands_up_in_a_wide_table_view():
    shown = staged(ridge(), theme="painted", view="table", frame=[800, 500, 2700, 1850])
    table = TableModel(PerspectiveScene(shown.context, shown.theme), shown.window, 500)
    assert table.stretch * table.ground.highest > 0.04 * 1900


def test_a_name_keeps_off_the_wall_that_its_model_stands_at():
    wall = {"kind": "wall", "points": [[570, 200], [570, 320]]}
    shown = staged(yard(terrain=[wall]), width_mm=80)
    viewport = plan_viewport(shown, 320)
    names = FigureLabels(shown, MapProjection(viewport, shown.board, shown.theme)).unit_names
    drawn = shapely.LineString(viewport.points_to_view(np.array(wall["points"], float)))
    assert len(names) == 3
    assert not any(drawn.intersects(shapely.box(*sides_of(name.box))) for name in names)


def test_no_caption_ends_with_one_word_on_a_row():
    caption = "The StuG is in dead ground at the foot of the hill, and the knoll hides the Tiger."
    rows = groups(page(caption=caption, width_mm=80))["caption"]
    assert " ".join(rows) == caption
    assert len(rows) == 2 and " " in rows[1]


def test_a_name_that_is_crowded_out_chooses_first_in_a_second_try():
    board = deadground.load(MAPS / "foundry-quarter.dgmap")
    assert not compose(stage(board, board.figures[0].replace(width_mm=80))).left_out()
