"""The rows of the fairness table, and how far apart each puts the sides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from deadground.analysis.sampling.samples import Samples
from deadground.arrays import Bools
from deadground.text.lengths import Scale
from deadground.text.words import percent


class CountedSamples(NamedTuple):
    """The places that were tried for a side, and which of them count towards its share."""

    samples: Samples
    held: Bools


@dataclass(frozen=True)
class Measure:
    """One row. `values` are by side: one share from 0 to 1, or a value for each of `objectives`.

    Where `full_length` is given the values are metres, and a difference of that many is 100 points.
    A difference between shares counts `weight` times.
    """

    key: str
    title: str
    values: Mapping[str, Sequence[float]]
    sampled: str
    objectives: tuple[str, ...] = ()
    full_length: float | None = None
    ground: Mapping[str, CountedSamples] = field(default_factory=dict, compare=False)
    weight: int = 1

    @property
    def shares(self) -> dict[str, float]:
        return {side: float(np.mean(values)) for side, values in self.values.items()}

    @property
    def ranked(self) -> dict[str, list[float]]:
        """Each side's values from its best, so that it does not matter which objective is which."""
        return {side: sorted(values, reverse=not self.full_length) for side, values in self.values.items()}

    @property
    def _gaps(self) -> list[float]:
        return [max(rank) - min(rank) for rank in zip(*self.ranked.values(), strict=True)]

    @property
    def spread(self) -> float:
        """In points, between the best-off side and the worst, at the rank where they differ most."""
        return round(100 * self.weight * max(self._gaps) / (self.full_length or 1), 6)

    @property
    def culprit(self) -> str | None:
        """The objective that most favours the side that is best off at that rank."""
        if not self.objectives:
            return None
        rank = int(np.argmax(self._gaps))
        sign = -1 if self.full_length else 1
        favoured = max(self.values, key=lambda side: sign * self.ranked[side][rank])
        own = sign * np.array(self.values[favoured])
        lead = own - (sign * np.array(list(self.values.values()))).min(axis=0)
        return self.objectives[int(np.argmax(np.where(own >= sign * self.ranked[favoured][rank], lead, -1)))]

    def text(self, side: str, scale: Scale) -> str:
        return ", ".join(map(scale.roughly if self.full_length else percent, self.ranked[side]))

    def difference(self, scale: Scale) -> str:
        if self.full_length:
            return scale.roughly(max(self._gaps))
        counted = f", counted {self.weight} times" * (self.weight > 1)
        return f"{self.spread / self.weight:.0f} points{counted}"
