"""A side's contact report for a turn, in words. It says nothing that the side does not know."""

import math
from collections.abc import Iterable, Iterator

from deadground.analysis.contacts import rough_bearing, sound_in_words
from deadground.analysis.matrix import Pair
from deadground.analysis.turns.log import ContactLog
from deadground.model.board import Board
from deadground.model.geometry import bearing_to
from deadground.model.records import Point
from deadground.model.turns.timeline import turn_title
from deadground.model.units import Unit
from deadground.rules.daylight import daylight
from deadground.text.grammar import subject
from deadground.text.words import capital, compass_point, spoken

_LIGHT = {
    "dawn": "Dawn breaks.",
    "day": "It is full daylight.",
    "dusk": "Dusk falls.",
    "night": "Night falls.",
}


def contact_report(log: ContactLog, side: str, turn: int) -> list[str]:
    """Its sentences: what has changed round the side, then what it sees, has lost sight of and hears."""
    report = _Report(log, side, turn)
    contacts = [*report.seen(), *report.lost(), *report.heard()]
    return [capital(line) for line in dict.fromkeys((*report.news(), *(contacts or ["No contact."])))]


def report_text(log: ContactLog, side: str | None, turn: int) -> str:
    """Under its heading, ready for a message. With no side, the referee's: every side's report."""
    if side is not None:
        return f"{turn_title(log.game, turn, with_name=False)}: " + "\n".join(contact_report(log, side, turn))
    return "\n\n".join((turn_title(log.game, turn), *each_sides_report(log, turn)))


def each_sides_report(log: ContactLog, turn: int) -> list[str]:
    board = log.timeline.board(turn)
    return [
        f"{board.side(side).name}: {' '.join(contact_report(log, side, turn))}" for side in board.side_ids
    ]


class _Report:
    def __init__(self, log: ContactLog, side: str, turn: int) -> None:
        self._log, self._side, self._turn = log, side, turn
        self._board, self._watch = log.timeline.board(turn), log.watch(side, turn)
        self._context = log.context_on(turn)
        self._own = [unit for unit in self._board.units if unit.side == side]

    def _place(self, observer: Unit, at: Point) -> str:
        distance = self._board.scale.roughly(math.dist(observer.at, at))
        return f"{distance} to the {compass_point(bearing_to(observer.at, at))}"

    def news(self) -> Iterator[str]:
        if not self._turn:
            return
        before = self._log.context_on(self._turn - 1)
        if (period := daylight(self._context).period) != daylight(before).period:
            yield _LIGHT[period]
        if (weather := self._board.conditions.weather) != before.board.conditions.weather:
            yield f"The weather is now {spoken(weather).lower()}."
        for arrivals in _by_group(unit for unit in self._own if not before.board.find(unit.id)):
            yield f"{subject(self._board.label_in_play(arrivals[0]))('arrives')}."

    def seen(self) -> Iterator[str]:
        board, known = self._board, self._watch.knowledge
        earlier = self._log.watch(self._side, self._turn - 1).knowledge.on_table if self._turn else None
        for models in _by_group(unit for unit in board.units if unit.id in known.on_table):
            first = models[0]
            observer = board.unit(next(iter(self._watch.contacts[first.id])))
            details = [self._place(observer, first.at)]
            if (cover := known.sightings[first.id].cover) not in (None, "open"):
                details.append("in cover" if cover == "cover" else str(cover))
            details += ["moving"] * any(one.is_moving for one in models)
            details += ["firing"] * any(one.fired for one in models)
            is_new = earlier is not None and earlier.isdisjoint(one.id for one in models)
            sees = subject(board.label_in_play(observer))("sees")
            yield f"{sees} {_counted(board, models)}, {', '.join(details)}{' (new)' * is_new}."

    def lost(self) -> Iterator[str]:
        for models in _by_group(self._watch.removed):
            yield f"Out of action: {_counted(self._board, models)}."
        known = self._watch.knowledge.on_table
        lost = (
            enemy
            for name, (enemy, turn) in self._log.last_seen(self._side, self._turn).items()
            if name not in known and turn == self._turn - 1
        )
        if listed := [self._last_place(models) for models in _by_group(lost)]:
            yield f"Lost from sight: {'; '.join(listed)}."

    def _last_place(self, models: list[Unit]) -> str:
        name, at = _counted(self._board, models), models[0].at
        nearest = min(self._own, key=lambda unit: math.dist(unit.at, at), default=None)
        return (
            f"{name}, {self._place(nearest, at)} of {self._board.label_in_play(nearest)}" if nearest else name
        )

    def heard(self) -> list[str]:
        """Sorted, since the order of the enemy's units is not the side's to know."""
        return sorted(map(self._sound, self._watch.knowledge.unseen))

    def _sound(self, pair: Pair) -> str:
        listener, verdict = subject(self._board.label_in_play(pair.observer)), pair.verdict
        if verdict.contact == "location":
            return f"{listener('sees')} a muzzle flash {self._place(pair.observer, pair.target.at)}."
        direction = compass_point(rough_bearing(self._context, verdict))
        volume = f", {verdict.volume}" if verdict.volume else ""
        return f"{listener('hears')} {sound_in_words(pair)} to the {direction}{volume}."


def _counted(board: Board, models: list[Unit]) -> str:
    """How many more a group has is not said."""
    return (
        models[0].label if models[0].group is None else f"{len(models)} of {board.label_in_play(models[0])}"
    )


def _by_group(units: Iterable[Unit]) -> list[list[Unit]]:
    groups: dict[str, list[Unit]] = {}
    for unit in units:
        groups.setdefault(unit.group or unit.id, []).append(unit)
    return list(groups.values())
