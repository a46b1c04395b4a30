"""Whether imported hills slope, how high a contour is, and the house rules that say so."""

from dataclasses import dataclass

from deadground.formats.exchange.job import USUAL_TABLE, ImportJob
from deadground.model.board import Board
from deadground.model.setting.place import Place
from deadground.rules.parameters import nested
from deadground.rules.rulesets import checked_overrides, rules_on
from deadground.text.lengths import format_number
from deadground.text.words import choose


@dataclass(frozen=True)
class HillRules:
    """`interval` is the real height of a level. The import is free to set rules if `is_first`."""

    interval: float
    is_sloping: bool
    is_first: bool

    @classmethod
    def of(cls, job: ImportJob, place: Place | None) -> "HillRules":
        board = job.into or Board(size=USUAL_TABLE)
        rules = rules_on(board)
        is_first = not (
            board.spot_heights or board.surveys or any(piece.is_contour for piece in board.terrain)
        )
        if job.options.hills:
            is_sloping = choose(job.options.hills, ("slopes", "steps"), "kind of hills") == "slopes"
        elif is_first and "relief.use" not in checked_overrides(board.house_rules):
            is_sloping = True
        else:
            is_sloping = rules.part_name("relief") == "slopes"
        settled = place.interval if place and place.elevation is not None else None
        return cls(
            job.options.interval or settled or rules.parameters["ground.contour"], is_sloping, is_first
        )

    def applied(self, job: ImportJob, board: Board) -> Board:
        rules = rules_on(board)
        before = checked_overrides(board.house_rules)
        say = job.summary.assume
        after = dict(before)
        contour = rules.parameters["ground.contour"]
        if self.is_sloping != (rules.part_name("relief") == "slopes"):
            after.pop("relief.use", None)
            after |= {"relief.use": "slopes"} if self.is_sloping else {}
        if self.is_sloping:
            say("The hills are slopes, as on the real ground, under any rule set (--hills).")
        else:
            say("The hills are flat steps, which hide more than the real ground does (--hills).")
        if self.interval != contour and self.is_sloping and self.is_first:
            after["ground.contour"] = self.interval
            after["ground.rules_contour"] = rules.parameters.rules_contour
            say("A house rule makes a contour that high, so that hills, trees and houses keep their heights.")
        elif self.interval != contour:
            times = format_number(contour / self.interval, 2)
            say(f"A contour is {format_number(contour, 2)} m here, so hills are {times} times their height.")
        return board if after == before else board.replace(house_rules=nested(after))
