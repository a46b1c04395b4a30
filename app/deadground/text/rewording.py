"""A house style's own words for ours, and its `**bold**` keywords."""

import re
from collections.abc import Mapping

_KEYWORD = re.compile(r"\*\*(?=[^\s*])([^*]*[^\s*])\*\*")


def reworded(text: str, words: Mapping[str, str]) -> str:
    """`words` replaces whole phrases in any case, longest first. What began with a capital still does."""
    if not words:
        return text
    phrases = sorted(words, key=len, reverse=True)

    def replacement(found: re.Match[str]) -> str:
        new = words[phrases[(found.lastindex or 0) - 1]]
        return re.sub(r"\w", lambda first: first[0].upper(), new, count=1) if found[0][0].isupper() else new

    pattern = "|".join(f"({re.escape(phrase)})" for phrase in phrases)
    return re.sub(rf"(?<![\w-])(?:{pattern})(?![\w-])", replacement, text, flags=re.IGNORECASE)


def keyword_runs(text: str) -> list[tuple[str, bool]]:
    """Its parts in order, and whether each is a keyword. Stars that are not paired stay as text."""
    return [(part, bool(number % 2)) for number, part in enumerate(_KEYWORD.split(text)) if part]


def without_marks(text: str) -> str:
    return _KEYWORD.sub(r"\1", text)
