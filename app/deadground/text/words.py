"""Matches typed words to options, suggests corrections, and formats values for messages."""

import difflib
import json
import re
from collections.abc import Collection, Sequence

from deadground.errors import MapError

_LISTED_AT_MOST = 8
_QUOTED_AT_MOST = 40


def quoted(value: object) -> str:
    """A value as it would stand in a file, cut short enough for a message."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list | tuple):
        return "a list"
    text = json.dumps(value, default=str, ensure_ascii=False).encode(errors="backslashreplace").decode()
    return text if len(text) <= _QUOTED_AT_MOST else text[:_QUOTED_AT_MOST] + "…"


def _bare(word: str) -> str:
    return re.sub(r"[\s_\-–]+", "", word.casefold())


def suggestion(word: str, options: Collection[str]) -> str:
    """The end of a message about an unknown word: the nearest option, or else a short list of them."""
    by_bare = {_bare(option): option for option in options}
    if near := difflib.get_close_matches(_bare(word[:100]), by_bare, n=1):
        return f"; did you mean {quoted(by_bare[near[0]])}?"
    if not options:
        return ""
    listed = ", ".join(list(options)[:_LISTED_AT_MOST])
    return f"; use one of {listed}{', …' if len(options) > _LISTED_AT_MOST else ''}"


def misspelling_of(word: str, options: Collection[str]) -> str | None:
    """The option that `word` misses only by its case, its spacing or one typo after its first letter."""
    alike = [option for option in options if option[:1] == word[:1].casefold()]
    near = (option for option in alike if _is_typo(_bare(word), _bare(option)))
    return next((option for option in alike if _bare(option) == _bare(word)), None) or next(near, None)


def _is_typo(typed: str, meant: str) -> bool:
    """Whether one letter was dropped, added, transposed or replaced. Short words are exempt."""
    if len(meant) < 4 or not typed.isalpha():
        return False
    got = typed
    wanted = meant
    while got and got[:1] == wanted[:1]:
        got = got[1:]
        wanted = wanted[1:]
    is_replaced = len(meant) > 4 and got[1:] == wanted[1:]
    return is_replaced or wanted == got[1:] or got in (wanted[1:], wanted[1::-1] + wanted[2:])


def same_word(word: str, options: Collection[str]) -> str | None:
    """The option that differs from `word` only in case, spaces, hyphens or underscores."""
    bare = _bare(word)
    return next((option for option in options if _bare(option) == bare), None)


def choose(word: object, options: Collection[str], noun: str = "word") -> str:
    """The option that `word` spells, whatever its case, spaces, hyphens or underscores."""
    if not isinstance(word, str):
        raise MapError(f"expected a word, not {quoted(word)}{suggestion('', options)}")
    if word in options:
        return word
    if option := same_word(word, options):
        return option
    raise MapError(f"unknown {noun} {quoted(word)}{suggestion(word, options)}")


def all_of(words: Sequence[str]) -> str:
    """Such as "A, B and C"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def some_of(words: Sequence[str], most: int = 6) -> str:
    """Such as "A, B and 3 more"."""
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def spoken(word: str) -> str:
    """A file's word as a label: `light-rain` is "Light rain"."""
    text = re.sub(r"\b(afv|lmg|hmg)\b", lambda found: found[0].upper(), re.sub("[-_]", " ", word))
    return capital(text)


def percent(share: float) -> str:
    """A whole percentage that never rounds to 0% or 100%."""
    whole = round(100 * share)
    if whole in (0, 100) and abs(100 * share - whole) > 1e-6:
        return ">99%" if whole else "<1%"
    return f"{whole}%"
