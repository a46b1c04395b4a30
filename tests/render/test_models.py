import itertools
from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np
import pytest

from deadground.formats.native.presets import bundled_presets
from deadground.model.forces.drawings import drawing_of
from deadground.model.forces.units import DrawingName, Unit
from deadground.render.export.writers.pdf import pdf_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.drawings import PER_METRE, load_drawing
from deadground.render.units.painting import Mark
from tests.boards import make_board
from tests.render.export.exports import page, pdf_drawing, tree, yard
from tests.render.pictures import FLAT_THEMES, changed
from tests.render.test_units import inked, shown

pytestmark = pytest.mark.usefixtures("qapp")
model = partial(shown, style="models")
NAMES = get_args(DrawingName)
# Ten pixels to the metre, about the unit.
CLOSE = Viewport(90, 90, 10, 200, 200)


def extent(pixels):
    """The width and height of what is dark."""
    rows, columns = np.nonzero(inked(pixels))
    return np.ptp(columns) + 1, np.ptp(rows) + 1


def gun(calibre):
    return {"kind": "gun", "calibre": calibre}


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({}, "infantry"),
        ({"traits": ["lone"]}, "figure"),
        ({"radius": 0.95}, "figure"),
        ({"type": "heavy-weapon"}, "machine-gun"),
        ({"type": "heavy-weapon", "weapon": {"kind": "mortar"}}, "mortar"),
        ({"type": "heavy-weapon", "weapon": gun(57)}, "towed-gun"),
        ({"type": "vehicle"}, "lorry"),
        ({"type": "vehicle", "traits": ["recon"]}, "car"),
        ({"type": "afv"}, "medium-tank"),
        ({"type": "afv", "weapon": gun(37)}, "light-tank"),
        ({"type": "afv", "weapon": gun(75)}, "medium-tank"),
        ({"type": "afv", "weapon": gun(88)}, "heavy-tank"),
        ({"type": "afv", "weapon": gun(76), "traits": ["open-topped"]}, "tank-destroyer"),
        ({"type": "afv", "traits": ["open-topped"]}, "half-track"),
        ({"type": "afv", "traits": ["open-topped", "recon"]}, "armoured-car"),
        ({"type": "afv", "height": 5}, "walker"),
        ({"type": "afv", "drawing": "Assault gun"}, "assault-gun"),
    ],
)
def test_a_unit_has_a_drawing_to_suit_it(fields, name):
    assert drawing_of(Unit.read({"id": "a", "at": [0, 0], **fields})) == name


def test_each_bundled_preset_has_its_own_drawing():
    presets = bundled_presets()
    expected = {
        "Tank": "medium-tank",
        "Light tank": "light-tank",
        "Heavy tank": "heavy-tank",
        "Truck": "lorry",
        "Assault gun": "assault-gun",
        "Tank destroyer": "tank-destroyer",
        "Half-track": "half-track",
        "Scout car": "armoured-car",
        "Rifle squad": "infantry",
        "Sniper": "figure",
        "Mortar": "mortar",
        "Forward observer": "figure",
        "MG team": "machine-gun",
        "Anti-tank gun": "towed-gun",
    }
    assert {
        name: drawing_of(presets[name].unit(name, make_board(), "", (0, 0))) for name in expected
    } == expected


@pytest.mark.parametrize("name", [name for name in NAMES if name.endswith(("tank", "car", "lorry", "track"))])
def test_a_hull_is_drawn_at_its_stated_size(name):
    drawing = load_drawing(name)
    box = drawing.hull.silhouette.boundingRect()
    size = box.width() / PER_METRE, box.height() / PER_METRE
    assert size == pytest.approx((drawing.width, drawing.length), rel=0.06)


@pytest.mark.parametrize("theme", FLAT_THEMES)
def test_no_two_drawings_look_alike_at_their_least_size(theme):
    pictures = {name: model(theme=theme, drawing=name) for name in NAMES}
    for first, second in itertools.combinations(NAMES, 2):
        assert changed(pictures[first], pictures[second], by=48).sum() > 40, (first, second)


@pytest.mark.parametrize("name", NAMES)
def test_a_model_keeps_a_least_size_and_sides_differ_in_tone_without_colour(name):
    far = Viewport(-9900, -9900, 0.01, 200, 200)
    blue, red = (model(viewport=far, theme="print", drawing=name, side=side) for side in ("blue", "red"))
    assert 16 <= max(extent(red)) <= 40
    assert (blue - red)[changed(blue, red)].mean() > 60


@pytest.mark.parametrize(
    ("fields", "size"),
    [
        ({"radius": 6}, (120, 120)),
        ({"base": {"shape": "round", "width": 12}}, (120, 120)),
        ({"base": {"shape": "oval", "width": 8, "length": 14}}, (80, 140)),
        ({"base": {"shape": "rectangle", "width": 8, "length": 14}, "facing": 90}, (140, 80)),
        ({"base": {"shape": "polygon", "points": [[0, -8], [6, 5], [-6, 5]]}}, (120, 130)),
    ],
)
def test_a_base_is_drawn_to_scale(fields, size):
    assert extent(model(viewport=CLOSE, drawing="lorry", **fields)) == pytest.approx(size, abs=3)


@pytest.mark.parametrize(("bearing", "x", "y"), [(0, 0, -1), (90, 1, 0), (180, 0, 1), (270, -1, 0)])
def test_the_gun_points_along_the_turrets_bearing(bearing, x, y):
    ahead, turned = (
        model(viewport=CLOSE, type="afv", radius=8, facing=45, turret=way) for way in (45, bearing)
    )
    rows, columns = np.nonzero(changed(ahead, turned) & inked(turned) & ~inked(ahead))
    offsets = np.column_stack([columns, rows]) - 99.5
    muzzle = offsets[np.argmax(np.hypot(*offsets.T))]
    assert muzzle / np.hypot(*muzzle) == pytest.approx((x, y), abs=0.2)


def test_an_assault_gun_traverses_only_a_little():
    ahead, *turned = (model(type="afv", drawing="assault-gun", turret=way) for way in (0, 15, 120))
    assert changed(ahead, turned[0]).any()
    assert not changed(*turned).any()


@pytest.mark.parametrize("name", ["medium-tank", "infantry"])
def test_a_unit_that_is_not_seen_is_paler(name):
    seen, hidden = (model(Mark(word), CLOSE, drawing=name)[80:120, 80:120] for word in ("seen", "hidden"))
    assert hidden.mean() > seen.mean() + 30


@pytest.mark.parametrize("fields", [{"drawing": "counter"}, {"type": "afv"}, {"style": "symbols"}])
def test_a_letter_is_shown(fields):
    assert changed(model(letter="A", **fields), model(letter="O", **fields)).sum() > 15


@pytest.mark.parametrize("scale", [3, 8, 18])
def test_a_sprite_holds_the_whole_model_with_its_shadow_and_selection(scale):
    near = Viewport(100 - 100 / scale, 100 - 100 / scale, scale, 200, 200)
    kept, drawn = (
        model(Mark(selected=True), viewport, drawing="heavy-tank", facing=135)
        for viewport in (near, replace(near, vector=True))
    )
    assert not changed(kept, drawn).any()


def test_a_large_base_shows_while_its_centre_is_out_of_view():
    assert inked(model(viewport=Viewport(120, 90, 10, 200, 200), radius=30)).any()


def test_every_drawing_is_vectors_in_svg_and_pdf():
    units = [
        {"drawing": name, "at": [50 + 50 * place, y], "radius": radius}
        for place, name in enumerate(NAMES)
        for y, radius in ((100, 1), (300, 50))
    ]
    picture = page(yard(units=units))
    assert not tree(picture).findall(".//{*}image")
    assert " Do" not in pdf_drawing(pdf_of([picture]))
