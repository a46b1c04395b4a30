"""The units and groups that a side can give orders to, and what it calls them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deadground.analysis.movement.halts import leader_of
from deadground.analysis.orders.lines import lines_of, plainly
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.text.grammar import subject
from deadground.text.words import all_of, quoted, suggestion

HEADING = re.compile(r"\W*(side|turn)\b[\s:*=]*(.*?)[\s.*]*", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:the|my|our) ", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |, ", re.IGNORECASE)
_EVERYONE = ("everyone", "everybody", "all", "allunits")


class Addressee(NamedTuple):
    id: str
    label: str
    units: Sequence[Unit]

    @property
    def leader(self) -> Unit:
        return leader_of(self.units)


class Addressees:
    """Built from one side's units alone, so that what it says cannot depend on any other's."""

    def __init__(self, board: Board, side: str, of_any_turn: Iterable[Unit] = ()) -> None:
        own = board.units_of(side)
        self._turn = board.viewer.turn if board.viewer else 0
        self._of_any_turn = {
            _key(name): unit for unit in of_any_turn if unit.side == side for name in (unit.id, unit.label)
        }
        groups: dict[str, list[Unit]] = {}
        for unit in own:
            if unit.group:
                groups.setdefault(unit.group, []).append(unit)
        self.all = [Addressee(name, board.group(name).label, units) for name, units in groups.items()]
        self.all += [Addressee(unit.id, unit.label, [unit]) for unit in own]
        self._everyone = [*groups, *(unit.id for unit in own if not unit.group)]
        self._by_key: dict[str, list[Addressee]] = {}
        for one in self.all:
            for key in {_key(one.id), _key(one.label)}:
                self._by_key.setdefault(key, []).append(one)

    def matching(self, name: str) -> list[Addressee]:
        """An id as it is spelled settles a doubt."""
        found = self._by_key.get(_key(name)) or self._by_key.get(_key(_ARTICLE.sub("", name)), [])
        return [one for one in found if plainly(one.id) == name] or found

    def listed(self, text: str) -> list[str]:
        """The names in such as "Jeep and Sappers" or "Everyone", if all of them are known."""
        if self.matching(text):
            return [text]
        names = self._everyone if _key(text) in _EVERYONE else _BETWEEN_NAMES.split(text)
        return names if all(map(self.matching, names)) else []

    def named(self, name: str) -> Addressee:
        found = self.matching(name)
        if not found and (absent := self._of_any_turn.get(_key(name))):
            it = subject(absent.label)
            if absent.arrives > self._turn:
                raise MapError(f"{it('arrives')} only at the end of turn {absent.arrives}")
            raise MapError(f"{it('is')} out of action")
        if not found:
            hint = suggestion(name, [one.label for one in self.all])
            raise MapError(f"this side has no unit {quoted(name)} on the table{hint}")
        if any(one.units != found[0].units for one in found):
            ids = all_of([quoted(one.id) for one in found])
            raise MapError(f"several units are called {quoted(name)}; use their ids, {ids}")
        return found[0]

    def name_for(self, one: Addressee) -> str:
        """Its label if an order that starts with that reaches it alone, or else its id."""
        lines = [line.text for line in lines_of(f"{one.label}:")]
        is_plain = lines == [f"{plainly(one.label)}:"] and not HEADING.fullmatch(one.label)
        return plainly(one.label if is_plain and self.matching(plainly(one.label)) == [one] else one.id)


def _key(name: str) -> str:
    return re.sub(r"""[\s_*"'-]+""", "", plainly(name).casefold())
