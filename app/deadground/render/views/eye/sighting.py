"""Who looks at whom in an eye view, and how much of the target the picture must show."""

from typing import NamedTuple, Self

import shapely

from deadground.model.forces.units import Unit
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.cutouts import STONY
from deadground.render.perspective.ground import Ground
from deadground.render.views.eye.vantage import stood_back, vantage
from deadground.render.views.table import stretch_of
from deadground.rules.context import RulesContext
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import judge

# The share of its height that shows of a unit that the rules put up at a crest or a hedge.
_PEERING = 0.42
# One that is hull-down has at least this share hidden.
LEAST_HULL = 0.4
# As a share of its height, how far a hidden target's outline stays under the skyline.
UNDER = 0.12
# In metres: the height of what blocks at any height.
FAR = 1e5


class Sighting(NamedTuple):
    """The picture is of the `plain` map and from the `eye`, which may not be what verdicts go by."""

    ground: Ground
    observer: Unit
    target: Unit | None
    verdict: Verdict | None
    plain: RulesContext
    eye: Unit

    @classmethod
    def of(cls, context: RulesContext, observer: Unit, target: Unit | None) -> Self:
        ground = Ground(context)
        if not target or target.at == observer.at:
            return cls(ground, observer, None, None, context, observer)
        verdict = judge(context, observer, [target])[0]
        floor = float(ground.feet_of([target])[0, 2])
        plain, eye = vantage(context, observer, target, verdict, floor)
        plain, eye = stood_back(plain, ground, eye, target, verdict, stretch_of(ground))
        return cls(ground, observer, target, verdict, plain, eye)

    @property
    def blocker(self) -> Piece | None:
        return self.plain.board.terrain.find((self.verdict and self.verdict.blocker) or "")

    def cover_of(self, unit: Unit) -> list[Piece]:
        """What stands up that it is in, or lines."""
        at = shapely.Point(unit.at)
        return [
            piece
            for piece in self.plain.board.terrain
            if (piece.type.has_height or piece.type.height or piece.type.pattern in STONY)
            and not piece.is_contour
            if shapely.dwithin(piece.shape, at, (unit.radius + unit.stature) * piece.is_line)
        ]

    def peering(self, unit: Unit, verdict: Verdict, hidden: float) -> float:
        """The share of it to show over a crest or a hedge, or 0 if the share really `hidden` will do."""
        if not verdict.seen or verdict.line:
            return 0
        if verdict.cover not in ("hull-down", "cover"):
            return float(hidden > 1)
        is_behind_ground = verdict.cover == "hull-down" or (unit == self.target and not self.cover_of(unit))
        return _PEERING * (hidden > 1 or (is_behind_ground and hidden < LEAST_HULL))
