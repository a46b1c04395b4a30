"""Range in squares of the grid."""

import numpy as np

from deadground.arrays import Values
from deadground.model.forces.units import Unit
from deadground.rules.facts.ends import Sightlines
from deadground.rules.parts.range.base import Range


class SquaresRange(Range):
    about = "So many squares, and one more for each level"
    reads = ("sight_range",)

    def _metres(self, sight_range: Values | float, level: Values | int) -> Values:
        gained = np.maximum(level, 0) * self.parameters["range.squares_per_level"]
        return np.asarray(np.floor(sight_range + gained) * self.board.grid)

    def reach(self, observer: Unit) -> float:
        return float(self._metres(observer.sight_range, self.terrain_index.table.level_of_rank.max()))

    def reaches_evenly(self, observer: Unit) -> bool:
        return False

    def limit(self, lines: Sightlines) -> Values:
        observer = lines.observer
        return self._metres(observer.field("sight_range"), observer.here(lines.spans.level))
