"""Lit pictures of the plants, made once for each size and then stamped."""

import functools
import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage

from deadground.arrays import Floats, Ints, expand, indices_of, rows_of
from deadground.checkpoints import checkpoint
from deadground.render.terrain.painted.colours import SUN, image_of, mix, ramp, rgb
from deadground.render.terrain.painted.noise import Reals, blurred
from deadground.render.terrain.painted.plants import SPECIES, in_detail

VARIANTS = 6
_OVERHEAD = 90
# Pixels to a plant's radius, at which its model is drawn. Other sizes are scaled from the next one up.
# Their pictures have sizes that blur quickly.
_DRAWN_AT = (22, 53, 94, 127, 226)
_DETAILED_FROM = 100
# Foliage that faces further from the eye than this is behind the rest.
_FACING_AWAY = -0.45
# How far a picture reaches from the plant's middle, in radii, which leaves room for its shadow.
_REACH = 1.7
_SHADOW_FALL = (0.3, 0.38)
_BARK = rgb("#5e4934")
_SNOW = rgb("#f2f5fa")
_SHADOW = rgb("#101a22")
_IN_SHADE = rgb("#6c7c8c")
_IN_SUN = rgb("#c4ae80")
_VAPOUR_IN_SHADE = rgb("#b4b8c6")


class Plant(NamedTuple):
    """One plant's picture, seen from `tilt` degrees up. Without `has_body` it is only the shadow."""

    species: str
    variant: int
    colour: str
    is_snowy: bool = False
    tilt: int = _OVERHEAD
    has_body: bool = True
    # What the light multiplies its colours by.
    light: str = "#ffffff"

    @property
    def box(self) -> QRectF:
        """Where its picture lies from its foot, in radii."""
        rise = SPECIES[self.species].height * math.cos(math.radians(self.tilt)) / 2
        reach = max(_REACH, rise + 0.6)
        return QRectF(-reach, -reach - rise, 2 * reach, 2 * reach)

    def picture(self, radius: int) -> QImage:
        """With that many pixels to its radius, which is one of the `size_classes`."""
        return _scaled(self, radius)


def size_classes(radii: Floats) -> Ints:
    """For plants of those radii in pixels: enough to be sharp, and not so many that they would sparkle."""
    steps = np.ceil(np.log(np.maximum(radii, 1)) / math.log(1.3))
    return np.asarray(np.minimum(np.ceil(1.3**steps), _DRAWN_AT[-1]), np.intp)


class _Form(NamedTuple):
    """For each pixel of a square: its cover, tone, sun and sky, and how much it faces up."""

    side: int
    cover: Reals
    tone: Reals
    sun: Reals
    sky: Reals
    up: Reals
    shadow: Reals


@functools.lru_cache(maxsize=384)
def _scaled(plant: Plant, radius: int) -> QImage:
    # A tile may need dozens of pictures, so only a level view has the finest.
    sizes = _DRAWN_AT[:-1] if plant.tilt else _DRAWN_AT
    drawn_at = next((size for size in sizes if size >= min(1.4 * radius, radius + 6)), sizes[-1])
    radius = min(radius, drawn_at)
    side = round(plant.box.width() * radius)
    return _coloured(plant, drawn_at).scaled(side, side, mode=Qt.TransformationMode.SmoothTransformation)


@functools.lru_cache(maxsize=96)
def _coloured(plant: Plant, radius: int) -> QImage:
    form = _form(Plant(plant.species, plant.variant, "", tilt=plant.tilt), radius)
    is_soft = SPECIES[plant.species].is_soft
    shadow = form.shadow * np.float32((0.1 if is_soft else 0.42) * (plant.tilt == _OVERHEAD))
    if not plant.has_body:
        return image_of(np.broadcast_to(_SHADOW, (3, len(shadow))), form.side, shadow)
    if is_soft:
        colour = rgb(plant.colour) * mix(
            _VAPOUR_IN_SHADE, 1.04 + 0 * _SNOW, ramp(form.sun * form.sky, 0, 0.75)
        )
    else:
        colour = np.where(form.tone < 0, _BARK, rgb(plant.colour) * form.tone)
        if plant.is_snowy:
            colour = mix(colour, _SNOW, 0.9 * ramp(form.up * form.sky + 0.9 * form.tone, 1.35, 1.6))
        colour = colour * (_IN_SHADE * (0.55 + 0.75 * form.sky) + _IN_SUN * form.sun)
    cover = form.cover + shadow * (1 - form.cover)
    colour = mix(_SHADOW, colour * rgb(plant.light), form.cover / np.maximum(cover, 1e-6))
    return image_of(colour, form.side, cover)


@functools.lru_cache(maxsize=18)
def _form(plant: Plant, radius: int) -> _Form:
    checkpoint()
    species = SPECIES[plant.species]
    balls = species.model(plant.variant + 1)
    if radius > _DETAILED_FROM and not species.is_soft:
        balls = in_detail(balls)
    box = plant.box
    side = round(box.width() * radius)
    sine = math.sin(math.radians(plant.tilt))
    cosine = math.cos(math.radians(plant.tilt))
    # Rightward, downward and towards the eye.
    turn = np.array([[1, 0, 0], [0, sine, -cosine], [0, cosine, sine]])
    balls = rows_of(balls, balls.facing @ turn[2] > _FACING_AWAY)
    centres = (balls.centre @ turn.T - (box.left(), box.top(), -10)) * radius
    ball, index, bulge = _nearest_balls(centres, balls.radius * radius, side)
    normal = bulge * (0.75 if species.is_soft else 0.45) + (balls.facing @ turn.T)[ball]
    normal /= np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-9)

    def spread(values: np.ndarray | float) -> Reals:
        grid = np.zeros(side * side, np.float32)
        grid[index] = values
        return grid.reshape(side, side)

    cover = spread(1)
    if not plant.tilt:
        # The ground cuts off what is below its foot.
        cover[round(-box.top() * radius) :] = 0
    near = spread(centres[ball, 2] / radius + bulge[:, 2] * balls.radius[ball])
    around = blurred(near, 0.13 * radius) / np.maximum(blurred(cover, 0.13 * radius), 1e-3)
    sky = ramp(near - around, -0.3, 0.08)
    # What stands higher, a little way towards the sun, shades it.
    step = round(0.11 * radius)
    shaded = ramp(np.roll(near, (step, step), (0, 1)) - near, 0.1, 0.32)
    sun = spread(np.maximum(normal @ SUN, 0)) * (1 - 0.7 * shaded) * (0.5 + 0.5 * sky)
    fall = [round(share * radius) for share in _SHADOW_FALL[::-1]]
    shadow = blurred(np.maximum(np.roll(cover, fall, (0, 1)), 0.6 * cover), 0.09 * radius).clip(0, 1)
    if species.is_soft:
        weight = np.maximum(blurred(cover, 0.075 * radius), 1e-3)
        sun, sky = (blurred(values * cover, 0.075 * radius) / weight for values in (sun, sky))
        cover = 0.9 * ramp(blurred(cover, 0.16 * radius), 0.15, 0.95) ** 1.5
    columns = (cover, spread(balls.tone[ball]), sun, sky, spread(normal @ turn[:, 2]), shadow)
    return _Form(side, *(column.ravel() for column in columns))


def _nearest_balls(
    centres: np.ndarray, radii: np.ndarray, side: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pixel that shows a ball: which, the pixel's number, and the way that the ball faces there."""
    radii = np.maximum(radii, 0.6).astype(np.float32)
    across = np.ceil(2 * radii).astype(np.intp)
    ball, place = expand(np.zeros(len(radii), np.intp), across**2)
    corner = np.ceil(centres[:, :2] - radii[:, None]).astype(np.intp)
    row, column = np.divmod(place, across[ball])
    column += corner[:, 0][ball]
    row += corner[:, 1][ball]
    x, y, z = centres.T.astype(np.float32).take(ball, axis=1)
    x = (column.astype(np.float32) - x) / radii[ball]
    y = (row.astype(np.float32) - y) / radii[ball]
    left = 1 - x * x - y * y
    hit = indices_of((left > 0) & (np.minimum(row, column) >= 0) & (np.maximum(row, column) < side))
    rise = np.sqrt(left[hit])
    near = z[hit] + rise * radii[ball[hit]]
    best = np.full(side * side, -1)
    np.maximum.at(best, row[hit] * side + column[hit], near.view(np.int32).astype(np.int64) << 32 | hit)
    index = indices_of(best >= 0)
    won = best[index] & 0xFFFFFFFF
    return ball[won], index, np.column_stack([x[won], y[won], np.sqrt(left[won])])
