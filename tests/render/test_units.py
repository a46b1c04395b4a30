import itertools
from dataclasses import replace
from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from deadground.model.forces.units import Movement, Status, UnitType
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.render.units.painting import Mark, paint_units
from deadground.render.units.symbols import SYMBOL_RADIUS
from tests.boards import make_board
from tests.render.pictures import changed, picture, rgb, svg

pytestmark = pytest.mark.usefixtures("qapp")

VIEWPORT = Viewport(0, 0, 1, 200, 200)
SIDES = [{"id": side} for side in ("blue", "red", "third", "fourth")]


def shown(
    mark=None,
    viewport=VIEWPORT,
    theme="colour",
    ratio=1,
    labels=False,
    placer=None,
    style="symbols",
    **fields,
):
    unit = {"id": "unit", "side": "blue", "at": [100, 100], **fields}
    board = make_board(sides=SIDES, unit_style=style, units=[unit])
    marks = {"unit": mark} if mark else {}
    return picture(
        viewport,
        lambda painter: paint_units(
            painter, viewport, board, load_theme(theme), marks, labels=labels, placer=placer
        ),
        ratio,
    )


def inked(pixels):
    return pixels.min(axis=2) < 150


def test_a_symbol_is_filled_with_its_sides_colour():
    assert list(shown()[100, 91]) == rgb(load_theme("colour").side_colour(make_board(), "blue"))


def test_a_symbol_keeps_its_size_at_any_zoom():
    assert (shown(viewport=Viewport(99, 99, 100, 200, 200)) == shown()).all()


@pytest.mark.parametrize(("bearing", "x", "y"), [(0, 0, -1), (90, 1, 0), (180, 0, 1), (270, -1, 0)])
def test_the_pointer_and_the_turret_show_their_own_bearings(bearing, x, y):
    def beyond(pixels, radius):
        rows, columns = np.nonzero(inked(pixels))
        offsets = np.column_stack([columns, rows]) - 99.5
        middle = offsets[np.hypot(*offsets.T) > radius].mean(axis=0)
        return middle / np.hypot(*middle)

    assert beyond(shown(side="third", facing=bearing), SYMBOL_RADIUS) == pytest.approx((x, y), abs=0.1)
    tank = shown(side="third", type="afv", facing=45, turret=bearing)
    assert beyond(tank, 22) == pytest.approx((x, y), abs=0.1)


@pytest.mark.parametrize(
    "variants",
    [
        [{"type": word} for word in get_args(UnitType)],
        [{"side": side["id"]} for side in SIDES],
        [{"status": [word]} for word in get_args(Status)]
        + [{"movement": word} for word in get_args(Movement)],
        [{"mark": Mark(word)} for word in (None, "seen", "heard", "hidden")],
        [{"mark": Mark("seen", word)} for word in (None, "open", "cover", "hull-down", "turret-down")],
    ],
)
@pytest.mark.parametrize("style", ["models", "symbols"])
def test_every_difference_survives_a_photocopy(variants, style):
    copies = [inked(shown(theme="print", ratio=2, style=style, **variant)) for variant in variants]
    for (first, one), (second, other) in itertools.combinations(zip(variants, copies, strict=True), 2):
        assert (one != other).sum() > 20, (first, second)


def test_a_selected_unit_shows_its_footprint_at_true_size():
    pixels = shown(Mark(selected=True), Viewport(50, 50, 2, 200, 200), radius=35)
    covered = np.flatnonzero(pixels[100].min(axis=1) < 250)
    assert (covered[0], covered[-1]) == pytest.approx((30, 170), abs=1.5)


def test_a_label_moves_out_of_taken_space():
    placer = LabelPlacer()
    placer.reserve(QRectF(0, 109, 200, 91))
    assert inked(shown(labels=True))[112:].any()
    moved = inked(shown(labels=True, placer=placer))
    assert moved[:, 116:].any()
    assert not moved[112:].any()


@pytest.mark.parametrize("style", ["models", "symbols"])
def test_sprites_are_as_sharp_as_vectors_on_a_dense_screen(style):
    fields = {"style": style, "mark": Mark("seen", "cover"), "ratio": 2, "type": "afv", "facing": 70}
    assert not changed(shown(**fields), shown(viewport=replace(VIEWPORT, vector=True), **fields)).any()


def test_a_vector_picture_has_real_text_and_no_bitmap():
    board = make_board(units=[{"id": "a", "name": "<i>A & B</i>", "at": [100, 100]}])
    viewport = replace(VIEWPORT, vector=True)
    marks = {"a": Mark("seen", "hull-down")}
    text = svg(viewport, lambda painter: paint_units(painter, viewport, board, load_theme("colour"), marks))
    assert b"<image" not in text
    assert {found.text for found in ElementTree.fromstring(text).iterfind(".//{*}text")} == {"<i>A & B</i>"}
