"""Colours as readers with each kind of dichromacy see them, by the model of Machado and others (2009)."""

import itertools

import numpy as np
import pytest

from deadground.render.theme import load_theme

DICHROMATS = {
    "protan": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deutan": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
    "tritan": [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.303900],
    ],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
# In CIELAB, where about 2 is just noticeable side by side.
PLAINLY_APART = 20
OPPOSED = [
    ("overlay.exposed", "overlay.safe"),
    ("overlay.firing_arc", "overlay.sound"),
    ("overlay.dead", "map.paper"),
    ("overlay.sound", "map.paper"),
    ("unit.seen", "unit.heard"),
]
pytestmark = [
    pytest.mark.parametrize("reader", DICHROMATS),
    pytest.mark.parametrize("theme", ["colour", "dark"]),
]


def lab(colour, reader):
    rgb = np.array(list(bytes.fromhex(colour[1:7]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = TO_XYZ @ np.clip(DICHROMATS[reader] @ linear, 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def confused(pairs, reader):
    apart = {
        pair: round(float(np.linalg.norm(lab(pair[0], reader) - lab(pair[1], reader)))) for pair in pairs
    }
    return {pair: distance for pair, distance in apart.items() if distance < PLAINLY_APART}


def test_the_sides_stay_apart(theme, reader):
    sides = load_theme(theme).table["sides"]
    red_and_green = sides["named"]["red"], sides["named"]["green"]
    assert not confused([*itertools.combinations(sides["palette"], 2), red_and_green], reader)


def test_opposite_meanings_stay_apart(theme, reader):
    colour = load_theme(theme).colour
    assert not confused([(colour(first).name(), colour(second).name()) for first, second in OPPOSED], reader)
