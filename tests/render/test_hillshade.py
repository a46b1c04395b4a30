"""Sloping ground is shaded beyond its contours, wherever the viewport lies."""

from PySide6.QtGui import QImage, QPainter

from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.theme import load_theme
from tests.boards import box, make_board

HILL = {"id": "hill", "kind": "contour", "level": 1, "points": box(600, 600, 1400, 1400)}


def lightness_at(board, x, y):
    image = QImage(20, 20, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_terrain(painter, Viewport(x - 10, y - 10, 1, 20, 20), board, load_theme("colour"))
    return image.pixelColor(10, 10).lightness()


def test_the_foot_of_a_slope_is_lit_to_the_north_west_and_shaded_to_the_south_east(qapp):
    stepped = make_board(terrain=[HILL])
    sloping = make_board(terrain=[HILL], house_rules={"relief": {"use": "slopes"}})
    flat = lightness_at(stepped, 1000, 1500)
    assert lightness_at(sloping, 1000, 1500) < flat - 10
    assert lightness_at(sloping, 1000, 500) > flat
    assert lightness_at(sloping, 1000, 1900) == flat
