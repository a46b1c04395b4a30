"""Annotations as they stand on a map now: where their ends lie, and what their labels say."""

import itertools
import math
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deadground.analysis.overlays.builder import pair_at
from deadground.model.annotations import Annotation
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.model.units import Unit, ground_point
from deadground.rules.context import RulesContext
from deadground.rules.queries import judge
from deadground.rules.verdict import Verdict, headline


class PlacedAnnotation(NamedTuple):
    """`label` is what the map shows: for a callout, its letter."""

    annotation: Annotation
    points: tuple[Point, ...]
    label: str
    verdict: Verdict | None = None


def place_annotations(context: RulesContext, annotations: Sequence[Annotation]) -> list[PlacedAnnotation]:
    """One that is tied to a unit which is not on the map is left out."""
    board, placed = context.board, []
    letters = _free_letters({annotation.letter for annotation in annotations})
    for annotation in annotations:
        if not all(isinstance(board.find(name), Unit) for name in annotation.unit_ids):
            continue
        points = tuple(board.unit(at).at if isinstance(at, str) else at for at in annotation.points)
        if annotation.kind == "callout":
            placed.append(PlacedAnnotation(annotation, points, annotation.letter or next(letters)))
        else:
            verdict = _verdict(context, annotation) if annotation.kind == "sight" else None
            placed.append(
                PlacedAnnotation(annotation, points, _label(board, annotation, points, verdict), verdict)
            )
    return placed


def _free_letters(taken: set[str]) -> Iterator[str]:
    for length in itertools.count(1):
        words = map("".join, itertools.product(string.ascii_uppercase, repeat=length))
        yield from (word for word in words if word not in taken)


def _verdict(context: RulesContext, sight: Annotation) -> Verdict | None:
    pair = pair_at(context.board, sight.points[0], sight.points[1], ground_point(sight.target))
    # Only an explained verdict says where the line is blocked.
    return pair and judge(context, pair[0], [pair[1]])[0]


def _label(board: Board, annotation: Annotation, points: Sequence[Point], verdict: Verdict | None) -> str:
    if annotation.kind in ("text", "arrow"):
        return annotation.text
    metres = annotation.radius if annotation.kind == "ring" else math.dist(*points)
    length = board.scale.show(metres, annotation.unit) if annotation.unit else board.scale.show_both(metres)
    measure = f"{annotation.text}: {length}" if annotation.text else length
    return f"{headline(verdict)}\n{measure}" if verdict else measure
