"""Light and shade, read from finished pictures of the yard."""

import numpy as np
import pytest

from deadground.render.export.legend import legend_entries
from deadground.render.primitives.viewport import Viewport
from tests.boards import box
from tests.render.export.exports import YARD, groups, metre_pixels, page, staged, yard
from tests.render.pictures import FLAT_THEMES

pytestmark = pytest.mark.usefixtures("qapp")

TANK = YARD["units"][0] | {"type": "afv", "movement": "slow", "weapon": {"kind": "gun", "calibre": 75}}
SEEN = np.s_[110:140, 450:480]
DEAD = np.s_[235:265, 430:460]
BEHIND = np.s_[30:60, 30:60]


def tank_yard(**fields):
    return yard(**{"rules": "combined", "units": [TANK, *YARD["units"][1:]]} | fields)


@pytest.mark.parametrize("time", ["12:00", "20:30", "01:00"])
@pytest.mark.parametrize("theme", FLAT_THEMES)
def test_seen_ground_is_lightest_and_dead_ground_darkest_and_each_is_flat(theme, time):
    pixels = metre_pixels(
        tank_yard(conditions={"time": time}), units=["scout"], theme=theme, layers=["vision", "dead-ground"]
    )
    seen, behind, dead = (pixels[patch].mean(axis=2) for patch in (SEEN, BEHIND, DEAD))
    assert np.ptp(seen) == np.ptp(behind) == np.ptp(dead) == 0
    assert seen[0, 0] - 10 > behind[0, 0] > dead[0, 0] + 10


@pytest.mark.parametrize("theme", ["colour", "dark"])
def test_dusk_is_darker_than_day_and_night_darker_still_but_a_lit_area_is_not(theme):
    flare = {"kind": "light", "points": box(700, 50, 900, 200)}
    day, dusk, night = (
        metre_pixels(tank_yard(conditions={"time": time}, terrain=[flare]), theme=theme).mean(axis=2)
        for time in ("12:00", "20:30", "01:00")
    )
    assert day[400, 800] > dusk[400, 800] > night[400, 800]
    assert night[125, 800] >= 0.95 * day[400, 800]
    assert night[125, 800] > night[208, 800] > night[400, 800]


def test_print_is_the_same_by_night():
    day, night = (
        metre_pixels(tank_yard(conditions={"time": time}), theme="print") for time in ("12:00", "01:00")
    )
    assert (day == night).all()


def test_a_legend_is_brief_unless_the_figure_asks_for_all():
    def texts(full_legend=False):
        part = staged(tank_yard(), units=["scout"]), Viewport(0, 0, 1, 1000, 500)
        entries = legend_entries([part], is_full=full_legend)
        return [entry.text for entry in entries]

    assert texts()[:3] == ["Seen", "Out of sight", "Out of arc"]
    assert not {"Building", "Water"} & set(texts()) and set(texts()) < set(texts(full_legend=True))
    assert {"Building", "Water"} <= set(texts(full_legend=True))


def test_a_legend_is_never_taller_than_its_map():
    strip = page(tank_yard(), units=["scout"], frame=[0, 220, 1000, 340], width_mm=85)
    boxes = {layer.name: layer.box for layer in strip.layers()}
    assert 0 < boxes["legend"].height() <= boxes["border"].height()


def test_grades_of_sight_have_a_stepped_key():
    legend = groups(page(yard(rules="fog"), units=["scout"]))["legend"]
    steps = [int(text[:-1]) for text in legend if text.endswith("%")]
    assert len(steps) > 2 and steps == sorted(steps, reverse=True)
