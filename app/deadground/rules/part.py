"""What a part of the rules is, and what it is asked."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, get_args

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats, Values
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.model.terrain import Piece
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.facts.blockers import Blocker
from deadground.rules.facts.ends import End, Sightlines
from deadground.rules.terrain_index import TerrainIndex
from deadground.sight import Interval

Failure = Literal["range", "arc", "blind-spot", "blocked", "foliage", "turret-down", "camouflage"]
# When several tests fail, the first of these is the reason.
FAILURES: tuple[Failure, ...] = get_args(Failure)

GuideStyle = Literal["range", "arc", "turret", "firing", "reveal", "dust", "sound"]

_WORDS = re.compile(r"[^\W\d]{3,}([ -][^\W\d]+)*")


class Guide(NamedTuple):
    """A ring or a sector that an overlay draws to show a rule's figures."""

    style: GuideStyle
    label: str
    centre: Point
    radius: float
    axis: float = 0
    half_width: float = 180


class Grade(NamedTuple):
    """`strength` runs from 0 for the best ground to 1 for the worst."""

    style: Literal["grade", "dust"]
    legend: str
    label: str
    strength: float


class Margin(NamedTuple):
    """A unit's standing changes this far behind the edges of terrain with these effects."""

    effects: Effect
    metres: float


@dataclass(slots=True)
class JudgedLine:
    """One line of a cast, judged: all that is needed to put it into words."""

    lines: Sightlines
    span: int
    observer: Unit
    target: Unit
    distance: float
    bearing: float
    failed: tuple[Failure, ...]
    block: Blocker | None
    fields: dict[str, Any]

    @property
    def seen(self) -> bool:
        return not self.failed

    def of(self, values: Values) -> Any:
        """This line's entry, as a plain Python value."""
        return values.item(self.span) if values.ndim else values.item()

    def ends(self) -> tuple[tuple[Unit, End], tuple[Unit, End]]:
        return (self.observer, self.lines.observer), (self.target, self.lines.target)


class Part:
    """One rule, made for one map. Override what applies; every array is by span (see `lines.ends`)."""

    about: ClassVar[str] = ""
    # The fields of units and conditions that it reads, such as "facing", "status.fired" or "weather".
    reads: ClassVar[tuple[str, ...]] = ()
    # The fields of a verdict that it adds.
    reports: ClassVar[tuple[str, ...]] = ()
    # The reported field, if any, by which the overlay grades seen ground.
    graded_by: ClassVar[str | None] = None

    def __init__(self, board: Board, terrain_index: TerrainIndex) -> None:
        self.board = board
        self.terrain_index = terrain_index
        self.parameters = terrain_index.parameters

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        """For each way that sight can fail, where it does not."""
        return {}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        """Its fields for a target at `lines.distance`. `earlier` has those of the parts before it."""
        return {}

    def conclude(self, judged: JudgedLine) -> Mapping[str, Any]:
        """Fields that follow from the whole verdict."""
        return {}

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        """Sentences that give the rule and its figures for one line."""
        return ()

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

    def has_grades(self) -> bool:
        """Whether grading by `graded_by` could show anything on this map."""
        return self.graded_by is not None

    def grade(self, value: Any) -> Grade | None:
        """How the overlay shows a value of `graded_by`; None leaves that ground plain."""
        return None

    def reach(self, observer: Unit) -> float:
        """A distance beyond which it lets nothing be seen."""
        return np.inf

    def reaches_evenly(self, observer: Unit) -> bool:
        """Whether all ground within `reach` is in range, whatever the terrain."""
        return True

    def faces(self, observer: Unit, bearing: Floats) -> Values:
        """False for each bearing along which it lets nothing be seen."""
        return np.asarray(True)


def piece_name(piece: Piece) -> str:
    """What a sentence calls a piece: its name, its id if that is a word, or else its kind."""
    if piece.name:
        return piece.name
    if _WORDS.fullmatch(piece.id):
        return f"the {piece.id}"
    if piece.is_contour:
        return "the hill" if piece.level > 0 else "the hollow"
    return f"the {piece.type.called}"
