"""A side's contact report for a turn, in words. It is written from the side's own maps alone."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from deadground.analysis.knowledge.contact_key import ContactKey
from deadground.analysis.knowledge.contacts import best_first, noticed_by, sighting_of
from deadground.analysis.knowledge.intelligence import intelligence_of
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.side_map import side_map
from deadground.model.board import Board
from deadground.model.forces.units import Unit, ground_point
from deadground.model.geometry import bearing_to
from deadground.model.records import Point
from deadground.model.scenario.markers import ContactMarker, MarkerKind
from deadground.model.terrain.pieces import Piece
from deadground.model.turns.timeline import drift_in, time_title, turn_title
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.daylight import daylight
from deadground.rules.visibility import measured_between
from deadground.text.compass import compass_point
from deadground.text.grammar import subject
from deadground.text.words import all_of, capital, spoken

_TOGETHER_INCHES = 3
_SAME_CLOUD_INCHES = 0.1
_LIGHT = {
    "dawn": "Dawn breaks.",
    "day": "It is full daylight.",
    "dusk": "Dusk falls.",
    "night": "Night falls.",
}


class SideTurn(NamedTuple):
    """A side's map on one turn, with its heading and its contact report."""

    board: Board
    title: str
    sentences: list[str]


def side_turn(log: ContactLog, side: str, turn: int) -> SideTurn:
    """Its report has what changed since the turn before, and what it sees, has lost and hears."""
    known = {number: intelligence_of(log, side, number) for number in range(turn, max(turn - 2, -1), -1)}
    now, *before = (side_map(log.game, side, number, each) for number, each in known.items())
    report = _Report(now, *before)
    clouds = report.clouds(*(each.clouds for each in known.values()))
    contacts = [*report.seen(), *report.glimpsed(), *report.lost(), *report.heard()] or ["No contact."]
    lines = dict.fromkeys((*report.news(), *clouds, *contacts))
    return SideTurn(now, time_title(turn, now.conditions), list(map(capital, lines)))


def report_text(log: ContactLog, side: str | None, turn: int) -> str:
    """Under its heading, ready for a message. With no side, the referee's: every side's."""
    if side is not None:
        _, title, sentences = side_turn(log, side, turn)
        return f"{title}: " + "\n".join(sentences)
    return "\n\n".join((turn_title(log.game, turn), *each_sides_report(log, turn)))


def each_sides_report(log: ContactLog, turn: int) -> list[str]:
    """For the referee alone, since each says who its contacts are."""
    board = log.timeline.board(turn)
    texts = {side: " ".join(side_turn(log, side, turn).sentences) for side in board.side_ids}
    return [
        f"{board.side(side).name}: {text}{ContactKey(log, side, turn).key_to(text)}"
        for side, text in texts.items()
    ]


class _Report:
    def __init__(self, board: Board, before: Board | None = None) -> None:
        assert board.viewer
        self._board = board
        self._before = before
        self._side = board.viewer.side
        self._message = " ".join(board.viewer.message.split())
        self._context = RulesContext(board)
        self._own = board.units_of(self._side)

    def _way_to(self, observer: Unit, other: Unit) -> str:
        context = self._context
        distance = context.scale.for_play(context.distance(*measured_between(context, observer, other)))
        return f"{distance} to the {compass_point(bearing_to(observer.at, other.at))}"

    def _cell(self, at: Point) -> str:
        """Such as "in F7", or nothing where the cells would not say."""
        grid = self._board.cells
        return (
            f"in {grid.name(grid.cell_at(at))}"
            if grid.gives_references and grid.has(grid.cell_at(at))
            else ""
        )

    def _place(self, observer: Unit, other: Unit) -> str:
        return _joined(self._way_to(observer, other), self._cell(other.at))

    def _nearest(self, at: Point) -> Unit:
        return min(self._own, key=lambda unit: math.dist(unit.at, at))

    def news(self) -> Iterator[str]:
        if self._message:
            yield f"From the referee: {self._message}"
        if not (before := self._before):
            return
        if (period := daylight(self._context).period) != daylight(RulesContext(before)).period:
            yield _LIGHT[period]
        if (weather := self._board.conditions.weather) != before.conditions.weather:
            yield f"The weather is now {spoken(weather).lower()}."
        for unit in self._own:
            if not before.find(unit.id):
                yield f"{subject(self._board.label_in_play(unit))('arrives')}."
        gone = (unit for unit in before.units_of(self._side) if not self._board.find(unit.id))
        losses = Counter((unit.group, before.label_in_play(unit)) for unit in gone)
        if names := [
            f"{count} of {label}" if group in self._board.members else label
            for (group, label), count in losses.items()
        ]:
            yield f"Own losses: {'; '.join(names)}."

    def clouds(self, now: Sequence[Piece], before: Sequence[Piece] = ()) -> Iterator[str]:
        """The smoke, light and barrages that others laid, on the turn when it first sees them."""
        old = [(piece.kind, _middle(piece)) for piece in before]
        if self._before:
            east, south = drift_in(self._before.conditions, self._board.turn_minutes)
            old += [(kind, (x + east, y + south)) for kind, (x, y) in old]
        same = _SAME_CLOUD_INCHES * self._board.metres_per_inch
        places: dict[str, dict[str, None]] = {}
        for piece in now:
            at = _middle(piece)
            if not any(kind == piece.kind and math.dist(at, was) < same for kind, was in old):
                places.setdefault(_cloud_name(piece), {})[self._cell(at) or self._from_nearest(at)] = None
        for name, where in places.items():
            yield f"{name} shows {all_of(list(where))}".strip() + "."

    def seen(self) -> Iterator[str]:
        board = self._board
        noticed = noticed_by(self._context, self._own, ResultCache())
        for models in _alike(board, board.enemies_of(self._side)):
            first = models[0]
            pairs = best_first(noticed.get(first.id, []))
            observer = pairs[0].observer if pairs else self._nearest(first.at)
            details = [self._place(observer, first)]
            if (cover := sighting_of(pairs).cover) not in (None, "open"):
                details.append("in cover" if cover == "cover" else str(cover))
            details += ["moving"] * any(one.is_moving for one in models)
            details += ["firing"] * any(one.fired for one in models)
            is_new = self._before is not None and not any(self._before.find(one.id) for one in models)
            sees = subject(board.label_in_play(observer))("sees")
            yield f"{sees} {_counted(models)}, {', '.join(details)}{' (new)' * is_new}."

    def _from_nearest(self, at: Point) -> str:
        if not self._own:
            return ""
        nearest = self._nearest(at)
        return f"{self._way_to(nearest, ground_point(at=at))} of {self._board.label_in_play(nearest)}"

    def _ends_of(self, glimpse: ContactMarker) -> list[str]:
        return [
            self._cell(at) or self._from_nearest(at) for at in (glimpse.first_at or glimpse.at, glimpse.at)
        ]

    def _marked(self, kind: MarkerKind) -> dict[str, ContactMarker]:
        return {marker.unit: marker for marker in self._board.contact_markers if marker.kind == kind}

    def glimpsed(self) -> Iterator[str]:
        """Of those that were not in sight a turn ago. A group's places are those of its first model."""
        board = self._board
        markers = self._marked("glimpse")
        new = [one for one in markers.values() if not (self._before and self._before.find(one.unit))]
        for models in _alike(board, filter(None, (board.units.find(one.unit) for one in new))):
            first, last = self._ends_of(markers[models[0].id])
            if first != last:
                yield f"{_counted(models)} first showed {first}."
        for models in _alike(board, (_as_glimpsed(one) for one in new if not board.find(one.unit))):
            first, last = self._ends_of(markers[models[0].id])
            places = last if first == last else f"first {first}, and last {last}"
            yield f"Glimpsed: {_counted(models)}, {places}."

    def lost(self) -> Iterator[str]:
        board = self._board
        earlier = self._before.enemies_of(self._side) if self._before else ()
        gone = [contact for contact in earlier if not board.find(contact.id)]
        marked = self._marked("last-seen")
        for models in _alike(board, (one for one in gone if one.id not in marked)):
            yield f"Out of action: {_counted(models)}."
        if lost := _alike(board, (one.replace(at=marked[one.id].at) for one in gone if one.id in marked)):
            places = (
                _joined(_counted(each), self._from_nearest(each[0].at), self._cell(each[0].at))
                for each in lost
            )
            yield f"Lost from sight: {'; '.join(places)}."

    def heard(self) -> Iterator[str]:
        for marker in self._board.contact_markers:
            if marker.kind not in ("flash", "sound") or not (observer := self._board.units.find(marker.unit)):
                continue
            listener = subject(self._board.label_in_play(observer))
            if marker.kind == "flash":
                place = self._place(observer, ground_point(at=marker.at))
                yield f"{listener('sees')} a muzzle flash {place}."
            elif marker.first_bearing is not None:
                ways = dict.fromkeys(map(compass_point, (marker.first_bearing, marker.bearing)))
                yield f"{listener('hears')} {marker.text} in passing, to the {' and then the '.join(ways)}."
            else:
                volume = f", {marker.volume}" if marker.volume else ""
                yield f"{listener('hears')} {marker.text} to the {compass_point(marker.bearing)}{volume}."


def _middle(piece: Piece) -> Point:
    middle = piece.shape.centroid
    return middle.x, middle.y


def _cloud_name(piece: Piece) -> str:
    if piece.type.role == "light":
        return "a flare" if piece.source else "a light"
    return "dust" if piece.is_dust else "a barrage" if piece.type.role == "barrage" else "smoke"


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _as_glimpsed(marker: ContactMarker) -> Unit:
    """As much of a contact as its marker gives."""
    seen_as = marker.text.rpartition(" #")[0]
    return Unit.model_construct(
        id=marker.unit, name=marker.text, seen_as=seen_as, side=marker.side, at=marker.at
    )


def _counted(models: list[Unit]) -> str:
    """Such as "Tank #1", or "3 × Soldier (#2, #3, #5)"."""
    if len(models) == 1:
        return models[0].name
    numbers = ", ".join(one.name.removeprefix(one.seen_as).strip() for one in models)
    return f"{len(models)} × {models[0].seen_as} ({numbers})"


def _alike(board: Board, contacts: Iterable[Unit]) -> list[list[Unit]]:
    """Contacts that look the same and stand together. Their real groups are not known."""
    groups: list[list[Unit]] = []
    for contact in contacts:
        together = _TOGETHER_INCHES * board.metres_per_inch + 2 * contact.radius
        same = (
            group for group in groups if (group[0].side, group[0].seen_as) == (contact.side, contact.seen_as)
        )
        near = (group for group in same if any(math.dist(one.at, contact.at) <= together for one in group))
        if group := next(near, None):
            group.append(contact)
        else:
            groups.append([contact])
    return groups
