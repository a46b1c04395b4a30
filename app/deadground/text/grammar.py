"""Makes a sentence agree with a name, which may be plural: "Panther sees", but "Scouts see"."""

import re
from functools import lru_cache
from typing import NamedTuple

_PLURAL = re.compile(r"(?:[a-z]{2}[^\Wsui]s|\d's|\ds|men|people|folk|police|cattle)$")
_SINGULAR = {
    "atlas",
    "ares",
    "hermes",
    "achilles",
    "hercules",
    "mars",
    "chaos",
    "kronos",
    "series",
    "species",
}
# The noun that a name's verb follows comes before these.
_AFTER_NOUN = re.compile(r"\s+(?:of|in|on|at|with|from|by|near|under|behind)\s.*|\s*[(,].*")
_IRREGULAR = {"is": "are", "has": "have", "does": "do", "goes": "go", "was": "were"}


class Subject(NamedTuple):
    name: str
    is_plural: bool

    def __call__(self, verb: str) -> str:
        """The name with a verb, which is given as it follows "it"."""
        return f"{self.name} {self.verb(verb)}"

    def verb(self, singular: str) -> str:
        return _plural_verb(singular) if self.is_plural else singular

    def it(self, verb: str) -> str:
        return f"{'they' if self.is_plural else 'it'} {self.verb(verb)}"

    @property
    def its(self) -> str:
        return "their" if self.is_plural else "its"

    @property
    def them(self) -> str:
        return "them" if self.is_plural else "it"


@lru_cache(maxsize=64)
def _plural_verb(singular: str) -> str:
    return _IRREGULAR.get(singular) or re.sub(r"(?<=ch|sh|ss)es$|s$", "", singular)


@lru_cache(maxsize=4096)
def subject(name: str) -> Subject:
    """It goes by the name's ending, as English mostly does."""
    *others, last = _AFTER_NOUN.sub("", name.casefold()).split() or [""]
    return Subject(name, "and" in others or (bool(_PLURAL.search(last)) and last not in _SINGULAR))
