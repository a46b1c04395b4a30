from xml.etree import ElementTree

import numpy as np
import pytest

from deadground.render import furniture
from deadground.render import legend as swatches
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.render.units.painting import Mark
from tests.boards import make_board
from tests.render.pictures import every_kind, picture, piece, svg

pytestmark = pytest.mark.usefixtures("qapp")

VIEWPORT = Viewport(0, 0, 1, 900, 600, vector=True)
THEME = load_theme("print")


def words_in(viewport, paint):
    return [text.text for text in ElementTree.fromstring(svg(viewport, paint)).iterfind(".//{*}text")]


def test_the_legend_lists_only_terrain_in_the_picture():
    terrain = [piece("woods"), piece("woods"), piece("wall"), piece("contour", level=-1), piece("smoke", 950)]
    entries = swatches.terrain_entries(VIEWPORT, make_board(terrain=terrain), THEME, ["wall"])
    assert [entry.text for entry in entries] == ["Hollow", "Woods"]


def test_the_legend_lists_only_marks_in_the_picture():
    board = make_board(units=[{"id": "near", "at": [9, 9]}, {"id": "far", "at": [1900, 9]}])
    marks = {"near": Mark("seen", "hull-down"), "far": Mark("heard")}
    assert [entry.text for entry in swatches.contact_entries(VIEWPORT, board, THEME, marks)] == [
        "Unit seen",
        "Hull-down",
    ]


@pytest.mark.parametrize("size", [(900, 600), (300, 200)])
def test_a_long_legend_is_vector_and_fits_in_its_corner(size):
    board = every_kind(units=[{"side": "red", "type": "afv", "at": [9, 9], "movement": "fast"}])
    viewport = Viewport.fitting((0, 0, 1300, 800), *size)
    viewport = Viewport(viewport.left, viewport.top, viewport.scale, *size, vector=True)
    entries = swatches.terrain_entries(viewport, board, THEME)
    entries += swatches.unit_entries(board.units, board, THEME) + swatches.status_entries(board.units, THEME)
    cards = []

    def paint(painter):
        cards.append(furniture.paint_legend(painter, viewport, THEME, entries, title="Key"))

    assert b"<image" not in svg(viewport, paint)
    assert words_in(viewport, paint) == ["Key", *(entry.text for entry in entries)]
    assert [entry.text for entry in entries[-2:]] == ["Tank (Red)", "Moving fast"]
    assert viewport.rect.contains(cards[0])
    assert (cards[0].left(), cards[0].top()) == pytest.approx((0, 0), abs=13)


def test_the_scale_bar_is_as_long_as_it_says_in_both_units():
    def paint(painter):
        furniture.paint_scale_bar(painter, VIEWPORT, make_board(metres_per_inch=30), THEME)

    assert words_in(VIEWPORT, paint) == ["0", "50", "100", "150", "200 m", "0", "2", "4", '6"']
    dark = picture(VIEWPORT, paint)[:, 16:, 0] < 200
    middle = 600 - 12 - 24
    for row, metres in ((middle - 3, 200), (middle + 2, 180)):
        edges = np.flatnonzero(dark[row])[:-1]
        assert np.ptp(edges[edges < 220]) == pytest.approx(metres, abs=2)


@pytest.mark.parametrize("scale", [0.0007, 0.03, 0.9, 47, 3000])
def test_the_scale_bar_stays_compact_at_any_zoom(scale):
    viewport = Viewport(0, 0, scale, 500, 300)
    cards = []
    board = make_board(length_unit="centimetres")
    picture(
        viewport, lambda painter: cards.append(furniture.paint_scale_bar(painter, viewport, board, THEME))
    )
    assert 70 < cards[0].width() < 220


@pytest.mark.parametrize(("bearing", "tail"), [(90, 1), (270, -1)])
def test_the_north_arrow_turns_with_the_map(bearing, tail):
    """With east up, north is to the left, so the needle's wide tail is on the right."""
    board = make_board(place={"longitude": 0, "latitude": 0, "bearing": bearing})
    dark = picture(VIEWPORT, lambda p: furniture.paint_north_arrow(p, VIEWPORT, board, THEME))[32:, :, 0] < 99
    heights = dark.sum(axis=0)[dark.any(axis=0)]
    assert np.sign(heights[len(heights) // 2 :].sum() - heights[: len(heights) // 2].sum()) == tail


def test_the_north_arrow_stands_top_right():
    rows, columns = np.nonzero(
        picture(VIEWPORT, lambda p: furniture.paint_north_arrow(p, VIEWPORT, make_board(), THEME))[:, :, 0]
        < 99
    )
    assert rows.max() < 70
    assert columns.min() > 850


@pytest.mark.parametrize(("inside", "listed"), [(0, []), (30, ["Road"])])
def test_a_legend_leaves_out_a_road_that_only_touches_the_frame(inside, listed):
    y = VIEWPORT.bounds[3] + 40 - inside
    board = make_board(terrain=[{"kind": "road", "width": 80, "points": [[0, y], [500, y]]}])
    assert [entry.text for entry in swatches.terrain_entries(VIEWPORT, board, THEME)] == listed
