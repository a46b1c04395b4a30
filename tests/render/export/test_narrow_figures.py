"""At a column's width, nothing hides what a figure is about."""

import numpy as np
import pytest
import shapely
from PySide6.QtGui import QImage, QPainter

import deadground
from deadground.bundled import MAPS
from deadground.render.annotations.paths import MapProjection
from deadground.render.export.blocks import legend_block
from deadground.render.export.composing import compose
from deadground.render.export.label_placement import FigureLabels
from deadground.render.export.pictures import plan_viewport, side_view
from deadground.render.export.staging import stage
from deadground.render.export.writers.png import image_of
from deadground.render.legend import LegendEntry, merged
from tests.boards import box, make_board
from tests.render.export.exports import groups, page, pixels, staged

pytestmark = pytest.mark.usefixtures("qapp")

COPSE = [[17, 24], [23, 22.5], [28, 25], [28, 31], [21, 33], [16, 30]]


def farm():
    """A barn hides the sniper, a copse hides the runner, and a low wall covers the rifleman."""
    places = {
        "Sergeant": [6, 18],
        "Sniper": [39, 6],
        "Rifleman": [37, 19],
        "Runner": [36, 31],
        "Officer": [46, 13],
    }
    base = {"shape": "round", "width": 1.5}
    units = [
        {"id": name, "side": "red" if at[0] > 6 else "blue", "at": at, "facing": 90, "base": base}
        for name, at in places.items()
    ]
    terrain = [
        {"kind": "building", "points": box(22, 5, 31, 12), "height": 6},
        {"kind": "wall", "points": [[34, 15], [35, 23]], "height": 1},
        {"kind": "woods", "points": COPSE},
    ]
    return make_board(size=[54, 36], metres_per_inch=1.5, rules="skirmish", terrain=terrain, units=units)


def crest():
    units = [
        {"id": "Low", "side": "blue", "type": "afv", "at": [300, 520], "facing": 90, "radius": 15},
        {"id": "High", "side": "red", "type": "afv", "at": [1010, 520], "facing": 270, "radius": 15},
    ]
    hill = {"kind": "contour", "points": box(1000, 300, 1500, 800)}
    return make_board(
        size=[1800, 1200], rules="contours", length_unit="centimetres", terrain=[hill], units=units
    )


@pytest.fixture
def farm_plan():
    sights = [{"kind": "sight", "points": ["Sergeant", name]} for name in ("Sniper", "Rifleman", "Runner")]
    shown = staged(farm(), width_mm=80, frame=[2, 2, 50, 35], annotations=sights, theme="painted")
    viewport = plan_viewport(shown, 356)
    return viewport, FigureLabels(shown, MapProjection(viewport, shown.board, shown.theme))


def test_a_verdict_and_its_leader_keep_off_the_wood_that_stops_the_line(farm_plan):
    viewport, labels = farm_plan
    copse = shapely.Polygon(viewport.points_to_view(np.array(COPSE, float)))
    assert len(labels.annotations) == 3
    for label in labels.annotations:
        assert not copse.intersects(label.shape)
        assert not (label.leader and copse.contains(shapely.Point(label.leader.p1().toTuple())))


def test_a_name_steps_aside_from_a_slanting_line_without_a_leader(farm_plan):
    assert [name.leader for name in farm_plan[1].unit_names] == [None] * 5


def test_a_name_that_other_names_crowd_out_gets_a_leader():
    board = deadground.load(MAPS / "bridges-on-the-aure.dgmap")
    assert not compose(stage(board, board.figures[0].replace(width_mm=80))).left_out()


@pytest.mark.parametrize("width", [372, 744])
@pytest.mark.parametrize("line", [["Low", "High"], ["High", "Low"]])
def test_a_side_view_s_line_crosses_neither_tank(line, width):
    view = side_view(staged(crest(), view="side", profile=line), width, is_annotated=True)
    sight = view.paths_of([])[0].shape
    assert sight.length > width / 3
    for model in view.models.values():
        outline = model.pose.silhouette(model.foot, model.height).toFillPolygon().toList()
        assert not shapely.MultiPoint([at.toTuple() for at in outline]).dwithin(sight, 1)


def test_a_low_side_view_marks_the_height_of_its_hill():
    # A contour is 8 mm on the table.
    words = groups(page(crest(), view="side", profile=["Low", "High"], width_mm=80))
    assert "0.8 cm" in [text for texts in words.values() for text in texts]


def test_an_eye_view_shows_no_slice_of_a_bystander():
    figure = {"view": "eye", "units": ["Sergeant", "Rifleman"], "width_mm": 80}
    pictures = (page(farm(), omit=omit, **figure) for omit in ([], ["Officer"]))
    with_him, without = (pixels(image_of(picture, (372, 193))) for picture in pictures)
    assert (with_him == without).all()


def test_a_swatch_keeps_its_width_beside_a_row_of_two():
    widths = []
    entries = [
        LegendEntry(text, lambda painter, box: widths.append(box.width()))
        for text in ("Seen", "Hidden", "Hidden")
    ]
    shown = staged()
    block = legend_block(plan_viewport(shown, 150), shown.theme, merged(entries), "", 150)
    image = QImage(150, 80, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        block.paint(painter)
    assert widths == pytest.approx([entries[0].width] * 3)
