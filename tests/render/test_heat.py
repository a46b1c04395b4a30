import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from deadground.analysis.checks.heat import enemy_heat
from deadground.render.overlays.heat import heat_entries, paint_heat
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme, theme_names
from tests.analysis.scenarios import high_wall, survey_of, unit


@pytest.mark.parametrize("name", theme_names())
def test_ground_is_tinted_as_its_legend_says_out_to_the_table_edge(qapp, name):
    units = [unit("a", "red", 100, 200), unit("b", "red", 100, 800), unit("c", "red", 1900, 500)]
    heat = enemy_heat(survey_of(terrain=[high_wall(500), high_wall(1500, name="other")], units=units), "blue")
    theme = load_theme(name)
    image = QImage(200, 120, QImage.Format.Format_RGB32)
    image.fill(theme.colour("map.paper"))
    with QPainter(image) as painter:
        paint_heat(painter, Viewport(0, 0, 0.1, 200, 100), heat, theme)
        for grade, entry in enumerate(heat_entries(heat, theme)):
            entry.swatch(painter, QRectF(20 * grade, 104, 16, 16))
    legend = [image.pixel(20 * grade + 8, 112) for grade in range(3)]
    assert len(set(legend)) == 3
    assert [image.pixel(*place) for place in ((100, 50), (199, 99), (0, 0))] == legend
