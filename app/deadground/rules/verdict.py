"""The answer to "can he see me?"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from deadground.text.words import percent

_COVER = {"cover": "in cover", "open": "in the open", "hull-down": "hull-down"}
_ALWAYS_GIVEN = ("seen", "reason", "distance", "bearing", "max_range", "blocker", "blocked_at")

REASON_WORDS = {
    "range": "out of range",
    "arc": "out of arc",
    "blind-spot": "blind spot",
    "blocked": "out of sight",
    "foliage": "foliage",
    "turret-down": "turret-down",
    "camouflage": "camouflage",
}


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """Lengths are ground metres. A field that the rule set does not report is None, and not in `to_dict`.

    Cover, snow, dust, shot penalties and to-hit matter only for a target that is seen.
    """

    seen: bool
    reason: str
    distance: float
    bearing: float
    max_range: float | None = None
    blocker: str | None = None
    blocked_at: float | None = None
    steps: list[str] = field(default_factory=list)

    cells: int | None = None
    hindrance: float | None = None
    cover: str | None = None
    dug_in: bool | None = None
    acquisition: float | None = None
    spot_chance: float | None = None
    spot_needs: int | None = None
    obscured: bool | None = None
    in_firing_arc: bool | None = None
    revealed: bool | None = None
    first_shot: float | None = None
    later_shots: float | None = None
    heard: bool | None = None
    sound_range: float | None = None
    volume: str | None = None
    contact: str | None = None
    state: str | None = None
    sight: float | None = None
    visibility: int | None = None
    evasion_bonus: int | None = None
    to_hit: int | None = None

    line: list[list[float]] | None = None
    fully_visible: bool | None = None
    models: int | None = None
    models_seen: int | None = None
    _brief: str = field(default="", repr=False, compare=False)
    # For each step, the failure that it explains.
    _causes: Sequence[str | None] = field(default=(), repr=False, compare=False)
    _reported: tuple[str, ...] = field(default=(), repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {name: getattr(self, name) for name in _ALWAYS_GIVEN + self._reported} | {
            "steps": list(self.steps)
        }


def made_verdict(fields: dict[str, Any]) -> Verdict:
    """As calling `Verdict`, but it takes over `fields`, which is far quicker. A matrix makes very many."""
    verdict = object.__new__(Verdict)
    object.__setattr__(verdict, "__dict__", fields)
    return verdict


def headline(verdict: Verdict) -> str:
    """A few words, such as "Seen, hull-down", "6 of 10 visible" or "Not seen: out of sight, but heard"."""
    if verdict.seen:
        seen = f"{verdict.models_seen} of {verdict.models} visible" if (verdict.models or 0) > 1 else "Seen"
        if verdict.spot_needs and seen == "Seen":
            seen = f"Spotted {yes_or_no(verdict)}"
            return f"{seen}, {_COVER[verdict.cover]}" if verdict.cover in _COVER else seen
        cover = _COVER.get(verdict.cover or "", verdict.cover)
        if verdict.fully_visible is False and seen == "Seen" and verdict.cover == "cover":
            return "Partly visible, so in cover"
        return f"{seen}, {cover}" if cover and seen == "Seen" else seen
    also = ", but heard" if verdict.heard else ", but spotted" if verdict.state == "spotted" else ""
    return f"Not seen: {REASON_WORDS[verdict.reason]}{also}"


def yes_or_no(verdict: Verdict) -> str:
    """For a column headed "Seen": such as "yes", "on 7+ (58%)" or "no: dead ground"."""
    if verdict.spot_needs:
        return f"on {verdict.spot_needs}+ ({percent(verdict.spot_chance or 0)})"
    return "yes" if verdict.seen else f"no: {REASON_WORDS[verdict.reason]}"


def in_brief(verdict: Verdict) -> str:
    """The answer as a player would say it, such as "No. The barn hides the T-34." It needs the steps."""
    if verdict.seen and (verdict.models or 0) > 1:
        return (
            f"Yes, {verdict.models_seen} of {verdict.models} visible. {verdict._brief.removeprefix('Yes. ')}"
        )
    return verdict._brief


def deciding_first(verdict: Verdict) -> list[str]:
    """The steps, starting with those that decide it: its reason, or the exceptions that let it be seen."""
    decides = "exception" if verdict.seen else verdict.reason
    steps = zip(verdict.steps, verdict._causes, strict=False)
    return [step for step, _ in sorted(steps, key=lambda each: each[1] != decides)]


def why(verdict: Verdict, cause: str | None = None) -> str:
    """The steps that explain a failure: by default its reason, and so none for a seen target."""
    steps = zip(verdict.steps, verdict._causes, strict=False)
    return " ".join(step for step, explains in steps if explains == (cause or verdict.reason))
