"""A plan's labels and legend, as an art editor would check them."""

import itertools

import numpy as np
import pytest
import shapely

from deadground.render.annotations.paths import MapProjection
from deadground.render.export.cast import cast_of
from deadground.render.export.label_placement import FigureLabels
from deadground.render.export.pictures import plan_viewport
from deadground.render.primitives.shapes import sides_of
from tests.boards import box
from tests.render.export.exports import YARD, groups, page, staged, tree, yard

pytestmark = pytest.mark.usefixtures("qapp")
SCOUT, SNIPER, SENTRY = YARD["units"]


def sight(*ends, **fields):
    return {"kind": "sight", "points": list(ends), **fields}


def laid_out(board, **figure):
    """At a dot to two metres."""
    scene = staged(board, **figure)
    viewport = plan_viewport(scene, (scene.window[2] - scene.window[0]) / 2)
    return FigureLabels(scene, MapProjection(viewport, scene.board, scene.map_theme)), viewport


def shape_of(rect):
    return shapely.box(*sides_of(rect))


@pytest.mark.parametrize(("right", "is_shown"), [(590, False), (603, False), (640, True)])
def test_a_model_that_the_frame_cuts_has_no_place_label_or_key(right, is_shown):
    board = yard(units=[SCOUT, SNIPER | {"status": ["fired"]}])
    frame = [0, 0, right, 500]
    words = groups(page(board, frame=frame))
    assert ("sniper" in words["labels"]) == ("Fired" in words["legend"]) == is_shown
    assert ("sniper" in [unit.id for unit in laid_out(board, frame=frame)[0].units]) == is_shown


def test_the_end_of_a_line_is_drawn_though_cut_and_named_only_if_half_of_it_shows():
    for right, names in ((592, ["scout"]), (606, ["scout", "sniper"])):
        figure = {"frame": [0, 100, right, 500], "annotations": [sight("scout", "sniper")]}
        labels, _ = laid_out(yard(), **figure)
        assert [unit.id for unit in labels.units] == ["scout", "sniper"]
        assert sorted(name.rows[0].text for name in labels.unit_names) == names


def test_a_model_on_the_table_s_edge_is_kept():
    assert groups(page(yard(units=[SCOUT | {"at": [0, 0]}])))["labels"] == ["scout"]


def test_badges_turn_away_from_the_frame():
    board = yard(units=[SNIPER | {"status": ["fired", "camouflaged"]}])
    scene = staged(board, frame=[0, 0, 635, 500])
    labels, viewport = laid_out(board, frame=[0, 0, 635, 500])
    assert not viewport.rect.contains(cast_of(scene, viewport)[0].boxes[1])
    assert labels.marks["sniper"].corner[0] == -1


@pytest.mark.parametrize("seed", range(8))
def test_a_verdict_is_on_its_line_or_led_to_it_and_no_label_touches_a_line_or_an_objective(seed):
    rng = np.random.default_rng(seed)
    places = (rng.uniform(0.15, 0.85, (5, 2)) * (1000, 500)).tolist()
    units = [{"id": f"U{n}", "side": "ab"[n % 2], "at": at} for n, at in enumerate(places)]
    ring = shapely.Point(np.mean(places[:2], axis=0)).buffer(45, 8)
    objective = {"kind": "zone", "name": "Gate", "points": ring.exterior.coords[:-1]}
    board = yard(units=units, terrain=[objective])
    labels, viewport = laid_out(board, annotations=[sight("U0", f"U{n}") for n in range(1, 5)])
    assert len(labels.annotations) == 4 and len(labels.unit_names) == 5
    for label in labels.annotations:
        if label.leader:
            assert label.path.shape.distance(shapely.Point(label.leader.p1().toTuple())) < 0.1
        else:
            assert label.shape.intersects(label.path.shape)
    names = [name.box for name in labels.unit_names]
    names += [name.box(viewport) for name in labels.lettering["names"]]
    lines = shapely.union_all([path.shape for path in labels.paths])
    assert not any(lines.intersects(shape_of(name)) for name in names)
    boxes = names + [label.box for label in labels.annotations]
    rim = shapely.transform(ring.exterior, viewport.points_to_view)
    assert min(rim.distance(shape_of(each)) for each in boxes) > 1
    assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))


def test_a_line_that_is_blocked_at_once_still_shows_its_cross():
    board = yard(units=[SCOUT | {"at": [296, 250]}, SNIPER])
    (path,) = laid_out(board, annotations=[sight("scout", "sniper")])[0].paths
    assert path.stop[0] > path.line[0][0] + 5


def test_every_badge_has_a_key_however_long_the_legend():
    statuses = ["fired", "camouflaged", "dug-in", "suppressed", "marked"]
    board = yard(units=[SCOUT | {"status": statuses, "movement": "fast"}, SNIPER, SENTRY])
    legend = groups(page(board, units=["scout"], annotations=[sight("scout", "sentry")]))["legend"]
    assert {"Fired", "Camouflaged", "Dug in", "Suppressed", "Marked", "Moving fast"} <= set(legend)
    assert {"Unit seen", "Unit not seen"} <= set(legend)


@pytest.mark.parametrize("rules", ["true-sight", "combined", "skirmish", "warstrike"])
def test_the_legend_has_a_blocked_line_s_own_words_once(rules):
    words = groups(page(yard(rules=rules), units=["scout"], annotations=[sight("scout", "sniper")]))
    assert words["annotation-labels"][0] == "Out of sight"
    assert words["legend"].count("Out of sight") == 1


def test_the_legend_calls_models_what_their_labels_do():
    units = [SCOUT, *(one | {"group": "gang"} for one in (SNIPER, SENTRY))]
    sides = [{"id": "blue", "name": "Garrison"}, {"id": "red", "name": "Raiders"}]
    board = yard(units=units, sides=sides, groups={"gang": "Cutthroats"}, terrain=[])
    assert groups(page(board))["legend"] == ["Garrison", "Raiders"]
    assert groups(page(board, full_legend=True))["legend"] == ["scout (Garrison)", "Cutthroats (Raiders)"]


def test_enemies_of_one_name_are_told_apart():
    board = yard(units=[SCOUT | {"name": "Trooper 1"}, SNIPER | {"name": "Trooper 1"}, SENTRY])
    assert sorted(groups(page(board))["labels"]) == ["Trooper 1 (Blue)", "Trooper 1 (Red)", "sentry"]


def test_a_river_s_name_is_level_and_off_the_water_and_the_road():
    river = {"kind": "river", "name": "The Aure", "width": 20, "points": [[400, 0], [560, 500]]}
    road = {"kind": "road", "points": [[0, 250], [1000, 250]]}
    board = yard(terrain=[river, road], units=[])
    labels, viewport = laid_out(board)
    (name,) = labels.lettering["names"]
    ground = shapely.box(*viewport.part(name.box(viewport)).bounds)
    assert 10 < board.terrain[0].shape.distance(ground) < 25
    assert not board.terrain[1].shape.intersects(ground)
    (group,) = (each for each in tree(page(board)).iterfind("{*}g") if each.get("id") == "names")
    matrices = [each.get("transform") for each in group.iter() if each.get("transform")]
    assert matrices and all(matrix.replace(",", " ").split()[1:3] == ["0", "0"] for matrix in matrices)


def test_a_scrap_of_a_wood_at_the_frame_s_edge_is_neither_named_nor_missed():
    wood = {"kind": "woods", "name": "Long Wood", "points": box(490, 100, 900, 400)}
    labels, _ = laid_out(yard(terrain=[wood]), frame=[0, 0, 500, 500])
    assert not labels.lettering["names"] and not labels.leaders and not labels.left_out


def test_a_painted_figure_has_painted_swatches():
    def pictures(theme):
        (legend,) = (each for each in tree(page(theme=theme)).iterfind("{*}g") if each.get("id") == "legend")
        return len(legend.findall(".//{*}image"))

    assert (pictures("painted"), pictures("colour")) == (2, 0)


def test_a_long_name_with_no_room_takes_two_rows_before_it_takes_a_leader():
    board = yard(units=[SCOUT | {"name": "Artillery observer", "at": [70, 250]}, SNIPER], terrain=[])
    labels, _ = laid_out(board, frame=[0, 100, 140, 400])
    (name,) = labels.unit_names
    assert [row.text for row in name.rows] == ["Artillery", "observer"] and not name.leader


def test_a_ring_s_label_is_against_the_ring_and_not_on_it():
    for turn in range(0, 360, 45):
        through = [500 + 300 * np.sin(np.radians(turn)), 250 - 240 * np.cos(np.radians(turn))]
        ring = {"kind": "ring", "text": "Close range", "points": [[500, 250]], "radius": 150}
        arrow = {"kind": "arrow", "points": [[500, 90], through]}
        (label,) = laid_out(yard(units=[]), annotations=[ring, arrow])[0].annotations
        assert 0 < label.path.shape.distance(label.shape) < 7
