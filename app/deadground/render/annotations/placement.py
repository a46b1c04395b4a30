"""Annotations as they stand on a map now: where their ends lie, and what their labels say."""

import itertools
import math
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.overlays.builder import pair_at
from deadground.checkpoints import with_checkpoints
from deadground.model.board import Board
from deadground.model.diagrams.annotations import Annotation, Saying
from deadground.model.forces.stand_ins import usual_unit
from deadground.model.forces.units import Unit, ground_point
from deadground.model.geometry import as_ring
from deadground.model.records import Point
from deadground.render.overlays.sight_lines import clear_for, outcome_of
from deadground.render.theme import Theme
from deadground.rules.context import RulesContext
from deadground.rules.verdict import Verdict, headline
from deadground.rules.visibility import judge, measured_between, measured_from
from deadground.rules.wording.shooting import roll_text, visibility_text
from deadground.text.words import capital

_COVER = {"cover": "in cover", "open": "in the open"}
# What the words for these reasons need before them, to stand alone.
_FAILURES = {"foliage": "hidden by ", "camouflage": "hidden by ", "blind-spot": "in the "}


class PlacedAnnotation(NamedTuple):
    """`label` is what the map shows: for a callout, its letter. `unit` is the one that a ghost is of."""

    annotation: Annotation
    points: tuple[Point, ...]
    label: str
    verdict: Verdict | None = None
    unit: Unit | None = None
    # A ring's outline on the ground.
    rim: shapely.LinearRing | None = None

    @property
    def clear_share(self) -> float:
        """How much of a sight line is clear."""
        length = math.dist(*self.points)
        if not self.verdict or self.verdict.seen or not length:
            return 1
        return min(clear_for(self.verdict, length) / length, 1)


def place_annotations(
    context: RulesContext, annotations: Sequence[Annotation], theme: Theme
) -> list[PlacedAnnotation]:
    """One that is tied to a unit which is not on the map is left out."""
    board = context.board
    placed = []
    letters = _free_letters({each.letter for each in annotations} | {unit.label for unit in board.units})
    for annotation in with_checkpoints(annotations):
        kind = annotation.kind
        things = [board.find(name) for name in annotation.unit_ids]
        if not all(isinstance(thing, Unit) or (thing and kind == "name") for thing in things):
            continue
        points = tuple(_place_of(board, at) if isinstance(at, str) else at for at in annotation.points)
        verdict = _verdict(context, annotation) if kind == "sight" else None
        if verdict and context.grid:
            points = as_ring(context.grid.centred(points))
        if verdict and verdict.line:
            points = tuple((x, y) for x, y in verdict.line)
        if kind == "dimension" and (
            pair := pair_at(board, annotation.points[0], annotation.points[1], ground_point())
        ):
            points = measured_between(context, *pair)
        if kind == "callout":
            label = annotation.letter or next(letters)
        else:
            label = _label(context, theme, annotation, points, verdict) if annotation.label else ""
        unit = board.unit(annotation.unit_ids[0]) if kind == "ghost" else None
        rim = (
            _ring_core(context, annotation).buffer(annotation.radius, 64).exterior if kind == "ring" else None
        )
        placed.append(PlacedAnnotation(annotation, points, label, verdict, unit, rim))
    return placed


def _ring_core(context: RulesContext, ring: Annotation) -> BaseGeometry:
    at = ring.points[0]
    return measured_from(context, context.board.unit(at)) if isinstance(at, str) else shapely.Point(at)


def ring_start(context: RulesContext, ring: Annotation) -> float:
    """How far east of its centre a ring's radius starts: at the base's edge, if the rules measure so."""
    at = ring.points[0]
    centre = context.board.unit(at).at if isinstance(at, str) else at
    return _ring_core(context, ring).bounds[2] - centre[0]


def _place_of(board: Board, name: str) -> Point:
    thing = board.things[name]
    if isinstance(thing, Unit):
        return thing.at
    if thing.shape.is_empty:
        return thing.points[0]
    inside = thing.shape.point_on_surface()
    return inside.x, inside.y


def _free_letters(taken: set[str]) -> Iterator[str]:
    for length in itertools.count(1):
        words = map("".join, itertools.product(string.ascii_uppercase, repeat=length))
        yield from (word for word in words if word not in taken)


def _verdict(context: RulesContext, sight: Annotation) -> Verdict | None:
    pair = pair_at(
        context.board, sight.points[0], sight.points[1], usual_unit(context.board.units, sight.target)
    )
    # Only an explained verdict says where the line is blocked.
    return pair and judge(context, pair[0], [pair[1]])[0]


def _label(
    context: RulesContext,
    theme: Theme,
    annotation: Annotation,
    points: Sequence[Point],
    verdict: Verdict | None,
) -> str:
    board = context.board
    if annotation.kind == "name":
        return annotation.text or _name_of(board, annotation.unit_ids[0])
    if annotation.kind not in ("sight", "dimension", "ring"):
        return annotation.text
    metres = annotation.radius if annotation.kind == "ring" else context.distance(*points)
    metres = verdict.distance if verdict else metres
    # A ring is round, which a range in cells is not.
    scale = board.scale if annotation.kind == "ring" else context.scale
    length = scale.show(metres, annotation.unit) if annotation.unit else scale.for_play(metres)
    says = usual_sayings(verdict) if annotation.says is None else annotation.says
    if not verdict:
        return ": ".join(filter(None, (annotation.text, length * ("range" in says))))
    roll = f"{roll_text(verdict.to_hit)} to hit" if verdict.seen and verdict.to_hit is not None else ""
    details = ", ".join(filter(None, (theme.reworded(roll) * ("roll" in says), length * ("range" in says))))
    if finding := theme.reworded(_finding(verdict, says)):
        return "\n".join(filter(None, (finding, ": ".join(filter(None, (annotation.text, details))))))
    return "\n".join(filter(None, (annotation.text, details)))


def usual_sayings(verdict: Verdict | None) -> tuple[Saying, ...]:
    """Rules that roll to hit give the visibility and the roll."""
    if verdict and verdict.to_hit is not None:
        return ("visibility", "roll")
    return ("verdict", "cover", "range")


def verdict_words(verdict: Verdict) -> str:
    """As a rulebook would label it, such as "Hull-down" or "Out of sight"."""
    words = headline(verdict).removeprefix("Seen, ").removeprefix("Not seen: ")
    return capital(_FAILURES.get(verdict.reason, "") + words)


def meaning_of(placed: PlacedAnnotation) -> str:
    """What a legend calls a sight line: the words of its label, without the numbers that are its alone."""
    verdict = placed.verdict
    assert verdict
    if not verdict.seen:
        return verdict_words(verdict).partition(", but")[0].lower()
    says = usual_sayings(verdict) if placed.annotation.says is None else placed.annotation.says
    if "visibility" in says and verdict.visibility is not None:
        name = visibility_text(verdict.visibility).partition(" (")[0].lower()
        return name if name.isalpha() else "obscured" if verdict.visibility < 0 else "exposed"
    if verdict.cover not in (None, "open"):
        return _COVER.get(verdict.cover, verdict.cover)
    if outcome_of(verdict) == "cover":
        return "partly visible" if verdict.fully_visible is False else "obscured"
    return "in the open" if verdict.cover else "seen"


def _finding(verdict: Verdict, says: Sequence[Saying]) -> str:
    """Whatever else is asked for, a line that fails says so."""
    if not verdict.seen:
        return verdict_words(verdict) if set(says) - {"range"} else ""
    if "verdict" in says and "cover" in says:
        words = [verdict_words(verdict)]
    else:
        cover = _COVER.get(verdict.cover or "", verdict.cover or "")
        words = ["seen" * ("verdict" in says), cover * ("cover" in says)]
    if "visibility" in says and verdict.visibility is not None:
        bracket = visibility_text(verdict.visibility).replace("-", "\N{MINUS SIGN}").replace(" (+0)", "")
        words.append(bracket if bracket[0].isalpha() else f"visibility {bracket}")
    return capital(", ".join(filter(None, words))) if any(words) else ""


def _name_of(board: Board, name: str) -> str:
    thing = board.things[name]
    return board.label_in_play(thing) if isinstance(thing, Unit) else thing.name or thing.type.name
