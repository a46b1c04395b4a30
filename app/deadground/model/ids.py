"""Making up ids."""

import itertools
import re
from collections.abc import Iterable, Iterator


class IdMaker:
    """Hands out ids that nothing else has."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._numbers: dict[str, Iterator[int]] = {}

    def claim(self, wanted: str) -> str:
        """`wanted` if it is free, else its stem with the next free number."""
        if wanted in self._taken:
            stem = re.sub(r"-\d+$", "", wanted)
            numbers = self._numbers.setdefault(stem, itertools.count(2))
            wanted = next(name for number in numbers if (name := f"{stem}-{number}") not in self._taken)
        self._taken.add(wanted)
        return wanted


def id_stem(name: str) -> str:
    """The start of an id for something of that name."""
    return "-".join(re.findall(r"\w+", name.casefold()))[:40] or "unit"


def side_owned(stem: str, side: str | None) -> str:
    """A made-up id that starts with its side's, so that its number tells nothing of other sides."""
    prefix = f"{id_stem(side)}-" if side else ""
    return prefix + stem.removeprefix(prefix)
