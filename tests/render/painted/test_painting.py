import base64
import itertools
import re
from typing import get_args

import numpy as np
import pytest
from PySide6.QtGui import QImage

from deadground.errors import MapError
from deadground.model.board import GroundKind
from deadground.model.terrain.types import PATTERNS as OWN_PATTERNS
from deadground.render.export.output import Resolution, content_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.terrain.painted.layers import FORMS
from deadground.render.terrain.patterns import PATTERNS
from deadground.render.theme import load_theme
from tests.boards import box, make_board
from tests.render.export.exports import BARE, page, pixels, tree, yard
from tests.render.painted.sampler import CELL, KINDS, middle_of, sampler
from tests.render.pictures import changed, picture

SLOPES = {"relief": {"use": "slopes"}}
WOOD = {"id": "wood", "kind": "woods", "points": box(100, 100, 500, 400)}
HILL = {"id": "hill", "kind": "contour", "points": box(600, 100, 900, 400)}
WHOLE = Viewport(0, 0, 0.4, 400, 200)
pytestmark = pytest.mark.usefixtures("qapp")


def table(*terrain, **fields):
    return make_board(size=[1000, 500], terrain=list(terrain), **fields)


def painted(board, viewport=WHOLE, hidden=(), darkness=0):
    theme = load_theme("painted", board).in_darkness(darkness)
    hidden = {"names", "levels", "edge", "surround", *hidden}
    return picture(viewport, lambda painter: paint_terrain(painter, viewport, board, theme, hidden))


def whole(board, width):
    scale = width / board.size[0]
    return Viewport(0, 0, scale, width, round(board.size[1] * scale))


def test_every_pattern_has_a_painted_form():
    assert set(FORMS) == set(PATTERNS)


@pytest.mark.parametrize("house_rules", [{}, SLOPES])
@pytest.mark.parametrize("metres_per_inch", [50, 1.5])
def test_every_kind_leaves_its_mark_at_both_scales_on_steps_and_slopes(metres_per_inch, house_rules):
    board = sampler(metres_per_inch, house_rules=house_rules)
    viewport = whole(board, 480)
    marks = changed(painted(board, viewport), painted(board.replace(terrain=()), viewport), by=12)
    for kind in KINDS:
        x, y = (round(at * viewport.scale) for at in middle_of(kind, metres_per_inch))
        half = round(CELL * metres_per_inch * viewport.scale / 2)
        assert marks[y - half : y + half, x - half : x + half].sum() > 30, kind


@pytest.mark.parametrize(
    ("metres_per_inch", "fields", "darkness"),
    [(50, {}, 0), (1.5, {"ground": "city"}, 1), (12, {"ground": "snow", "house_rules": SLOPES}, 0)],
)
def test_a_part_painted_alone_is_that_part_of_the_whole(metres_per_inch, fields, darkness):
    board = sampler(metres_per_inch, **fields)
    viewport = whole(board, 640)
    all_of_it = painted(board, viewport, darkness=darkness)
    for left, top in ((37, 41), (283, 119)):
        part = Viewport(left / viewport.scale, top / viewport.scale, viewport.scale, 330, 170)
        differs = changed(
            painted(board, part, darkness=darkness), all_of_it[top : top + 170, left : left + 330]
        )
        assert differs.mean() < 0.0005


def test_the_same_map_gives_the_same_picture_whatever_was_painted_between():
    first = painted(table(WOOD, HILL))
    painted(table(WOOD, ground="autumn"), Viewport(0, 0, 1, 200, 200))
    assert (painted(table(WOOD, HILL)) == first).all()


def test_moving_a_wood_changes_only_its_neighbourhood():
    before = painted(table(WOOD, HILL))
    after = painted(table(WOOD | {"points": box(120, 100, 520, 400)}, HILL))
    columns = np.flatnonzero((before != after).any(axis=(0, 2))) / WHOLE.scale
    assert 60 < columns.min() < 110
    assert 510 < columns.max() < 560


def test_each_ground_has_its_own_colour_and_settled_snow_whitens_it():
    small = Viewport(0, 0, 0.1, 100, 50)
    colours = {each: painted(table(ground=each), small).mean(axis=(0, 1)) for each in get_args(GroundKind)}
    for one, other in itertools.combinations(colours, 2):
        assert np.abs(colours[one] - colours[other]).max() > 10, (one, other)
    assert colours["snow"].min() > 200
    assert painted(table(ground="city", conditions={"snow": True}), small).mean() > 200


def test_woods_forest_and_jungle_differ_in_colour():
    colours = [
        painted(table(WOOD | {"kind": kind}))[50:150, 50:190].mean(axis=(0, 1))
        for kind in ("woods", "forest", "jungle")
    ]
    for one, other in itertools.combinations(colours, 2):
        assert np.abs(one - other).max() > 12


@pytest.mark.parametrize("pattern", sorted(OWN_PATTERNS))
def test_a_map_s_own_type_is_painted_in_its_own_colour(pattern):
    def shown(colour):
        shape = min(OWN_PATTERNS[pattern])
        types = {"own": {"pattern": pattern, "shape": shape, "colour": colour}}
        return painted(table(WOOD | {"kind": "own"}, terrain_types=types), Viewport(80, 80, 0.5, 60, 60))

    red, _, blue = (shown("#ff2020") - shown("#2020ff")).sum(axis=(0, 1))
    assert red > 500
    assert blue < -500


def test_a_house_style_can_recolour_the_paint(tmp_path):
    (tmp_path / "mars.toml").write_text('extends = "painted"\n[paint]\nground = ["#b04000", "#b04000"]\n')
    figure = page(table(HILL), theme=str(tmp_path / "mars.toml"), **BARE)
    red, green, blue, _ = pixels(QImage.fromData(content_of([figure], "png", Resolution(width=100))))[25, 25]
    assert red > 2 * green > 4 * blue


@pytest.mark.parametrize("dpi", [0, -1, float("nan")])
def test_an_impossible_resolution_is_refused(dpi):
    with pytest.raises(MapError, match="resolution must be more than 0"):
        content_of([page(theme="painted")], "pdf", Resolution(dpi=dpi))


def test_night_is_dark_but_a_lit_area_is_not():
    board = table(WOOD | {"kind": "light"})
    day = painted(table())[80:120].mean(axis=(0, 2))
    night = painted(board, darkness=1)[80:120].mean(axis=(0, 2))
    assert night[300:].mean() < 0.65 * day[300:].mean()
    assert night[100:140].mean() > 0.85 * day[100:140].mean()


def test_a_step_is_lit_to_the_north_west_shaded_to_the_south_east_and_level_up_to_its_rim():
    light = (painted(table(HILL)).mean(axis=2) / painted(table()).mean(axis=2))[80:120].mean(axis=0)
    assert light[232:238].mean() > 1.05
    assert light[361:366].mean() < 0.85
    assert np.ptp(light[242:358]) < 0.01


def test_trees_thin_out_round_a_model_only_while_it_is_drawn():
    empty = painted(table(WOOD))
    board = table(WOOD, units=[{"id": "scout", "at": [300, 250]}])
    rows, columns = np.nonzero((painted(board) != empty).any(axis=2))
    assert len(rows) > 100
    assert np.hypot(columns / WHOLE.scale - 300, rows / WHOLE.scale - 250).max() < 90
    assert (painted(board, hidden=["units"]) == empty).all()


@pytest.mark.parametrize("view", ["plan", "table"])
def test_no_gap_in_the_trees_gives_away_an_unseen_enemy(view):
    def shown(ambush, **figure):
        units = [
            {"id": "scout", "side": "blue", "at": [950, 250]},
            {"id": "ambush", "side": "red", "at": ambush},
        ]
        figure = page(table(WOOD, units=units), theme="painted", view=view, hide=["labels"], **BARE | figure)
        return content_of([figure], "png", Resolution(width=300))

    assert shown([200, 200], as_side="blue") == shown([160, 320], as_side="blue")
    assert shown([200, 200]) != shown([160, 320])


@pytest.mark.parametrize("view", ["plan", "table"])
def test_an_svg_has_one_picture_at_the_chosen_resolution_under_vectors(view):
    figure = page(theme="painted", view=view, width_mm=101.6, units=["scout"], hide=["terrain-legend"])
    content = content_of([figure], "svg", Resolution(dpi=72))
    [data] = re.findall(rb"data:image/png;base64,([^\"]+)", content)
    assert 0.9 * 288 < QImage.fromData(base64.b64decode(data)).width() <= 288
    after = content[content.index(b"data:image/png") :]
    assert b"<path" in after
    assert b"cout</text>" in after


def test_a_pdf_has_one_picture_at_the_chosen_resolution():
    figure = page(theme="painted", width_mm=101.6, units=["scout"], hide=["terrain-legend"])
    for dpi in (50, 100):
        [width] = re.findall(
            rb"/Subtype /Image\s*/Width (\d+)", content_of([figure], "pdf", Resolution(dpi=dpi))
        )
        assert 0.9 * 4 * dpi < int(width) <= 4 * dpi


def test_a_figure_is_flat_vectors_unless_it_asks_for_paint():
    assert not tree(page(yard())).findall(".//{*}image")


@pytest.mark.parametrize("house_rules", [{}, SLOPES])
def test_in_the_table_view_a_hill_rises_above_the_far_edge(house_rules):
    def skyline(*terrain):
        figure = page(
            table(*terrain, house_rules=house_rules),
            theme="painted",
            view="table",
            bearing=0,
            tilt=15,
            **BARE,
        )
        image = QImage.fromData(content_of([figure], "png", Resolution(width=300)))
        tops = (pixels(image)[:, :, :3].min(axis=2) < 200).argmax(axis=0)
        return tops[60] - tops[150]

    assert abs(skyline()) <= 1
    assert skyline({"kind": "contour", "level": 4, "points": box(400, 20, 600, 120)}) > 8


@pytest.mark.parametrize("scale", [0.002, 600])
def test_slivers_and_extreme_zooms_are_painted(scale):
    board = sampler(50)
    flat = [[1, 1], [2, 2], [3, 3]]
    slivers = [piece.checked(id=f"thin {piece.id}", points=flat) for piece in board.terrain]
    dots = [piece.checked(id=f"dot {piece.id}", points=[[1, 1]] * 3) for piece in board.terrain]
    viewport = Viewport(0.9, 0.9, scale, 120, 80)
    assert painted(board.replace(terrain=[*slivers, *dots]), viewport)[:2, :2].max() < 255


def test_a_figure_s_own_snow_settles():
    figure = page(table(), theme="painted", conditions={"snow": True}, **BARE)
    image = QImage.fromData(content_of([figure], "png", Resolution(width=100)))
    assert pixels(image)[10:40, 10:90, :3].mean() > 200


def test_a_flare_lights_painted_ground_only_where_it_can_see():
    flare = {"kind": "light", "points": box(100, 100, 900, 400), "source": [300, 250], "height": 5}
    barn = {"kind": "building", "height": 20, "points": box(450, 200, 500, 300)}
    light = painted(table(flare, barn), darkness=1).mean(axis=2)
    assert light[95:105, 160:170].mean() > 1.3 * light[95:105, 280:290].mean()
