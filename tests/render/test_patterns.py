import itertools
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from deadground.errors import MapError
from deadground.model.terrain.types import TERRAIN_TYPES, TerrainType
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.patterns import PATTERNS, pattern_names, pattern_of
from deadground.render.terrain.swatches import Swatch, paint_swatch
from deadground.render.theme import load_theme
from tests.render.pictures import FLAT_THEMES, changed, picture

pytestmark = pytest.mark.usefixtures("qapp")

VIEWPORT = Viewport(0, 0, 1, 128, 68)
# Hills and zones take their colours from their levels and sides.
COLOURABLE = [name for name in PATTERNS if name not in ("hills", "zone")]


def new_type(pattern, colour=None):
    return TerrainType(
        kind="new", name="New", pattern=pattern, colour=colour, shape=PATTERNS[pattern].shapes[0]
    )


def swatch(terrain_type, theme="colour"):
    def paint(painter):
        painter.fillRect(VIEWPORT.rect, load_theme(theme).colour("map.paper"))
        Swatch(load_theme(theme), terrain_type).paint(painter, QRectF(0, 0, 128, 68))

    return picture(VIEWPORT, paint)


@pytest.mark.parametrize("kind", TERRAIN_TYPES)
def test_every_bundled_type_names_a_pattern_for_its_shape(kind):
    assert pattern_of(TERRAIN_TYPES[kind]) is PATTERNS[TERRAIN_TYPES[kind].pattern]


@pytest.mark.parametrize("theme", FLAT_THEMES)
@pytest.mark.parametrize("pattern", COLOURABLE)
def test_a_new_type_stands_out_from_the_paper_in_any_colour(pattern, theme):
    for colour in ("#ffffff", "#000000", "#f7f2e1", "#2c3337", "#c020c0"):
        pixels = swatch(new_type(pattern, colour), theme)
        assert changed(pixels, pixels[:1, :1], by=40).sum() > 60, colour


@pytest.mark.parametrize("pattern", COLOURABLE)
def test_a_type_s_colour_shows_except_in_print(pattern):
    magenta = new_type(pattern, "#c020c0")
    red, green, blue = swatch(magenta).T
    assert (np.minimum(red, blue) > green + 40).sum() > 60
    assert (swatch(magenta, "print") == swatch(new_type(pattern), "print")).all()


def test_no_two_patterns_look_alike_in_print():
    pictures = {name: swatch(new_type(name), "print") for name in PATTERNS}
    for first, second in itertools.combinations(pictures, 2):
        assert changed(pictures[first], pictures[second]).sum() > 150, (first, second)


@pytest.mark.parametrize("pattern", ["tartan", "hedge"])
def test_an_unknown_pattern_or_one_for_the_other_shape_is_refused(pattern):
    with pytest.raises(MapError, match=f"new: pattern.*{pattern}"):
        pattern_of(replace(new_type("plain"), pattern=pattern))


@pytest.mark.parametrize("shape", ["area", "line"])
def test_every_offered_pattern_fills_a_square_swatch_and_stays_inside_it(shape):
    assert {"area": "rows", "line": "fence"}[shape] in pattern_names(shape)
    for name in pattern_names(shape):
        its_type = replace(new_type(name), shape=shape)
        pixels = picture(
            VIEWPORT,
            partial(paint_swatch, box=QRectF(8, 8, 48, 48), terrain_type=its_type, theme=load_theme("print")),
        )
        inked = pixels[:, :, 0] < 250
        assert inked[8:56, 8:56].sum() == inked.sum() > 60, name
