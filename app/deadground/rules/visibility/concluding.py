"""Turns judged lines into verdicts."""

from dataclasses import replace

from deadground.rules import wording
from deadground.rules.context import RulesContext
from deadground.rules.part import JudgedLine
from deadground.rules.verdict import Verdict, made_verdict
from deadground.rules.visibility.any_part.pairs import LINE_SLOTS
from deadground.rules.visibility.judging import worse_sight_first
from deadground.rules.wording import Step


class VerdictMaker:
    """What all the verdicts of one question share is looked up once, since there may be very many."""

    def __init__(self, context: RulesContext, *, explain: bool) -> None:
        self._context = context
        self._explain = explain
        self._wordings = [
            (part, wording.explain.dispatch(type(part)), slot in LINE_SLOTS)
            for slot, part in (context.parts.items() if explain else ())
        ]

    def verdict(self, sides: list[JudgedLine], *, in_brief: bool = False) -> Verdict:
        """`sides` has one line, or the two of a tie."""
        context = self._context
        sight, sound = _worse_of(sides) if len(sides) > 1 else (sides[0], sides[0])
        for part in context.concluding:
            sight.fields.update(part.conclude(sight))
        fields = sight.fields.copy()
        fields["seen"] = not sight.failed
        fields["reason"] = sight.failed[0] if sight.failed else "clear"
        fields["distance"] = sight.distance
        fields["bearing"] = sight.bearing
        fields["steps"] = []
        fields["_reported"] = context.reported
        if self._explain:
            texts, fields["_causes"] = zip(*self._steps(sight, sound, sides), strict=True)
            fields["steps"] = list(texts)
            if fields["reason"] == "blocked" and (blocker := sight.blocker):
                fields["blocker"] = context.board.terrain[blocker.piece].id if blocker.piece >= 0 else None
                fields["blocked_at"] = blocker.at
        if in_brief:
            fields["_brief"] = wording.in_brief(sight)
        return made_verdict(fields)

    def _steps(self, sight: JudgedLine, sound: JudgedLine, sides: list[JudgedLine]) -> list[Step]:
        steps: list[Step] = []
        for part, words, is_by_line in self._wordings:
            steps += words(
                part, sound if part is self._context.sound else (is_by_line and sight.proof) or sight
            )
        steps += wording.closing_steps(self._context.parts, sight, sides)
        return steps


def _worse_of(sides: list[JudgedLine]) -> tuple[JudgedLine, JudgedLine]:
    """The worse side for sight and the worse for sound, which share their fields."""
    sight = min(sides, key=worse_sight_first)
    sound = min(sides, key=lambda judged: judged.fields.get("sound_range", 0))
    fields = sight.fields | {
        name: sound.fields[name] for name in ("heard", "sound_range") if name in sound.fields
    }
    return replace(sight, fields=fields), replace(sound, failed=sight.failed, fields=fields)
