"""Overlays on each ground, as readers with each kind of dichromacy see them."""

import itertools
from typing import get_args

import numpy as np
import pytest
import shapely

from deadground.analysis.overlays.overlay import Shade
from deadground.model.board import GroundKind
from deadground.render.overlays.shading import shade_colours
from deadground.render.theme import load_theme, mixed, with_alpha
from deadground.sight import Region
from tests.boards import make_board
from tests.render.test_colour_vision import DICHROMATS, lab

# In CIELAB, where about 2 is just noticeable. Large areas that lie side by side need less than symbols do.
AREAS_APART = 9
LINES_APART = 25
SHOWN_TOGETHER = [
    ("seen", "out-of-sight", "dead"),
    ("seen", "exposed", "move"),
    ("seen", "dead", "move"),
    ("seen", "cover", "hull-down"),
]
pytestmark = [
    pytest.mark.parametrize("darkness", [0, 0.5, 1]),
    pytest.mark.parametrize("ground", get_args(GroundKind)),
]


def over(ground, colour):
    return mixed(ground, with_alpha(colour, 1), colour.alphaF()) if colour else ground


def least_apart(first, second):
    return min(np.linalg.norm(lab(first.name(), eye) - lab(second.name(), eye)) for eye in DICHROMATS)


def test_shades_that_show_together_stay_apart(ground, darkness):
    theme = load_theme("painted", make_board(ground=ground)).in_darkness(darkness)

    def shaded(style):
        [(fill, _)] = shade_colours(theme, [Shade(style, "", Region.of(shapely.Polygon()))])
        return over(theme.colour("map.paper"), fill)

    pairs = {pair for styles in SHOWN_TOGETHER for pair in itertools.combinations(styles, 2)}
    apart = {pair: round(least_apart(*map(shaded, pair))) for pair in pairs}
    assert {pair: distance for pair, distance in apart.items() if distance < AREAS_APART} == {}


def test_routes_and_rings_stand_out_from_their_halo_and_from_each_other(ground, darkness):
    colour = load_theme("painted", make_board(ground=ground)).in_darkness(darkness).colour
    halo = over(colour("map.paper"), colour("map.halo"))
    for key in ("exposed", "safe", "sound", "reveal", "firing_arc", "selection"):
        assert least_apart(colour(f"overlay.{key}"), halo) > LINES_APART, key
    assert least_apart(colour("overlay.exposed"), colour("overlay.safe")) > LINES_APART
