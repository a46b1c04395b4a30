"""One unit's or group's order, built up clause by clause."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from deadground.analysis.orders.places import Places
from deadground.errors import MapError
from deadground.limits import MAX_VIA
from deadground.model.board import Board
from deadground.model.edits.rounds import round_at
from deadground.model.forces.units import Movement, Status, Unit
from deadground.model.records import Ring
from deadground.model.terrain.pieces import Piece
from deadground.text.words import quoted, suggestion

PACES: dict[str, Movement] = {
    **dict.fromkeys(("slow", "slowly", "walk", "creep", "crawl"), "slow"),
    **dict.fromkeys(("fast", "quickly", "run", "dash"), "fast"),
    **dict.fromkeys(("reverse", "reversing", "in reverse", "back up"), "reversing"),
}
# The status that each sets or clears.
_SWITCHES: dict[str, tuple[Status, bool]] = {
    **dict.fromkeys(
        ("close hatches", "hatches closed", "hatches down", "close up", "button up"), ("closed-up", True)
    ),
    **dict.fromkeys(
        ("open hatches", "hatches open", "hatches up", "open up", "unbutton"), ("closed-up", False)
    ),
    "dig in": ("dug-in", True),
    "go to ground": ("gone-to-ground", True),
    **{
        f"{light} {switch}": ("light-on", switch == "on")
        for light in ("light", "lights", "searchlight")
        for switch in ("on", "off")
    },
}
ROUNDS = ("flare", "smoke")
_WIDTH = re.compile(r"(.*?),? (?:(?:width|across) (.+)|([\d.½]+ ?[^\s\d]*) (?:wide|across))", re.IGNORECASE)


@dataclass
class Order:
    """For `units`, whose `leader` takes the `route`. What is None was not ordered, and an empty route halts.

    `facing` and `turret` are still words, since a bearing on a place depends on where the move ends.
    `places` reads them, as the side knows the map.
    """

    label: str
    units: Sequence[Unit]
    leader: Unit
    places: Places
    route: Ring | None = None
    pace: Movement | None = None
    facing: str | None = None
    turret: str | None = None
    statuses: dict[Status, bool] = field(default_factory=dict)
    rounds: list[Piece] = field(default_factory=list)
    # What it is told to fire at, which is for the referee to judge.
    target: str = ""


def can_take(unit: Unit, status: Status) -> bool:
    return {"closed-up": unit.type == "afv", "light-on": unit.searchlight is not None}.get(status, True)


class ClauseReader:
    """`board` is the side's own map."""

    def __init__(self, board: Board, places: Places) -> None:
        self._board = board
        self.places = places
        self._verbs: dict[str, Callable[[Order, str], None]] = {
            **dict.fromkeys(("move", "go", "advance", "drive", "withdraw", "retreat", "retire"), self._move),
            **dict.fromkeys(
                ("halt", "hold", "stop", "stay", "wait", "hold position", "stay put", "no move"), self._halt
            ),
            **dict.fromkeys(("hold fire", "don't fire", "do not fire"), _nothing_more),
            **{word: partial(self._pace, pace) for word, pace in PACES.items()},
            "pace": self._move,
            **dict.fromkeys(("face", "facing", "turn"), partial(self._turn, "facing")),
            "turret": partial(self._turn, "turret"),
            **dict.fromkeys(("fire", "shoot", "open fire"), self._fire),
            **{words: partial(self._switch, *switch) for words, switch in _SWITCHES.items()},
            **{
                f"{verb}{name}": partial(self._round, name)
                for name in ROUNDS
                for verb in ("", "fire ", "fire a ", "lay ", "pop ", "throw ")
            },
        }
        said = {form: words for words in self._verbs for form in _forms_of(words)}
        longest_first = sorted(said, key=len, reverse=True)
        verb = "(?:" + "|".join(words.replace(" ", "[ -]?") for words in longest_first) + r")(?![\w-])"
        self._verb = re.compile(verb, re.IGNORECASE)
        self._between = re.compile(rf";|(?:[,.]|\band\b|\bthen\b)(?: and| then)* ?(?={verb})", re.IGNORECASE)
        self._spellings = {form.replace(" ", ""): words for form, words in said.items()}

    def starts_an_order(self, text: str) -> bool:
        return bool(self._verb.match(text.strip()))

    def read(self, order: Order, text: str) -> None:
        """Adds the clauses of one line to the order."""
        for clause in filter(None, (part.strip(" ,.!") for part in self._between.split(text))):
            if not (verb := self._verb.match(clause)):
                words = clause.split()
                is_phrase = any(known.startswith(f"{words[0].lower()} ") for known in self._verbs)
                typed = " ".join(words[: 1 + is_phrase])
                raise MapError(f"unknown order {quoted(typed)}{suggestion(typed, self._verbs)}")
            spelled = self._spellings[re.sub("[ -]", "", verb[0].casefold())]
            self._verbs[spelled](order, clause[verb.end() :].strip(" :,"))

    def _move(self, order: Order, text: str) -> None:
        paces = "|".join(PACES)
        if pace := re.match(rf"({paces})\b", text, re.IGNORECASE) or re.search(
            rf"\b({paces})$", text, re.IGNORECASE
        ):
            self._pace(
                PACES[pace[1].casefold()], order, (text[: pace.start()] + text[pace.end() :]).strip(" ,")
            )
            return
        if not (path := self.places.path(text, order.leader.replace(at=_end_of(order)))):
            raise MapError('a move needs a place, such as F7, (640, 210) or 3" north')
        if order.route == ():
            raise MapError(f"{order.label} cannot both halt and move")
        order.route = (*(order.route or ()), *path)
        if len(order.route) > MAX_VIA:
            raise MapError(f"has too many places (the limit is {MAX_VIA:,})")

    def _halt(self, order: Order, text: str) -> None:
        """After a move, it is only where that ends."""
        _nothing_more(order, text)
        order.route = order.route or ()

    def _pace(self, pace: Movement, order: Order, text: str) -> None:
        order.pace = pace
        if text and pace == "reversing":
            order.leader = order.leader.replace(facing=order.leader.facing + 180)
        if text:
            self._move(order, text)

    def _turn(self, part: str, order: Order, text: str) -> None:
        if not text:
            raise MapError("face needs a direction, such as north-east, 45 or F7")
        if part == "turret" and not any(unit.type == "afv" for unit in order.units):
            raise MapError(f"{order.label} has no turret")
        self.places.bearing(text, order.leader)
        setattr(order, part, text)

    def _fire(self, order: Order, text: str) -> None:
        if text and not re.match(r"(at|on|into)\b", text, re.IGNORECASE):
            raise MapError(f"unknown order {quoted(f'fire {text}')}{suggestion(f'fire {text}', self._verbs)}")
        order.statuses["fired"] = True
        order.target = text

    def _switch(self, status: Status, is_on: bool, order: Order, text: str) -> None:
        _nothing_more(order, text)
        if not any(can_take(unit, status) for unit in order.units):
            raise MapError(f"{order.label} has no {'hatches' if status == 'closed-up' else 'searchlight'}")
        order.statuses[status] = is_on

    def _round(self, name: str, order: Order, text: str) -> None:
        """With no place, it lands where the unit starts."""
        board = self._board
        sized = _WIDTH.fullmatch(f" {text}")
        width = board.scale.read(sized[2] or sized[3]) if sized else None
        if width is not None and not 0 < width <= max(board.size):
            raise MapError(f"the {name} must be wider than nothing, and no wider than the table")
        where = (sized[1] if sized else text).strip()
        for at in self.places.path(where, order.leader) or [order.leader.at]:
            order.rounds.append(round_at(board, name, at, width, order.leader.side))


def _forms_of(order: str) -> tuple[str, ...]:
    """Such as "dig in", "digs in" and "will dig in"."""
    first, space, rest = order.partition(" ")
    ending = "es" if first.endswith(("o", "sh")) else "s"
    return order, f"{first}{ending}{space}{rest}", f"will {order}"


def _end_of(order: Order) -> tuple[float, float]:
    return order.route[-1] if order.route else order.leader.at


def _nothing_more(_: Order, text: str) -> None:
    if text:
        raise MapError(f"cannot understand {quoted(text)}; put a semicolon between orders")
