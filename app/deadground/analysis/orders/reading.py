"""Reads one side's written orders for the next turn."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deadground.analysis.knowledge.contact_key import ContactKey
from deadground.analysis.knowledge.intelligence import Intelligence
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.side_map import side_map
from deadground.analysis.orders.addressees import HEADING, Addressees
from deadground.analysis.orders.clauses import ClauseReader, Order
from deadground.analysis.orders.lines import Line, lines_of, plainly
from deadground.analysis.orders.places import Places
from deadground.errors import MapError
from deadground.limits import MAX_ORDER_LINE, MAX_ORDER_LINES
from deadground.model.board import Board
from deadground.model.turns.timeline import Timeline, every_unit
from deadground.text.words import misspelling_of, quoted, same_word

_MOST_FAULTS = 20
_LONGEST_NAME = 200


class Fault(NamedTuple):
    line: int
    cause: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


class Orders(NamedTuple):
    """With any `faults` they must not be played. `side` is None if it could not be told."""

    side: str | None
    orders: list[Order]
    faults: list[Fault]


def read_orders(game: Board, text: str, side: str | None = None, log: ContactLog | None = None) -> Orders:
    """For the turn after the game's last. If `side` is given, the text need not name it.

    The game's `log` saves working out the contacts that the orders name.
    """
    lines = lines_of(text)
    if len(lines) > MAX_ORDER_LINES:
        return Orders(
            side,
            [],
            [Fault(lines[MAX_ORDER_LINES].number, f"is past the limit of {MAX_ORDER_LINES:,} lines")],
        )
    heading = _side_heading(lines)
    if side is None:
        if heading is None:
            return Orders(None, [], [Fault(1, 'the orders must start with a line such as "Side: blue"')])
        try:
            side = side_called(game, _heading_of(heading)[1])
        except MapError as error:
            return Orders(None, [], [Fault(heading.number, str(error))])
    reader = _Reader(log or ContactLog(game), side)
    faults = []
    for line in lines:
        try:
            reader.read(line._replace(is_of_mail=True) if heading and line.number < heading.number else line)
        except MapError as error:
            faults.append(Fault(line.number, str(error)))
        if len(faults) == _MOST_FAULTS:
            break
    return Orders(side, list(reader.orders.values()), faults)


def has_side_heading(text: str) -> bool:
    return _side_heading(lines_of(text)) is not None


def _side_heading(lines: list[Line]) -> Line | None:
    return next((line for line in lines if _heading_of(line)[0] == "side"), None)


def _heading_of(line: Line) -> tuple[str, str]:
    """Such as ("turn", "3"). Without its colon, a heading's value is one word."""
    found = HEADING.fullmatch(line.text[:_LONGEST_NAME])
    if not found or ":" in found[2] or not (":" in line.text or " " not in found[2]):
        return "", ""
    return found[1].lower(), found[2]


def side_called(game: Board, name: str) -> str:
    """By id or name. The message lists no sides, since a player may not know of them all."""
    board = Timeline.of(game).board(len(game.turns))
    sides = {plainly(board.side(side).name): side for side in board.side_ids} | {
        side: side for side in board.side_ids
    }
    name = name.strip("\"'")
    if found := name if name in sides else same_word(name, sides):
        return sides[found]
    meant = misspelling_of(name, [word.casefold() for word in sides])
    raise MapError(f"unknown side {quoted(name)}" + (f"; did you mean {quoted(meant)}?" if meant else ""))


class _Reader:
    def __init__(self, log: ContactLog, side: str) -> None:
        self._game = game = log.game
        self._side = side
        self._turn = len(game.turns) + 1
        known = side_map(game, side, self._turn - 1, Intelligence())
        self._addressees = Addressees(known, side, every_unit(game))
        self._clauses = ClauseReader(known, Places(known, ContactKey(log, side, self._turn - 1)))
        self.orders: dict[str, Order] = {}

    def read(self, line: Line) -> None:
        if len(line.text) > MAX_ORDER_LINE:
            raise MapError(f"is too long (the limit is {MAX_ORDER_LINE:,} characters)")
        word, value = _heading_of(line)
        if word and not self._clauses.starts_an_order(value):
            self._check_heading(word, value)
            return
        splits = list(_splits(line.text))
        name, colon, rest = line.text.partition(":")
        for start, has_colon, after in reversed(splits):
            if (has_colon or self._clauses.starts_an_order(after)) and self._addressees.listed(start):
                self._order(start, after)
                return
        if colon and (self._clauses.starts_an_order(rest) or not line.is_of_mail):
            if meant := misspelling_of(name, ("side", "turn")):
                raise MapError(f"unknown heading {quoted(name)}; did you mean {quoted(meant.title())}?")
            self._order(name.strip(), rest)
        elif not line.is_of_mail:
            raise MapError(
                f'cannot understand {quoted(line.text)}; an order reads like "Jeep: move F7; fire"'
            )

    def _check_heading(self, word: str, value: str) -> None:
        if word == "side" and side_called(self._game, value) != self._side:
            raise MapError(
                f"these are the orders of {self._game.side(self._side).name}, not of {quoted(value)}"
            )
        if word == "turn" and value.lstrip("0#") != str(self._turn):
            given = quoted(value).strip('"')
            raise MapError(f"these orders are for turn {given}, but the next turn is {self._turn}")

    def _order(self, name: str, text: str) -> None:
        for one in map(self._addressees.named, self._addressees.listed(name) or [name]):
            order = self.orders.setdefault(
                one.id, Order(one.label, one.units, one.leader, self._clauses.places)
            )
            route = order.route
            self._clauses.read(order, text)
            if route is not None and order.route != route:
                raise MapError(f"{order.label} already has a move, on an earlier line")


def _splits(text: str) -> Iterator[tuple[str, bool, str]]:
    """Each way to part a name from what follows, and whether it is at a colon. A name may have one too."""
    for gap in re.finditer(r"\s*:\s*|\s+(?:-\s+)?|,\s+", text[:_LONGEST_NAME]):
        yield text[: gap.start()], ":" in gap[0], text[gap.end() :]
