"""What a name in an army list says. No list marks reliably which of its entries are models."""

import re
from collections.abc import Iterable
from functools import cache

from deadground.bundled import read_table

_MEASURE = r"(?!(?:[cm]m|pdr|pounder|inch|ton|cal|pts|points?|x)\b)"
_COUNTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<count>\d{1,4}) ?[x×] (?P<name>.+)",
        rf"(?P<count>[1-9]\d?|100) {_MEASURE}(?P<name>[^\W\d].*)",
        r"(?P<name>.*[^\d\s]) [(\[]?[x×] ?(?P<count>\d{1,3})[)\]]?",
        r"(?P<name>.+) [(\[](?P<count>[1-9]\d?|100)(?: models?)?[)\]]",
    )
)
# What follows these says what a model has, not what it is.
_CARRYING = re.compile(r" (?:with |w/|w\. |in |on |of |[(\[])", re.IGNORECASE)
# Words that a category has round the name of a type, as in "Vehicle Model Type".
_FILLER = re.compile(
    r"\b(?:model|unit|sub|type|keyword|light|medium|heavy|super|armou?red|dedicated|battle)s?\b|\(.*"
)
_SHARED_LETTERS = 4


@cache
def _vocabulary(name: str) -> frozenset[str]:
    return frozenset(map(_singular, read_table("army_words.toml")[name].split()))


@cache
def _types() -> dict[str, set[str]]:
    types = read_table("army_words.toml")["types"]
    return {kind: {" ".join(_words(name)) for name in names} for kind, names in types.items()}


def _singular(word: str) -> str:
    """A stem that a word shares with its plural."""
    word = re.sub(r"men$", "man", re.sub(r"ies$", "y", word))
    return re.sub(r"(?<!s)s$|z$", "", word).removesuffix("e")


def _words(name: str) -> list[str]:
    return [_singular(word) for word in re.findall(r"[^\W\d_]+", name.casefold())]


def _noun(name: str) -> str:
    """The word that says what a thing is: "Sergeant", of "Veteran Sergeant with sword"."""
    return next(reversed(_words(_CARRYING.split(name)[0])), "")


def split_count(name: str) -> tuple[int | None, str]:
    """The number and the rest of "10 Spearmen", "10x Spearman" or "Spearmen (10)". Not of "88 mm gun"."""
    found = next(filter(None, (pattern.fullmatch(name) for pattern in _COUNTS)), None)
    return (int(found["count"]), found["name"]) if found else (None, name)


def is_same(name: str, other: str) -> bool:
    """But for case and number."""
    return _words(name) == _words(other)


def is_member(name: str, unit: str) -> bool:
    """Whether it is named after its unit, as "Rifleman" is after "Rifle Squad" and "Rifle" is not."""
    noun = _noun(name)
    if is_same(name, unit) or noun == "model":
        return True
    if is_gear(name):
        # Such as a "Flameblaster" in a "Flameblaster Squad".
        return gives_name(name, unit) and noun not in _vocabulary("gear") | _vocabulary("gear_endings")
    return any(noun[:_SHARED_LETTERS] == word[:_SHARED_LETTERS] for word in _words(unit))


def gives_name(name: str, unit: str) -> bool:
    """Whether the unit is named after it, as a "Mortar Section" is after its "Medium mortar"."""
    return _noun(name) in _words(unit)


def is_gear(name: str) -> bool:
    noun = _noun(name)
    # Such as "lascannon".
    return noun in _vocabulary("gear") or noun.endswith(tuple(_vocabulary("gear_endings")))


def is_person(name: str) -> bool:
    return _noun(name) in _vocabulary("people") or _noun(name).endswith("man")


def is_option(name: str) -> bool:
    return _noun(name) in _vocabulary("options")


def is_mount(name: str) -> bool:
    return _noun(name) in _vocabulary("mounts")


def is_body(name: str) -> bool:
    """Whether it names several models, as "Command Squad" does."""
    return _noun(name) in _vocabulary("bodies")


def says(text: str, vocabulary: str) -> bool:
    """Whether it has any word of that list in `army_words.toml`."""
    return not _vocabulary(vocabulary).isdisjoint(_words(text))


def kind_among(categories: Iterable[str]) -> str | None:
    """The everyday type that one of these categories names. "Tank Hunters" names none."""
    named = {" ".join(_words(_FILLER.sub("", one.casefold().replace("_", " ")))) for one in categories}
    return next((kind for kind, names in _types().items() if names & named), None)


def kind_by_heading(heading: str) -> str | None:
    """Armour means tanks only here, since in a name it is what a model wears."""
    return "tank" if re.fullmatch(r"armou?r", heading, re.IGNORECASE) else kind_among([heading])


def kind_by_name(name: str) -> str | None:
    """For a list with no categories."""
    return kind_among([_noun(name)])
