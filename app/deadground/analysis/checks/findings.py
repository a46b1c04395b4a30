"""What a check finds, and whether the designer has dismissed it."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from deadground.analysis.attack.pictures import Picture
from deadground.model.board import Board
from deadground.model.edits.transforms import bounds_of
from deadground.model.geometry import Bounds, bounds_around
from deadground.model.records import Point
from deadground.model.scenario.checks import Dismissal
from deadground.rules.visibility import Segment

Code = Literal[
    "off-table",
    "must-failed",
    "missing-unit",
    "moved-too-far",
    "cannot-stand",
    "cannot-pass",
    "outside-zone",
    "out-of-coherency",
    "seen-at-start",
    "zone-exposed",
    "long-lane",
    "open-objective",
    "narrow-gap",
    "unbalanced",
    "unreachable",
    "reached-unseen",
    "attacker-first",
    "commanding-post",
    "contours-cross",
    "gap",
    "vehicle-indoors",
    "odd-height",
    "unknown-field",
]
CODES: tuple[Code, ...] = get_args(Code)
_ERRORS = ("off-table", "must-failed")


@dataclass(frozen=True)
class Finding:
    """`spot` or `line` is the very place, where that is less than all that `ids` name."""

    code: Code
    message: str
    ids: tuple[str, ...]
    about: str = ""
    spot: Point | None = None
    line: Segment | None = None
    picture: Picture | None = field(default=None, compare=False)

    @property
    def is_error(self) -> bool:
        return self.code in _ERRORS

    @property
    def severity(self) -> str:
        return "error" if self.is_error else "warning"

    def is_dismissed_by(self, dismissal: Dismissal) -> bool:
        """An error never is."""
        same = dismissal.code == self.code and set(dismissal.ids) == set(self.ids)
        return same and dismissal.about in ("", self.about) and not self.is_error

    def is_dismissed(self, board: Board) -> bool:
        return any(map(self.is_dismissed_by, board.checks.dismissed))

    def bounds(self, board: Board) -> Bounds:
        """The place to look at."""
        things = [
            thing for name in self.ids for thing in board.members.get(name, [board.find(name)]) if thing
        ]
        if points := (self.spot,) if self.spot else self.line:
            return bounds_around(points)
        return bounds_of(things) if things else board.bounds

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code, "severity": self.severity, "message": self.message, "ids": list(self.ids)}


def dismissing(board: Board, *findings: Finding) -> Board:
    added = (Dismissal(code=one.code, ids=one.ids, about=one.about) for one in findings)
    return board.replace(checks=board.checks.replace(dismissed=(*board.checks.dismissed, *added)))


def restoring(board: Board, finding: Finding) -> Board:
    kept = tuple(one for one in board.checks.dismissed if not finding.is_dismissed_by(one))
    return board.replace(checks=board.checks.replace(dismissed=kept))
