"""What a part of the rules is, and what it is asked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, get_args

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, Values
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.model.terrain.types import Effect
from deadground.rules.facts.blockers import Blocker
from deadground.rules.facts.ends import End, Sightlines
from deadground.rules.parameters import RuleParameters
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import Interval

Failure = Literal["range", "arc", "blind-spot", "blocked", "foliage", "turret-down", "camouflage"]
# When several tests fail, the first of these is the reason.
FAILURES: tuple[Failure, ...] = get_args(Failure)

GuideStyle = Literal["range", "arc", "turret", "firing", "reveal", "dust", "sound"]


class Guide(NamedTuple):
    """A ring or a sector that shows one of a rule's limits. The overlay gives it its `label`."""

    style: GuideStyle
    centre: Point
    radius: float
    axis: float = 0
    half_width: float = 180
    label: str = ""


class Margin(NamedTuple):
    """What a unit touches or is near changes this far behind the edges of terrain with these effects.

    Below 0, it is in front of them.
    """

    effects: Effect
    metres: float


@dataclass(slots=True)
class JudgedLine:
    """One line of a cast, judged: all that is needed to put it into words."""

    lines: Sightlines
    span: int
    observer: Unit
    target: Unit
    length: float
    distance: float  # as the rules measure it
    bearing: float
    failed: tuple[Failure, ...]
    blocker: Blocker | None
    fields: dict[str, Any]
    # Under any-part ends, the line between other points of the bases that gives sight where this does not.
    proof: "JudgedLine | None" = None

    @property
    def seen(self) -> bool:
        return not self.failed

    def of(self, values: Values) -> Any:
        """This line's entry, as a plain Python value."""
        return values.item(self.span) if values.ndim else values.item()

    def span_of(self, end: End) -> int:
        """The span that the unit at that end stands in."""
        return self.lines.profile.ray_first.item(self.span) if end.is_near else self.span

    def ends(self) -> tuple[tuple[Unit, End], tuple[Unit, End]]:
        return (self.observer, self.lines.observer), (self.target, self.lines.target)


class Part:
    """The geometry of one rule, on one map. Override what applies. Every array is by span: see `facts.ends`.

    Its sentences are in `rules.wording`, and the look of its overlay in `analysis.overlays.styles`.
    """

    about: ClassVar[str] = ""
    # The fields of units and conditions that it reads, such as "facing", "status.fired" or "weather".
    reads: ClassVar[tuple[str, ...]] = ()
    # The fields of a verdict that it adds.
    reports: ClassVar[tuple[str, ...]] = ()

    def __init__(self, board: Board, terrain_index: TerrainIndex) -> None:
        self.board = board
        self.terrain_index = terrain_index
        self.parameters = terrain_index.parameters

    @classmethod
    def reads_under(cls, parameters: RuleParameters) -> Iterable[str]:
        """`reads`, for a part whose parameters decide that."""
        return cls.reads

    def consult(self, parts: Mapping[str, "Part"]) -> None:
        """Called with all the parts in use, by slot, for a rule that builds on others."""

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        """For each way that sight can fail, where it does not."""
        return {}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        """Its fields for a target at `lines.distance`. `earlier` has those of the parts before it."""
        return {}

    def conclude(self, judged: JudgedLine) -> Mapping[str, Any]:
        """Fields that follow from the whole verdict."""
        return {}

    def margins(self, unit: Unit) -> Iterable[Margin]:
        """Where spans must end for its tests to hold throughout each, with `unit` at the far end."""
        return ()

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        """Distances at which a reported field may change within a span."""
        return ()

    def areas(self, lines: Sightlines) -> Iterable[BaseGeometry]:
        """Areas, other than terrain, at whose outlines a reported field may change."""
        return ()

    def guides(self, observer: Unit, target: Unit) -> Iterable[Guide]:
        return ()

    def varies(self) -> bool:
        """False where its reported fields are the same all over this map, so that no overlay shows them."""
        return True

    @property
    def goes_by_light(self) -> bool:
        """Whether, on this map and at this hour, it matters to it that a target is lit."""
        return False

    @property
    def has_lights(self) -> bool:
        return self.terrain_index.table.has(Effect.LIGHT) or bool(self.board.units.shining)

    def reach(self, observer: Unit) -> float:
        """A distance beyond which it lets nothing be seen."""
        return np.inf

    def reaches_evenly(self, observer: Unit) -> bool:
        """Whether all ground within `reach` is in range, whatever the terrain."""
        return True

    def faces(self, observer: Unit, bearing: Floats) -> Values:
        """False for each bearing along which it lets nothing be seen."""
        return np.asarray(True)
