"""Viewports, paths and text."""

import numpy as np
import pytest
import shapely
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontInfo

from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.paths import path_of, shape_path
from deadground.render.primitives.text import draw_label, map_font
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from tests.render.pictures import picture

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_fitted_frame_centres_the_bounds_inside_the_margin():
    viewport = Viewport.fitting((100, 100, 500, 300), 220, 220, margin=10)
    assert viewport.to_view((100, 100)) == viewport.transform.map(QPointF(100, 100)) == QPointF(10, 60)
    assert viewport.to_map(QPointF(210, 160)) == (500, 300)
    assert viewport.bounds == (80, -20, 520, 420)


@pytest.mark.parametrize("corners", [4, 400])
def test_a_path_is_even_odd_and_closes_each_ring(corners):
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    path = path_of(np.concatenate([circle * 10, circle * 4]), np.array([0, corners]))
    assert [path.contains(QPointF(x, 0.1)) for x in (0, 7, 11)] == [False, True, False]
    assert [polygon.isClosed() for polygon in path.toSubpathPolygons()] == [True, True]
    assert path_of(circle, np.array([0]), closed=False).elementCount() == corners


def test_nothing_makes_an_empty_path():
    assert path_of(np.empty((0, 2)), np.empty(0, int)).isEmpty()
    assert shape_path(shapely.Polygon()).isEmpty()


def test_the_font_is_the_bundled_one_and_follows_the_ink():
    font = QFontInfo(map_font(Viewport(0, 0, 1, 9, 9, ink=2), 12))
    assert (font.family(), font.pixelSize()) == ("Source Sans Pro", 24)


@pytest.mark.parametrize("vector", [False, True])
def test_a_label_fills_the_box_that_it_reports(vector):
    viewport = Viewport(0, 0, 1, 300, 100, ink=1.5, vector=vector)
    boxes = []

    def paint(painter):
        align = Qt.AlignmentFlag.AlignRight
        boxes.append(
            draw_label(painter, viewport, load_theme("print"), QPointF(250, 30), "Hedge 42", align=align)
        )

    rows, columns = np.nonzero(picture(viewport, paint)[:, :, 0] < 128)
    assert (boxes[0].right(), boxes[0].center().y()) == (250, 30)
    assert boxes[0].contains(QRectF(columns.min(), rows.min(), np.ptp(columns), np.ptp(rows)))
    assert np.ptp(columns) > 0.85 * boxes[0].width()


def test_a_label_takes_the_first_free_place_or_none():
    space = LabelPlacer()
    size = QSizeF(100, 10)
    space.reserve(QRectF(-60, -2, 20, 4))
    candidates = [QPointF(0, 0), QPointF(0, 20)]
    assert space.place(size, candidates) == QRectF(-50, 15, 100, 10)
    assert space.place(size, candidates) is None
