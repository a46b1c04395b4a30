"""A face to paint detail on, in its own measure: storeys along it, and storeys up from its foot."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from deadground.render.primitives.pens import pen
from deadground.render.primitives.spacing import chances
from deadground.render.theme import Theme, mixed

Texture = Literal["windows", "tiles", "stones", "ruin", "ribs", "planks", "rails", "stalks"]
# Its left, its foot, its width and its height.
Patch = tuple[float, float, float, float]
# However long a face is, it has no more than this of anything along it.
_MOST_ALONG = 160
# In painter units.
_LAP = 1.2
_SHADE = QColor(24, 20, 22)


class Finish(NamedTuple):
    """Lengths are in storeys. `start` is how far along its wall the face begins, so that lengths join.

    A house with a `roof` has it as a band along its top. `open_ends` says which ends no other face adjoins.
    """

    texture: Texture
    theme: Theme
    length: float
    height: float
    start: float = 0
    seed: int = 0
    roof: QColor | None = None
    open_ends: tuple[bool, bool] = (True, True)
    # Whether even a ruin must stop at its height.
    is_level: bool = False
    # The inside of a house's wall has windows alone.
    is_inside: bool = False


class Surface(NamedTuple):
    """`storey` is how high one is in the picture, which decides how much detail is worth painting."""

    painter: QPainter
    onto: QTransform
    finish: Finish
    colour: QColor
    storey: float
    spared: Sequence[QRectF] = ()

    @property
    def whole(self) -> Patch:
        return self.finish.start, 0, self.finish.length, self.finish.height

    def band(self, foot: float, height: float) -> Patch:
        before, after = self._laps
        return self.finish.start - before, foot, before + self.finish.length + after, height

    @property
    def _laps(self) -> tuple[float, float]:
        """How far paint runs on past each end, onto the next face, to cover the seam."""
        before, after = (0 if is_open else _LAP / self.storey for is_open in self.finish.open_ends)
        return before, after

    def toned(self, by: float, colour: QColor | None = None) -> QColor:
        """Its colour or another, darker below 0 and lighter above."""
        light = self.finish.theme.dimmed(QColor("white"))
        return mixed(colour or self.colour, light if by > 0 else _SHADE, abs(by))

    def coarsened(self, size: float, least: float) -> float:
        """That size, doubled until it is `least` painter units and the face does not hold too many."""
        wanted = max(least / self.storey, max(self.finish.length / 3, self.finish.height) / _MOST_ALONG)
        return float(size * 2 ** max(math.ceil(math.log2(wanted / size)), 0))

    def columns(self, width: float, shift: float = 0) -> range:
        """The numbers of those that touch the face, if they are that wide and counted from its wall's end."""
        first = math.floor(self.finish.start / width - shift)
        return range(first, math.ceil((self.finish.start + self.finish.length) / width - shift))

    def luck(self, columns: Iterable[int], row: int = 0) -> list[list[float]]:
        """Four chances for each."""
        seeds = np.fromiter(columns, np.intp) * 7919 + row * 104_729 + self.finish.seed
        return list(chances(seeds).tolist())

    def is_spared(self, patch: Patch) -> bool:
        return bool(self.spared) and any(map(self.onto.mapRect(QRectF(*patch)).intersects, self.spared))

    def path(self, patches: Iterable[Patch], laps: tuple[float, float] = (0, 0)) -> QPainterPath:
        """In the picture. They are cut off that far past the face's ends."""
        start = self.finish.start - laps[0]
        end = self.finish.start + self.finish.length + laps[1]
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for left, foot, width, height in patches:
            right = min(left + width, end)
            left = max(left, start)
            if right > left and height > 0:
                path.addRect(left, foot, right - left, height)
        return self.onto.map(path)

    def fill(self, colour: QColor, patches: Iterable[Patch]) -> None:
        self.painter.fillPath(self.path(patches, self._laps), colour)

    def back(self, colour: QColor, patches: Iterable[Patch]) -> None:
        """As `fill`, but overlapping its neighbours, so that no seam shows."""
        path = self.path(patches)
        self.painter.fillPath(path, colour)
        self.painter.strokePath(path, pen(colour, 0.45))

    def outline(self, patches: Iterable[Patch], width: float = 0.5) -> None:
        self.painter.strokePath(self.path(patches), pen(self.toned(-0.6), width))

    def fill_varied(self, patches: Iterable[tuple[Patch, float]], spread: float) -> None:
        """Each is a little lighter or darker, by its chance. In a flat theme all are alike."""
        tones: list[list[Patch]] = [[] for _ in range(5)]
        for patch, chance in patches:
            tones[int(chance * 5) if self.finish.theme.is_painted else 2].append(patch)
        for number, alike in enumerate(tones):
            self.fill(self.toned(spread * (number - 2) / 2), alike)
