"""One sentence of a verdict, and the words that all rules share."""

import re
from collections.abc import Callable, Iterable
from functools import singledispatch
from typing import Literal, NamedTuple

from deadground.model.terrain import Piece
from deadground.rules.part import Failure, JudgedLine, Part
from deadground.text.lengths import metres_text

Cause = Failure | Literal["unheard"]

_WORDS = re.compile(r"[^\W\d]{3,}([ -][^\W\d]+)*")


class Step(NamedTuple):
    """`cause` is the failure that the sentence explains, if it explains one."""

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
    return metres_text


def piece_name(piece: Piece) -> str:
    """What a sentence calls a piece: its name, its id if that is a word, or else its kind."""
    if piece.name:
        return piece.name
    if _WORDS.fullmatch(piece.id):
        return f"the {piece.id}"
    if piece.is_contour:
        return "the hill" if piece.level > 0 else "the hollow"
    return f"the {piece.type.called}"
