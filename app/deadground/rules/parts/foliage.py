"""How deep sight reaches into and out of close terrain."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from deadground.arrays import Values, some
from deadground.limits import TOLERANCE
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.facts.stretches import other_unit_beyond, own_depth, own_stretch, touches_own_edge
from deadground.rules.part import Failure, JudgedLine, Margin, Part
from deadground.sight import ALWAYS, Interval, LinearFunction, either
from deadground.text.lengths import format_number, metres_text


@cached_fact
def _depth(end: End) -> LinearFunction:
    return own_depth(end, lambda kind: end.parameters[f"foliage.depth.{kind}"])


@cached_fact
def _length(end: End) -> LinearFunction:
    return own_depth(end, lambda kind: 1)


@cached_fact
def _lush_depth(end: End) -> LinearFunction:
    season, parameters = end.spans.board.conditions.season, end.parameters
    return own_depth(
        end, lambda kind: parameters[f"foliage.depth.{kind}"] * parameters[f"foliage.lush.{kind}.{season}"]
    )


def _at_target(judged: JudgedLine, amount: LinearFunction) -> float:
    return float(judged.of(amount.base) + judged.of(amount.rate) * judged.distance)


def _passage(judged: JudgedLine, end: End, depth: LinearFunction) -> str:
    """Such as "80 m of woods, where sight reaches 100 m"."""
    length, close = _at_target(judged, _length(end)), end.spans.close_type(0 if end.is_near else judged.span)
    assert close
    kind = close.kind
    if length <= TOLERANCE:
        return f"the very edge of the {kind}"
    limit = length / _at_target(judged, depth)
    plain = end.parameters[f"foliage.depth.{kind}"]
    if abs(length / _at_target(judged, _depth(end)) - plain) > 1e-3:
        return f"{metres_text(length)} of mixed close terrain, where sight reaches {metres_text(limit)}"
    lush = "lush " if limit < plain - 1e-3 else ""
    terrain = close.called if close.settlement else kind
    return f"{metres_text(length)} of {lush}{terrain}, where sight reaches {metres_text(limit)}"


def _heading(hides: bool) -> str:
    return "Hidden by foliage" if hides else "Foliage"


class DepthFoliage(Part):
    about = "The depths of both units' own stretches add up"

    def _total(self, lines: Sightlines) -> LinearFunction:
        if not some(own_stretch(lines.near).exists):
            return _depth(lines.far)
        return _depth(lines.near).plus(_depth(lines.far).where(~own_stretch(lines.far).is_shared))

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        return {"foliage": self._total(lines).at_most(1) if some(lines.spans.in_close) else ALWAYS}

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        ends = [(unit, end) for unit, end in judged.ends() if judged.of(own_stretch(end).exists)]
        if judged.of(own_stretch(judged.lines.near).is_shared):
            passage = _passage(judged, judged.lines.far, _depth(judged.lines.far))
            yield f"{_heading('foliage' in judged.failed)}: the line runs through {passage}."
        elif ends:
            inside = "; ".join(
                f"{unit.label} is inside {_passage(judged, end, _depth(end))}" for unit, end in ends
            )
            shares = sum(_at_target(judged, _depth(end)) for _, end in ends)
            together = (
                f"; together that is {format_number(shares * 100, 0)}% of the limit" if len(ends) > 1 else ""
            )
            yield f"{_heading('foliage' in judged.failed)}: {inside}{together}."


class _Limits(NamedTuple):
    depth: LinearFunction
    outside: Values


class EdgeFoliage(Part):
    about = "Each unit is near enough its edge, and the other near enough outside it"
    reads = ("season", "status.fired", "weapon.kind", "weapon.calibre", "storey")

    def _give_away(self, unit: Unit) -> float:
        """What firing multiplies the outside limit by."""
        if not unit.fired:
            return 1
        kind, calibre = unit.armament.kind, unit.armament.calibre
        if kind in ("recoilless", "rocket") or (
            kind == "gun" and calibre > self.parameters["foliage.calibre.gun"]
        ):
            return self.parameters["foliage.fired.large"]
        if kind in ("rifle", "lmg") or (
            kind == "mortar" and calibre <= self.parameters["foliage.calibre.mortar"]
        ):
            return self.parameters["foliage.fired.small"]
        return self.parameters["foliage.fired.medium"]

    def _limits(self, lines: Sightlines, end: End) -> _Limits:
        def outside_limit(kind: str) -> float:
            return self.parameters[f"foliage.outside.{kind}"]

        outside = end.here(lines.spans.by_close(outside_limit))
        if end is lines.target:
            return _Limits(_lush_depth(end), outside)
        return _Limits(_depth(end), outside * lines.target.each(self._give_away))

    def _shared_limit(self, lines: Sightlines) -> Values:
        built_up = lines.spans.close_is(lambda terrain: terrain.settlement)
        floors_apart = (
            np.abs(lines.near.floor - lines.far.floor) >= lines.spans.terrain_index.contour - TOLERANCE
        )
        return np.where(
            built_up & lines.near.here(built_up) & floors_apart, self.parameters["foliage.upper_floor"], 1
        )

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        apart = ALWAYS
        for end in (lines.near, lines.far):
            depth, outside = self._limits(lines, end)
            passes = depth.at_most(1) & other_unit_beyond(end).at_most(outside + TOLERANCE)
            apart &= passes.unless(~own_stretch(end).exists | touches_own_edge(end))
        together = _depth(lines.far).at_most(self._shared_limit(lines))
        return {"foliage": either(own_stretch(lines.far).is_shared, together, apart)}

    def margins(self, unit: Unit) -> Iterable[Margin]:
        yield Margin(Effect.CLOSE, unit.radius)

    def explain(self, judged: JudgedLine) -> Iterable[str]:
        lines = judged.lines
        if judged.of(own_stretch(lines.near).is_shared):
            times = judged.of(self._shared_limit(lines))
            floors = f", times {format_number(times)} between different floors" if times != 1 else ""
            passage = _passage(judged, lines.far, _depth(lines.far))
            yield f"{_heading('foliage' in judged.failed)}: the line runs through {passage}{floors}."
            return
        for (unit, end), other in zip(judged.ends(), (judged.target, judged.observer), strict=True):
            if judged.of(touches_own_edge(end)):
                yield f"Foliage: {unit.label} touches the edge of its cover, so that hides nothing."
            elif judged.of(own_stretch(end).exists):
                depth, outside = self._limits(lines, end)
                is_deep = not judged.of(depth.at_most(1).holds(lines.distance))
                yield f"{_heading(is_deep)}: {unit.label} is inside {_passage(judged, end, depth)}."
                beyond, limit = _at_target(judged, other_unit_beyond(end)), judged.of(outside)
                yield (
                    f"{_heading(beyond > limit + TOLERANCE)}: {other.label} is {metres_text(beyond)} outside it, "
                    f"and the limit is {metres_text(limit)}."
                )
