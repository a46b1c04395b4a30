"""True relief over ground that rises evenly from one contour to the next."""

from collections.abc import Iterable, Mapping

import numpy as np

from deadground.arrays import Values
from deadground.rules.facts.ends import Sightlines
from deadground.rules.facts.hull_down import is_half_hidden, middle_shows
from deadground.rules.parts.relief.true import TrueRelief


class SlopingRelief(TrueRelief):
    about = "A straight line between the units' heights, over hills that slope"
    reports = ("cover",)
    is_sloping = True

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        row = is_half_hidden(lines) * (1 + ~lines.target.is_foot)
        return {"cover": np.array(["open", "cover", "hull-down"], object)[row, ...]}

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        return middle_shows(lines)
