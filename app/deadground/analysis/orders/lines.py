"""The lines of a message, without what mail and chat programs put round them."""

import re
from typing import NamedTuple

from deadground.limits import MAX_ORDER_LINE

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("“”„″«»", '"'),
        **dict.fromkeys("\u2018’′", "'"),
        **dict.fromkeys("–—−", "-"),
        **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff"),
        "\uff1a": ":",
        "[": "(",
        "]": ")",
    }
)
_BULLET = re.compile(r"^(?:[-*•·]|\d{1,3}[.)]|P\.?S[.:]{0,2}) ")
# Mail is wrapped at 72 to 78 letters, and a word may go over to the next line.
_NEARLY_FULL = 60
_LONGEST_GREETING = 200
_OF_THE_MAIL = re.compile(
    r".*\bwrote:|on .*\d:\d\d.*|(from|to|cc|date|sent):.*|sent from .*|```\w*|[-_=]{3,}.*", re.IGNORECASE
)
# Short, so that it cannot hold an order.
_GREETING = re.compile(
    r"(hi|hello|hey|dear|(good )?(morning|afternoon|evening))(,? \w+){0,2}[,.!:]*|[^:]*\borders\b[^:]*:",
    re.IGNORECASE,
)
_LEFT_OUT = re.compile(r"subject:|#", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"--|(thanks|thank you|cheers|regards|kind regards|best|yours|good luck)\b[^:]*", re.IGNORECASE
)
_CONTINUES = re.compile(r"\(|\d[\d.]*\s*[,)]")


class Line(NamedTuple):
    """`number` counts from 1. It `is_of_mail` if it looks like a mail's header or footer."""

    number: int
    text: str
    is_of_mail: bool


def plainly(text: str) -> str:
    """With straight quotes and single spaces."""
    return " ".join(text.translate(_PLAIN).split())


def lines_of(text: str) -> list[Line]:
    """An order that a mail has wrapped is one line again."""
    found: list[Line] = []
    is_signed = False
    may_go_on = False
    for number, typed in enumerate(re.split(r"\r\n|[\n\r\u2028]", text), 1):
        unquoted = plainly(typed).lstrip("> |")
        words = _BULLET.sub("", unquoted)
        is_signed |= bool(_SIGN_OFF.fullmatch(words))
        is_of_mail = is_signed or bool(
            _OF_THE_MAIL.fullmatch(words) or _GREETING.fullmatch(words[:_LONGEST_GREETING])
        )
        if not words or _LEFT_OUT.match(words):
            may_go_on = False
        elif may_go_on and not is_of_mail and ":" not in words and _is_wrapped(found[-1].text, unquoted):
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {unquoted}")
            may_go_on = len(found[-1].text) <= MAX_ORDER_LINE
        else:
            found.append(Line(number, words, is_of_mail))
            may_go_on = ":" in words and not is_of_mail
    return found


def _is_wrapped(before: str, after: str) -> bool:
    return before.endswith((",", ";", ":")) or len(before) > _NEARLY_FULL or bool(_CONTINUES.match(after))
