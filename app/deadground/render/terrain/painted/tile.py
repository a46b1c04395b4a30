"""A rectangle of pixels that is being painted."""

import math
from collections.abc import Sequence

import numpy as np

from deadground.arrays import Ints
from deadground.caching import cached_property
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.render.terrain.painted.colours import SKY, ramp
from deadground.render.terrain.painted.noise import Reals, noise
from deadground.render.terrain.painted.subject import Subject
from deadground.render.terrain.pieces import PreparedPiece

Pieces = Sequence[PreparedPiece]
# Some of a tile's pixels by number, row after row, or all of them.
Index = Ints | slice
ALL = slice(None)


class Tile:
    """`corner` and `pixel`, the side of one, are given in ground metres and kept in model metres."""

    def __init__(self, subject: Subject, corner: Point, pixel: float, width: int, height: int) -> None:
        self.subject = subject
        self.width = width
        self.height = height
        self.pixel = pixel / subject.metre
        # Lines are kept at least a few of these wide.
        self.dot = subject.dot / subject.metre
        self.left = corner[0] / subject.metre
        self.top = corner[1] / subject.metre
        self.xs = self.left + (np.arange(width) + 0.5) * self.pixel
        self.ys = self.top + (np.arange(height) + 0.5) * self.pixel
        self.colour: Reals = np.empty((3, width * height), np.float32)
        self.nearby = subject.nearby(self.on_map(0))
        self._noises: dict[tuple[float, float], Reals] = {}

    def window(self, margin: float) -> Bounds:
        """Its bounds in model metres, grown by a margin."""
        right = self.left + self.width * self.pixel
        bottom = self.top + self.height * self.pixel
        return self.left - margin, self.top - margin, right + margin, bottom + margin

    def on_map(self, margin: float) -> Bounds:
        """`window`, in ground metres."""
        left, top, right, bottom = (edge * self.subject.metre for edge in self.window(margin))
        return left, top, right, bottom

    def sharpness(self, size: float) -> float:
        """From 0 where detail of that size is too fine for the pixels, to 1 where it is clear."""
        return min(max(size / self.pixel / 1.6 - 1, 0), 1)

    def noise(self, wavelength: float, index: Index = ALL, shift: float = 0) -> Reals:
        """It fades away where it is too fine to show. `shift` moves it from the sun, by a share of a wave."""
        if (key := (wavelength, shift)) not in self._noises:
            strength = np.float32(self.sharpness(wavelength))
            away = shift * wavelength
            self._noises[key] = (
                noise(self.xs - away, self.ys - away, wavelength).ravel() * strength
                if strength
                else np.zeros(self.width * self.height, np.float32)
            )
        return self._noises[key][index]

    @cached_property
    def _grain(self) -> Reals:
        total = np.zeros(self.width * self.height, np.float32)
        for wave in filter(self.sharpness, (2.3, 0.9, 0.34, 0.13, 0.05)):
            total += self.noise(wave) * np.float32(0.6 ** max(0, math.log2(wave / self.pixel / 4)))
        return total

    def grain(self, index: Index = ALL) -> Reals:
        """Fine noise, of which some shows at any zoom."""
        return self._grain[index]

    def edge(self, depth: Reals) -> Reals:
        """How much of each pixel lies inside an edge that it is that far within."""
        return ramp(depth, -self.pixel / 2, self.pixel / 2)

    def line(self, distance: Reals, width: float) -> Reals:
        """How much of each pixel is on a line that far away. One under a pixel wide is faint instead."""
        return self.edge(max(width, self.pixel) / 2 - np.abs(distance)) * np.float32(
            min(width / self.pixel, 1)
        )

    def joints(self, distance: Reals, step: float, width: float) -> Reals:
        """As `line`, for one at every step."""
        share = distance * np.float32(1 / step)
        return self.line((share - np.rint(share)) * np.float32(step), width) * np.float32(
            self.sharpness(step / 1.3)
        )

    def softened(self, index: Ints, values: Reals) -> Reals:
        """With each step between neighbours smoothed, as at a ridge."""
        spread = np.full(self.width * (self.height + 2), np.nan, np.float32)
        spread[index + self.width] = values
        total = 3 * values
        for step in (0, self.width - 1, self.width + 1, 2 * self.width):
            beside = spread.take(index + step)
            total += np.where(np.isnan(beside), values, beside)
        return np.asarray(total / 7)

    def lay(self, index: Ints, colour: Reals, cover: Reals) -> None:
        for channel, values in zip(self.colour, colour, strict=True):
            under = channel.take(index)
            channel[index] = under + (values - under) * cover

    def multiply(self, index: Ints, factors: Reals) -> None:
        for channel, values in zip(self.colour, factors, strict=True):
            channel[index] *= values

    def shade(self, index: Ints, share: Reals) -> None:
        """Take away that share of the sun."""
        self.multiply(index, 1 - (1 - 0.8 * SKY) * share)
