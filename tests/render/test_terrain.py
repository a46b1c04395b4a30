import base64
import itertools
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QImage

from deadground.model.terrain.types import TERRAIN_TYPES
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import SPILL
from deadground.render.terrain.layers import paint_terrain, terrain_layers
from deadground.render.theme import brightness, load_theme
from tests.boards import box, make_board
from tests.render.pictures import FLAT_THEMES, changed, every_kind, picture, piece, rgb, svg, svg_picture

pytestmark = pytest.mark.usefixtures("qapp")

VIEWPORT = Viewport(0, 0, 1, 400, 400)
COLOUR = load_theme("colour")


def shown(board, viewport=VIEWPORT, theme=COLOUR, hidden=(), ratio=1):
    return picture(viewport, lambda painter: paint_terrain(painter, viewport, board, theme, hidden), ratio)


def unlettered(board, viewport=VIEWPORT, ratio=1):
    """What the window patches. Names and levels are a layer of their own."""
    layers = terrain_layers(viewport, board, COLOUR)
    return picture(viewport, lambda painter: [paint(painter) for _, paint in layers], ratio)


def with_terrain(*terrain, viewport=VIEWPORT, theme=COLOUR, hidden=()):
    return shown(make_board(terrain=list(terrain)), viewport, theme, hidden)


def contour(level, *corners, **fields):
    return {"kind": "contour", "level": level, "points": box(*corners), **fields}


def test_the_table_is_paper_and_beyond_it_is_the_surround():
    pixels = shown(make_board(size=[200, 200]))
    assert list(pixels[100, 100]) == rgb(COLOUR.colour("map.paper"))
    assert list(pixels[300, 300]) == rgb(COLOUR.colour("map.surround"))


def test_the_highest_contour_tints_the_ground_whatever_the_order_of_the_file():
    pixels = with_terrain(
        contour(2, 150, 150, 250, 250), contour(1, 50, 50, 350, 350, holes=[box(70, 70, 120, 120)])
    )
    paper = pixels[20, 20]
    first = pixels[300, 300]
    second = pixels[200, 200]
    assert paper.sum() > first.sum() > second.sum()
    assert list(pixels[95, 95]) == list(paper)


def test_the_deepest_hollow_shows_but_a_hill_wins_over_it():
    pixels = with_terrain(
        contour(1, 200, 50, 350, 350), contour(-2, 100, 100, 300, 300), contour(-1, 50, 50, 350, 350)
    )
    assert [list(pixels[200, x]) for x in (75, 150, 250)] == [
        rgb(COLOUR.level_colour(n)) for n in (-1, -2, 1)
    ]


def test_overlapping_contours_of_one_level_have_no_line_between_them():
    pixels = with_terrain(contour(1, 50, 50, 250, 350), contour(1, 150, 50, 350, 350), hidden=["levels"])
    assert len(np.unique(pixels[200, 60:340], axis=0)) == 1


def test_a_hill_is_lit_from_the_north_west_and_its_shade_fades_outwards():
    pixels = with_terrain(contour(1, 100, 100, 300, 300), hidden=["levels"])
    assert pixels[302, 200].sum() < pixels[308, 200].sum() < pixels[20, 20].sum() < pixels[97, 200].sum()


def test_roads_meet_in_an_open_junction_and_have_their_true_width():
    pixels = with_terrain(
        {"kind": "road", "width": 20, "points": [[20, 200], [380, 200]]},
        {"kind": "road", "width": 20, "points": [[200, 20], [200, 200]]},
    )
    is_road = (pixels == rgb(COLOUR.colour("road.fill"))).all(axis=2)
    assert is_road[30:205, 200].all()
    assert is_road[:, 100].sum() == 20


def test_a_wall_that_closes_has_a_square_corner_where_it_starts():
    corners = box(100, 100, 300, 300)
    inked = changed(with_terrain({"kind": "wall", "points": [*corners, corners[0]]}), with_terrain(), by=60)
    assert (inked[95:100, 95:100] == inked[300:305, 300:305][::-1, ::-1]).all()
    assert inked[95:100, 95:100].any()


def test_every_kind_differs_from_every_other_on_a_photocopy():
    pieces = [{"kind": "contour", "points": box(900, 900, 950, 950)}, *map(piece, TERRAIN_TYPES)]
    pieces += [piece("contour", level=-1), piece("zone", side="blue")]
    copies = [with_terrain(one, theme=load_theme("print"), hidden=["names"])[:, :, 0] < 170 for one in pieces]
    for (first, one), (second, other) in itertools.combinations(zip(pieces, copies, strict=True), 2):
        assert (one != other).sum() > 150, (first, second)


def test_the_print_theme_has_no_colour_even_where_a_side_asks_for_one():
    board = every_kind(sides=[{"id": "blue", "colour": "#ff00ff"}], backdrop=red_backdrop(), grid_style="hex")
    assert np.ptp(shown(board, Viewport(0, 0, 0.5, 700, 450), load_theme("print")), axis=2).max() == 0


@pytest.mark.parametrize("kind", TERRAIN_TYPES)
def test_a_hidden_kind_leaves_no_trace(kind):
    assert changed(with_terrain(piece(kind, name="Name")), with_terrain()).any()
    assert (with_terrain(piece(kind, name="Name"), hidden=[kind]) == with_terrain()).all()


@pytest.mark.parametrize(("scale", "ratio"), [(0.37, 1), (0.9, 2), (3.1, 1), (41, 1)])
def test_a_part_repainted_alone_matches_the_whole_picture(scale, ratio):
    board = every_kind(grid_style="hex")
    for left, top in ((-7.3, -3.1), (420.2, 200.9), (828.4, 395.5)):
        viewport = Viewport(left, top, scale, 640, 480)
        whole = unlettered(board, viewport, ratio=ratio)
        for x, y in ((37, 51), (301, 213)):
            part = Viewport(left + x / scale, top + y / scale, scale, 230, 190)
            alone = unlettered(board, part, ratio=ratio)
            there = whole[y * ratio : (y + 190) * ratio, x * ratio : (x + 230) * ratio]
            assert not changed(alone, there).any()


@pytest.mark.parametrize("kind", TERRAIN_TYPES)
@pytest.mark.parametrize(("scale", "name"), [(0.05, "Wide " * 50), (1, "Wide " * 50), (0.1, ""), (40, "")])
def test_no_ink_lies_beyond_the_spill(kind, scale, name):
    side = 200 * min(scale, 1)
    corners = box(1000, 1000, 1000 + side / scale, 1000 + side / scale)
    viewport = Viewport(1000 - 150 / scale, 1000 - 150 / scale, scale, 500, 500)
    board = make_board(terrain=[{"kind": kind, "name": name, "points": corners}])
    # A name reaches further, since it is centred on the piece.
    for paint, spill in ((unlettered, SPILL), (shown, 96 if name or kind == "zone" else SPILL)):
        rows, columns = np.nonzero(changed(paint(board, viewport), paint(make_board(), viewport), by=0))
        assert min(rows.min(), columns.min()) >= 150 - spill
        assert max(rows.max(), columns.max()) <= 150 + side + spill


@pytest.mark.parametrize("kind", TERRAIN_TYPES)
def test_awkward_outlines_still_show(kind):
    sliver = [[100, 200], [200, 200], [300, 200]]
    bow_tie = [[100, 100], [300, 300], [300, 100], [100, 300]]
    for points in (sliver, bow_tie):
        assert changed(with_terrain({"kind": kind, "points": points}), with_terrain()).sum() > 50
    speck = with_terrain({"kind": kind, "name": "Speck", "points": [[200, 200]] * 3})
    assert not changed(speck, with_terrain())[:150].any()


@pytest.mark.parametrize("kind", TERRAIN_TYPES)
def test_a_vast_piece_seen_from_close_up_writes_only_what_is_in_view(kind):
    corners = box(1000, 1000, 900_000, 900_000)
    board = make_board(
        terrain=[{"kind": kind, "points": corners[:2] if TERRAIN_TYPES[kind].is_line else corners}]
    )
    viewport = Viewport(999.9, 999.9, 1000, 300, 300, vector=True)
    assert len(svg(viewport, lambda painter: paint_terrain(painter, viewport, board, COLOUR))) < 300_000
    assert changed(shown(board, replace(viewport, vector=False)), with_terrain(viewport=viewport)).any()


def test_an_edited_piece_is_painted_afresh():
    board = make_board(terrain=[piece("woods")])
    shown(board)
    moved = board.replacing([board.terrain[0].replace(points=tuple(map(tuple, box(10, 10, 90, 90))))])
    assert (shown(moved) == with_terrain({"kind": "woods", "points": box(10, 10, 90, 90)})).all()


def test_ink_enlarges_the_picture_as_a_dense_screen_does():
    board = every_kind()
    viewport = Viewport(0, 0, 0.5, 650, 400)
    doubled = shown(board, Viewport(0, 0, 1, 1300, 800, ink=2))
    assert changed(doubled, shown(board, viewport, ratio=2), by=60).mean() < 0.002


@pytest.mark.parametrize("theme", FLAT_THEMES)
def test_the_vector_picture_has_no_bitmap_and_looks_like_the_screen(theme):
    board = every_kind()
    viewport = Viewport(0, 0, 0.6, 780, 480, vector=True)

    def paint(painter):
        paint_terrain(painter, viewport, board, load_theme(theme), ["names"])

    assert b"<image" not in svg(viewport, paint)
    screen = shown(board, replace(viewport, vector=False), load_theme(theme), ["names"])
    assert changed(svg_picture(viewport, paint), screen, by=100).mean() < 0.005


def test_a_name_stays_plain_text_in_svg():
    board = make_board(terrain=[piece("woods", name="<b>Bois</b> &\ncô\x01te")])
    viewport = replace(VIEWPORT, vector=True)
    root = ElementTree.fromstring(
        svg(viewport, lambda painter: paint_terrain(painter, viewport, board, COLOUR))
    )
    assert {text.text for text in root.iterfind(".//{*}text")} == {"<b>Bois</b> & côte"}


def test_a_square_grid_rules_the_table_and_no_further():
    board = make_board(size=[300, 300], grid=50, grid_style="square")
    ruled = changed(shown(board), shown(board, hidden=["grid"]), by=5)
    assert {round(x / 50) * 50 for x in np.flatnonzero(ruled[25, 10:290]) + 10} == {50, 100, 150, 200, 250}
    assert not ruled[310:].any()


def red_backdrop():
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    output = QBuffer()
    image.fill("red")
    image.save(output, "PNG")
    return {"at": [50, 50], "size": [300, 300], "image": base64.b64encode(output.data().data()).decode()}


def test_a_backdrop_shows_through_hills_unless_it_is_hidden():
    board = make_board(backdrop=red_backdrop(), terrain=[piece("contour")])
    pixels = shown(board)
    assert list(pixels[70, 70]) == [255, 0, 0]
    assert 0 < pixels[200, 200, 1] < 100
    assert (shown(board, hidden=["backdrop"]) == with_terrain(piece("contour"))).all()


def test_an_unreadable_backdrop_is_left_out():
    assert (shown(make_board(backdrop={"size": [99, 99], "image": "é not base64"})) == with_terrain()).all()


def test_layers_are_named_for_what_is_in_view():
    board = make_board(terrain=[piece("smoke"), piece("woods"), piece("wall", 1500, 1500)])
    names = [name for name, _ in terrain_layers(VIEWPORT, board, COLOUR, ["names"])]
    assert names == ["surround", "paper", "woods", "edge", "smoke"]


def test_the_painter_is_left_as_it_was_and_its_clip_is_kept():
    def paint(painter):
        painter.setClipRect(QRectF(0, 0, 200, 400))
        before = painter.pen(), painter.brush(), painter.transform(), painter.renderHints()
        paint_terrain(painter, VIEWPORT, every_kind(), COLOUR)
        assert (painter.pen(), painter.brush(), painter.transform(), painter.renderHints()) == before

    assert (picture(VIEWPORT, paint)[:, 200:] == 255).all()


def words_on(board):
    viewport = replace(VIEWPORT, vector=True)
    root = ElementTree.fromstring(
        svg(viewport, lambda painter: paint_terrain(painter, viewport, board, COLOUR))
    )
    return {text.text for text in root.iterfind(".//{*}text")}


def test_names_that_would_collide_are_moved_apart():
    houses = [("The Old Bakery", 100, 110), ("The Parish Church", 112, 130), ("The Forge", 250, 260)]
    terrain = [
        {"kind": "building", "name": name, "points": box(left, 100, right, 110)}
        for name, left, right in houses
    ]
    assert words_on(make_board(terrain=terrain)) == {name for name, *_ in houses}


@pytest.mark.parametrize(
    "points",
    [[[-900, 150], [200, 160]], [[0, 4], [300, 4]], [[296, 0], [296, 300]], [[150, 280], [160, 900]]],
)
def test_a_river_s_name_stays_on_the_table(points):
    river = {"kind": "river", "name": "Long Brook", "points": points}
    board = make_board(size=[300, 300], terrain=[river])
    viewport = Viewport(-50, -50, 1, 400, 400)
    lettered = changed(shown(board, viewport), shown(board, viewport, hidden=["names"]))
    assert lettered.sum() == lettered[50:350, 50:350].sum()
    assert lettered.any() == (points[0] != [150, 280])


def test_no_level_number_lies_on_the_table_s_rim():
    assert not words_on(
        make_board(size=[300, 300], terrain=[{"kind": "contour", "points": box(0, 0, 300, 300)}])
    )


def test_the_top_levels_of_a_very_tall_map_still_differ():
    assert brightness(COLOUR.level_colour(30, 60)) - brightness(COLOUR.level_colour(60, 60)) > 0.03


@pytest.mark.parametrize("kind", ["contour", "woods", "water", "road", "zone"])
def test_any_patch_of_a_long_winding_outline_matches_the_whole_picture(kind):
    turns = np.linspace(0, 2 * np.pi, 700, endpoint=False)
    reach = 130 + 55 * np.sin(7 * turns)
    points = (np.stack([np.cos(turns), np.sin(turns)], axis=1) * reach[:, None] + 200).tolist()
    holes = [] if TERRAIN_TYPES[kind].is_line else [box(170, 170, 230, 230)]
    board = make_board(terrain=[{"kind": kind, "points": points, "holes": holes}])
    whole = unlettered(board)
    for x, y in itertools.product(range(0, 400, 50), repeat=2):
        assert not changed(unlettered(board, Viewport(x, y, 1, 50, 50)), whole[y : y + 50, x : x + 50]).any()


def test_a_bridge_stands_only_where_a_road_crosses_a_river_in_view():
    river = {"kind": "river", "width": 20, "points": [[200, 0], [200, 400]]}
    road = {"kind": "road", "width": 10, "points": [[0, 200], [400, 200]]}

    def parapets(*terrain, hidden=()):
        return np.argwhere(
            (with_terrain(*terrain, hidden=hidden) == rgb(COLOUR.colour("road.dark"))).all(axis=2)
        )

    found = parapets(river, road)
    assert {row > 200 for row, _ in found} == {True, False}
    assert np.abs(found - 200).max() < 20
    assert not len(parapets(river, road, hidden=["river"]))
    assert not len(parapets(river, road | {"points": [[0, 200], [180, 200]]}))


def test_each_side_s_zone_has_its_own_edge_in_print():
    sides = ["blue", "red", "green", "grey"]
    boards = [
        make_board(sides=[{"id": s} for s in sides], terrain=[piece("zone", side=side)]) for side in sides
    ]
    copies = [shown(board, theme=load_theme("print"), hidden=["names"])[:, :, 0] < 170 for board in boards]
    assert all((one != other).sum() > 300 for one, other in itertools.combinations(copies, 2))
