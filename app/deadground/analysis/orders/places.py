"""Places, paths and bearings, as orders give them."""

import re
from contextlib import suppress

from deadground.analysis.knowledge.contact_key import NUMBERED, ContactKey
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, towards
from deadground.model.places import read_point
from deadground.model.records import Point, Ring
from deadground.text.compass import COMPASS, bearing_named
from deadground.text.words import quoted, same_word, suggestion

_FROM_AHEAD = {
    "forward": 0,
    "forwards": 0,
    "ahead": 0,
    "right": 90,
    "back": 180,
    "backwards": 180,
    "left": 270,
}
_FILLER = re.compile(r"^(?:(?:to|towards?|at|on|onto|into|over|the|due|bearing)\s+)+", re.IGNORECASE)
_DEGREES = re.compile(r"(\d{1,3}(?:\.\d+)?)\s*(?:°|deg|degrees)?", re.IGNORECASE)
# A comma that is in brackets, or between digits, is part of one place.
_BETWEEN_PLACES = re.compile(
    r"(?:(?<!\d),|,(?!\d)|-*>|→|\bthen\b|\band\b)(?![^()]*\))|(?<=\))\s*(?=\()", re.IGNORECASE
)
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_DECIMALS = 4
_PLACES = "; give a cell, a name on the map, or a length and a way"


class Places:
    """`board` is the side's own map, so that no message can name what the side does not know."""

    def __init__(self, board: Board, key: ContactKey) -> None:
        self._board = board
        self.key = key
        self._named = {
            name: thing for thing in board.things.values() for name in (thing.id, thing.name) if name
        }

    def path(self, text: str, unit: Unit) -> Ring:
        """Such as `F7, G8`, `3" north then 150 m east` or `to G8 via F7`."""
        end, *via = re.split(r"\b(?:via|by way of)\b", text, flags=re.IGNORECASE)
        points: list[Point] = []
        for part in self._parts(", ".join((*via, end))):
            points.append(self.place(part, unit))
            unit = unit.replace(at=points[-1], facing=bearing_to(unit.at, points[-1]))
        return tuple(points)

    def _parts(self, text: str) -> list[str]:
        parts: list[str] = []
        for part in filter(
            None, map(str.strip, [text] if self._thing(text) else _BETWEEN_PLACES.split(text))
        ):
            words = [word for word in re.split(r"[\s,]+", part) if word.lower() != "to"]
            if words and all(map(self._board.cells.spelled, words)) and not self._thing(part):
                parts += words
            elif parts and _NUMBER.fullmatch(part) and _NUMBER.fullmatch(last := _FILLER.sub("", parts[-1])):
                parts[-1] = f"{last}, {part}"
            else:
                parts.append(part)
        return parts

    def place(self, text: str, unit: Unit) -> Point:
        """A cell, a point, something on the map, a contact, or a length and a direction from the unit."""
        x, y = self._point(text.strip(), unit)
        width, depth = self._board.size
        if not (0 <= x <= width and 0 <= y <= depth):
            raise MapError(f"{quoted(text)} is off the table")
        return round(x, _DECIMALS), round(y, _DECIMALS)

    def bearing(self, text: str, unit: Unit) -> float:
        """A point of the compass, degrees, or towards a place."""
        if (bearing := self._direction(text, unit)) is not None:
            return bearing
        return round(bearing_to(unit.at, self._fixed(text)), 1)

    def _point(self, text: str, unit: Unit) -> Point:
        bare = _FILLER.sub("", text)
        if (
            self._thing(text)
            or self._board.cells.spelled(bare)
            or re.fullmatch(r"\(.*\)|-?[\d.]+, ?-?[\d.]+", bare)
        ):
            return self._fixed(text)
        words = bare.split()
        if re.match(r"[\d.½¼¾]", bare):
            for cut in range(len(words), 0, -1):
                if (length := self._length(words[:cut])) is not None:
                    return towards(unit.at, self.bearing(" ".join(words[cut:]) or "ahead", unit), length)
            self._board.scale.read(" ".join(words[:2]))
        for cut in range(1, len(words)):
            bearing = self._direction(" ".join(words[:cut]), unit)
            if bearing is not None and (length := self._length(words[cut:])) is not None:
                return towards(unit.at, bearing, length)
        if self._direction(text, unit) is not None:
            raise MapError(f'{quoted(text)} needs a length, such as 3" or 150 m')
        return self._fixed(text)

    def _length(self, words: list[str]) -> float | None:
        with suppress(MapError):
            return self._board.scale.read(" ".join(words).removeprefix("for "))
        return None

    def _direction(self, text: str, unit: Unit) -> float | None:
        word = _FILLER.sub("", text)
        if (bearing := bearing_named(word)) is not None:
            return bearing
        if known := same_word(word, _FROM_AHEAD):
            return (unit.facing + _FROM_AHEAD[known]) % 360
        degrees = _DEGREES.fullmatch(word)
        return float(degrees[1]) % 360 if degrees and float(degrees[1]) <= 360 else None

    def _thing(self, text: str) -> str | None:
        text = text.strip()
        return same_word(text.strip("\"'"), self._named) or same_word(
            _FILLER.sub("", text).strip("\"'"), self._named
        )

    def _fixed(self, text: str) -> Point:
        board = self._board
        bare = _FILLER.sub("", text)
        cell = board.cells.spelled(bare)
        if (name := self._thing(text)) and not (cell and board.cells.has(cell)):
            thing = self._named[name]
            x, y = thing.at if isinstance(thing, Unit) else thing.shape.point_on_surface().coords[0]
            return x, y
        if len(lengths := bare.strip("()").split(",")) == 2:
            return board.scale.read(lengths[0], "metres"), board.scale.read(lengths[1], "metres")
        if cell:
            return read_point(board, bare)
        words = [*COMPASS, *(thing.name for thing in self._named.values() if thing.name)]
        if NUMBERED.search(bare):
            for number, (_, contact) in self.key.contacts.items():
                if same_word(bare, (contact.name, f"#{number}")):
                    return contact.at
                words.append(contact.name)
        hint = suggestion(bare, words)
        raise MapError(f"unknown place {quoted(bare)}{hint if hint.endswith('?') else _PLACES}")
