"""Colours as arrays, and the light that falls on them.

One colour has shape (3, 1) and a colour for each of n pixels (3, n), in red, green and blue from 0 to 1.
"""

import functools

import numpy as np
from PySide6.QtGui import QImage

from deadground.render.terrain.painted.noise import Reals

# Towards the sun, which is in the north-west: east, south and up.
SUN = (-0.46, -0.56, 0.69)
# How far a shadow falls to the east and the south, for each metre of height. More would pass for dead ground.
SHADOW = (0.24, 0.3)


@functools.lru_cache(maxsize=256)
def rgb(*colours: str) -> Reals:
    """A column for each `#rrggbb`."""
    return np.array([list(bytes.fromhex(colour[1:7])) for colour in colours], np.float32).T / 255


# What the sky alone gives of full daylight. It is cool, so the sun is warm.
SKY = rgb("#6f7a93")


def mix(first: Reals, second: Reals, share: Reals | float) -> Reals:
    return np.asarray(first + (second - first) * share, np.float32)


def ramp(values: Reals, start: float | Reals, end: float | Reals) -> Reals:
    """0 at `start` and 1 at `end`, and no further."""
    return np.asarray(((values - start) * (1 / (end - start))).clip(0, 1), np.float32)


def sunniness(east: Reals, south: Reals) -> Reals:
    """The sun on ground that falls by those gradients. It is 1 on the level."""
    facing = east * (SUN[0] / SUN[2]) + south * (SUN[1] / SUN[2]) + 1
    return np.asarray(np.maximum(facing, 0) / np.sqrt(east * east + south * south + 1), np.float32)


def daylit(sun: Reals) -> Reals:
    """What to multiply colours by, under that much sun."""
    return np.asarray(SKY + (1 - SKY) * sun, np.float32)


def image_of(colour: Reals, width: int, cover: Reals | None = None) -> QImage:
    """It is opaque unless it has a `cover`."""
    values = colour.clip(0, 1) * (255 if cover is None else 255 * cover)
    pixels = np.empty((colour.shape[1], 4), np.uint8)
    for channel in range(3):
        pixels[:, 2 - channel] = values[channel]
    pixels[:, 3] = 255 if cover is None else 255 * cover
    kind = QImage.Format.Format_RGB32 if cover is None else QImage.Format.Format_ARGB32_Premultiplied
    return QImage(pixels.data, width, len(pixels) // width, kind).copy()
