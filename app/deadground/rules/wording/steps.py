"""One sentence of a verdict, and the words that all rules share."""

import re
from collections.abc import Callable, Iterable
from functools import singledispatch
from typing import Literal, NamedTuple

from deadground.limits import TOLERANCE
from deadground.model.board import Board
from deadground.model.terrain.pieces import Piece
from deadground.rules.facts.measure import range_scale
from deadground.rules.part import Failure, JudgedLine, Part
from deadground.rules.terrain_index import height_scale
from deadground.text.grammar import Subject, subject

# An exception is a rule that lets sight past something in its way.
Cause = Failure | Literal["unheard", "exception"]

_WORDS = re.compile(r"[^\W\d]{3,}([ -][^\W\d]+)*")


class Step(NamedTuple):
    """`cause` is what the sentence explains, if that decides anything."""

    text: str
    cause: Cause | None = None

    @staticmethod
    def of_test(cause: Cause, fails: bool, headings: tuple[str, str], text: str) -> "Step":
        """`headings` has the one for passing, then the one for failing."""
        return Step(f"{headings[fails]}: {text}.", cause if fails else None)


@singledispatch
def explain(part: Part, judged: JudgedLine) -> Iterable[Step]:
    """Sentences that give a part's rule and its numbers for one line."""
    return ()


def length_words(part: Part) -> Callable[[float], str]:
    """Gives a length in the map's unit."""
    return part.board.scale.closely


def height_words(part: Part) -> Callable[[float], str]:
    return height_scale(part.parameters, part.board.length_unit).closely


def range_words(part: Part) -> Callable[[float], str]:
    """Gives a distance between units, or a limit on one: in cells, where those are counted."""
    return range_scale(part.board, part.parameters).closely


def within_words(part: Part, judged: JudgedLine, limit: float) -> str:
    """For a limit that units in base contact are always within. It says so where that may decide."""
    in_contact = (
        judged.distance > limit and judged.length <= judged.of(judged.lines.close_range(limit)) + TOLERANCE
    )
    return f"within {range_words(part)(limit)}{' or, as here, in base contact' * in_contact}"


def piece_name(piece: Piece) -> str:
    """What a sentence calls a piece: its name, its id if that is a word, or else its kind."""
    if piece.name:
        return piece.name
    if _WORDS.fullmatch(piece.id):
        return f"the {piece.id}"
    if piece.is_contour:
        return "the hill" if piece.level > 0 else "the hollow"
    return f"the {piece.type.called}"


def blocker_name(board: Board, piece: int) -> str:
    return piece_name(board.terrain[piece]) if piece >= 0 else "the ground"


def subjects(judged: JudgedLine) -> tuple[Subject, Subject]:
    """The observer and the target."""
    return subject(judged.observer.label), subject(judged.target.label)
