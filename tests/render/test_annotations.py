import itertools
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadground.model.diagrams.annotations import AnnotationKind
from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.lines import paint_annotation_lines
from deadground.render.annotations.paths import MapProjection
from deadground.render.annotations.placement import place_annotations
from deadground.render.annotations.plan_layout import lay_out_plan
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.text import Lettering, wrapped
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.rules.context import RulesContext
from tests.render.export.exports import yard
from tests.render.pictures import picture

pytestmark = pytest.mark.usefixtures("qapp")
VIEWPORT = Viewport(0, 0, 0.5, 500, 250)
ANCHORS = st.sampled_from(
    ["scout", "sniper", [100, 250], [0, 0], [999, 499], [-1e6, 1e6], [500, 100], [500, 100.001]]
)


def laid_out(board, annotations, viewport=VIEWPORT):
    plan = MapProjection(viewport, board, load_theme("colour"))
    paths = plan.paths_of(place_annotations(RulesContext(board), annotations, plan.theme))
    labels = lay_out_plan(plan, paths, LabelPlacer(), {}, ())

    def paint(painter):
        paint_annotation_lines(painter, plan, paths)
        paint_annotation_labels(painter, viewport, plan.theme, labels)

    picture(viewport, paint)
    return paths, labels


def label_boxes(*annotations):
    board = yard(annotations=annotations)
    return [label.box for label in laid_out(board, board.annotations)[1]]


@settings(max_examples=150)
@given(
    st.sampled_from(get_args(AnnotationKind)),
    st.lists(ANCHORS, min_size=3, max_size=3),
    st.sampled_from(["", " ", "\x01", "Words " * 9]),
)
def test_words_stay_inside_the_picture_however_odd_the_ends(kind, ends, text):
    count = {"text": 1, "ring": 1, "dice": 1, "name": 1, "arrow": 3, "move": 3}.get(kind, 2)
    ends = ["scout", *ends] if kind in ("ghost", "name") else ends
    more = {"radius": 80, "faces": [3, 12] * (kind == "dice")}
    for box in label_boxes({"kind": kind, "points": ends[:count], "text": text, **more}):
        assert kind == "callout" or VIEWPORT.rect.adjusted(-0.1, -0.1, 0.1, 0.1).contains(box)


def test_labels_of_lines_that_run_together_do_not_collide():
    lines = [{"kind": "dimension", "points": [[100, y], [900, y]]} for y in (240, 250, 260)]
    assert not any(
        first.intersects(second) for first, second in itertools.combinations(label_boxes(*lines), 2)
    )


def test_labels_of_short_lines_on_one_spot_stand_further_off():
    boxes = label_boxes(*[{"kind": "dimension", "points": [[500, 250], [510, 250]]}] * 9)
    assert not any(first.intersects(second) for first, second in itertools.combinations(boxes, 2))


CROSSING = [
    {"kind": "river", "points": [[500, 0], [500, 500]]},
    {"kind": "road", "points": [[0, 400], [1000, 400]]},
    {"kind": "building", "points": [[700, 100], [720, 100], [720, 120], [700, 120]]},
    {"kind": "woods", "points": [[200, 20], [400, 20], [400, 180], [200, 180]]},
]


def callout_on(place):
    board = yard(terrain=CROSSING, annotations=[{"kind": "callout", "points": [place]}])
    (path,), (label,) = laid_out(board, board.annotations)
    return path, label.box


@pytest.mark.parametrize("place", [[500, 400], [500, 200], [710, 110], [400, 100]])
def test_a_callout_stands_off_the_bridge_river_hut_or_edge_that_it_explains(place):
    path, box = callout_on(place)
    assert tuple(path.line[0]) == (place[0] / 2, place[1] / 2)
    assert not box.contains(place[0] / 2, place[1] / 2)
    assert not box.left() < 250 < box.right()
    assert not box.top() < 200 < box.bottom()


@pytest.mark.parametrize("place", [[300, 100], [620, 320]])
def test_a_callout_deep_in_a_wood_or_on_open_ground_needs_no_leader(place):
    path, box = callout_on(place)
    assert len(path.line) == 1
    assert box.center().toTuple() == (place[0] / 2, place[1] / 2)


def test_a_callouts_leader_does_not_cross_a_line_that_passes_by():
    passing = {"kind": "arrow", "points": [[400, 385], [600, 385]]}
    board = yard(terrain=CROSSING, annotations=[passing, {"kind": "callout", "points": [[500, 400]]}])
    (arrow, callout), _ = laid_out(board, board.annotations)
    assert len(callout.line) == 2
    assert not callout.shape.intersects(arrow.shape)


def test_wrapping_loses_no_letter_and_fits_the_width():
    text = "Some short words, and " + "long" * 30 + "\n\nthe end"
    lines = wrapped(Lettering(text), 100)
    assert "".join(line.text for line in lines).replace(" ", "") == "".join(text.split())
    assert max(line.width for line in lines) <= 100 and lines[-2].text == ""
