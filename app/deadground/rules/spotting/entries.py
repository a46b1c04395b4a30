"""Reads and checks the entries of a spotting table, as house rules give them."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, get_args

from deadground.errors import MapError, located
from deadground.limits import MAX_BANDS, MAX_MODIFIERS, MAX_ROLL
from deadground.model.setting.conditions import Weather
from deadground.rules.spotting.dice import Dice
from deadground.text.lengths import Scale
from deadground.text.words import choose, quoted, same_word

DICE = "spotting.dice"
BANDS = "spotting.bands"
NEEDS = "spotting.needs"
MODIFIERS = "spotting.modifiers"
TABLE_KEYS = (DICE, BANDS, NEEDS, MODIFIERS)

AUTO = "auto"
NEVER = "no"
# A length with no end.
ANY = "any"
# As a modifier's `roll`: the bonus for standing out against snow.
ACQUISITION = "acquisition"
HIGHER = "higher"
# From the most particular to the least.
COVERS = ("hull-down", "cover", "open")
LIGHTS = ("day", "dawn", "dusk", "twilight", "night", "full-moon", "quarter-moon", "no-moon", "lit")

_AUTO_WORDS = (AUTO, "automatic", "a", "always", "yes")
_NEVER_WORDS = (NEVER, "never", "none", "x", "n/a", "-", "—")
_ROLL = re.compile(r"(-?[0-9]{1,9})\s*\+?")
_LONGEST_NAME = 100
_MOST_WORDS = 20
_MOST_TIMES = 100

Roll = int | str
Length = float | str
# A roll for each band, or a plain length.
Needs = tuple[Roll, ...] | str


@dataclass(frozen=True)
class Modifier:
    """It applies when all its conditions hold. A condition holds when any of its words does."""

    name: str
    target: tuple[str, ...] = ()
    observer: tuple[str, ...] = ()
    weather: tuple[str, ...] = ()
    light: tuple[str, ...] = ()
    higher: bool = False
    roll: Roll = 0
    bands: int = 0
    times: float = 1

    def to_dict(self) -> dict[str, Any]:
        """As a file has it."""
        given = {one.name: value for one in fields(self) if (value := getattr(self, one.name)) != one.default}
        return {
            name: (list(value) if value[1:] else value[0]) if isinstance(value, tuple) else value
            for name, value in given.items()
        }


Entry = str | tuple[Length, ...] | Needs | tuple[Modifier, ...]


def table_key(typed: str) -> str | None:
    """The proper spelling of a key of the table, or None for any other key."""
    steps = typed.split(".")
    key = same_word(".".join(steps[:2]), TABLE_KEYS)
    if key is None or (key != NEEDS and not steps[2:]):
        return key
    if key == MODIFIERS:
        raise MapError("modifiers are a list: begin each with [[spotting.modifiers]]")
    if key != NEEDS:
        return None
    if not 3 <= len(steps) <= 4:
        raise MapError("expected a row and a column with no full stops in them, such as foot.open")
    column = _name(steps[3]) if steps[3:] else COVERS[-1]
    return f"{NEEDS}.{_name(steps[2])}.{same_word(column, COVERS) or column}"


def read_entry(key: str, value: object) -> Entry:
    if key == DICE:
        return str(Dice.read(value)).lower()
    if key == BANDS:
        return _each(value, read_length, "band", MAX_BANDS)
    if key == MODIFIERS:
        return _each(value, read_modifier, "modifier", MAX_MODIFIERS)
    if isinstance(value, list | tuple):
        return _each(value, read_roll, "band", MAX_BANDS)
    if not isinstance(value, str) or _ROLL.fullmatch(value.strip()):
        raise MapError(f'expected a list of rolls, or a length such as "48 in", not {quoted(value)}')
    if same_word(value, _NEVER_WORDS):
        return ()
    return ANY if same_word(value, _AUTO_WORDS) else str(read_length(value))


def plain_entry(entry: object) -> Any:
    """As a file has it."""
    if isinstance(entry, tuple):
        return list(map(plain_entry, entry))
    return entry.to_dict() if isinstance(entry, Modifier) else entry


def _each(given: object, read: Callable[[object], Any], noun: str, most: int) -> tuple[Any, ...]:
    if not isinstance(given, list | tuple):
        raise MapError(f"expected a list in [ ], not {quoted(given)}")
    if len(given) > most:
        raise MapError(f"has {len(given):,} {noun}s (the limit is {most})")
    found = []
    for number, one in enumerate(given, 1):
        name = one.get("name") if isinstance(one, dict) else None
        with located(f"{noun} {number} ({quoted(name)})" if name else f"{noun} {number}"):
            found.append(read(one))
    return tuple(found)


def _name(given: object) -> str:
    if not isinstance(given, str) or not given.strip():
        raise MapError(f"expected a word, not {quoted(given)}")
    if len(given) > _LONGEST_NAME:
        raise MapError(f"{quoted(given)} is too long (the limit is {_LONGEST_NAME} characters)")
    return given.strip()


def metres_of(length: Length, scale: Scale) -> float:
    return math.inf if length == ANY else scale.read(length) if isinstance(length, str) else length


def read_length(given: object) -> Length:
    """A number is in metres."""
    if isinstance(given, bool) or not isinstance(given, str | int | float):
        raise MapError(f'expected a length such as "12 in", not {quoted(given)}')
    if isinstance(given, str) and same_word(given, (ANY,)):
        return ANY
    if not 0 < metres_of(given, Scale(1)) < 1e9:
        raise MapError(f"expected a length that is more than 0, not {quoted(given)}")
    return given.strip() if isinstance(given, str) else given


def read_roll(given: object) -> Roll:
    """A whole number, `AUTO` or `NEVER`."""
    if isinstance(given, str):
        if found := _ROLL.fullmatch(given.strip()):
            return _whole(int(found[1]), MAX_ROLL)
        if given.strip() and same_word(given, _NEVER_WORDS):
            return NEVER
        if same_word(given, _AUTO_WORDS):
            return AUTO
        raise MapError(f'expected a roll such as 7, "{AUTO}" or "{NEVER}", not {quoted(given)}')
    return _whole(given, MAX_ROLL)


def _whole(given: object, most: int) -> int:
    if isinstance(given, bool) or not isinstance(given, int | float) or given % 1:
        raise MapError(f"expected a whole number, not {quoted(given)}")
    if abs(given) > most:
        raise MapError(f"must be from -{most:,} to {most:,}, not {quoted(given)}")
    return int(given)


def _words(given: object, read: Callable[[object], str] = _name) -> tuple[str, ...]:
    return _each(given, read, "word", _MOST_WORDS) if isinstance(given, list | tuple) else (read(given),)


def _flag(given: object) -> bool:
    if not isinstance(given, bool):
        raise MapError(f"expected true or false, not {quoted(given)}")
    return given


def _added(given: object) -> Roll:
    if isinstance(given, str) and re.fullmatch(r"[-+]?[0-9]{1,9}", given.strip()):
        return _whole(int(given), MAX_ROLL)
    return (
        ACQUISITION if isinstance(given, str) and same_word(given, [ACQUISITION]) else _whole(given, MAX_ROLL)
    )


def _times(given: object) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not 0 < given <= _MOST_TIMES:
        raise MapError(f"expected a number above 0 and up to {_MOST_TIMES}, not {quoted(given)}")
    return given


_MODIFIER_FIELDS: Mapping[str, Callable[[object], Any]] = {
    "name": _name,
    "target": _words,
    "observer": _words,
    "weather": lambda given: _words(given, lambda word: choose(word, get_args(Weather), "weather")),
    "light": lambda given: _words(given, lambda word: choose(word, LIGHTS, "light")),
    HIGHER: _flag,
    "roll": _added,
    "bands": lambda given: _whole(given, MAX_BANDS),
    "times": _times,
}


def read_modifier(given: object) -> Modifier:
    if isinstance(given, Modifier):
        return given
    if not isinstance(given, dict):
        raise MapError(f"expected a name, a condition and an effect, not {quoted(given)}")
    read: dict[str, Any] = {}
    for typed, value in given.items():
        name = choose(typed, _MODIFIER_FIELDS, "field")
        with located(name):
            read[name] = _MODIFIER_FIELDS[name](value)
    if read.keys().isdisjoint(("roll", "bands", "times")):
        raise MapError("has no effect; give it a roll, bands or times")
    if higher := same_word(HIGHER, read.get("observer", ())):
        read |= {"observer": tuple(word for word in read["observer"] if word != higher), HIGHER: True}
    words = (word for name in ("target", "observer", "weather", "light") for word in read.get(name, ()))
    read.setdefault("name", next(words, HIGHER if read.get(HIGHER) else "always")[:_LONGEST_NAME])
    return Modifier(**read)
