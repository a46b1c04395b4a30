"""Records an edit in the turn that is shown.

Tools edit the plain map of one turn. This module compares that map before and after, and stores each change
either in the unit's or piece's definition or in the turn's entry.
"""

from collections.abc import Callable, Iterable

from deadground.errors import MapError
from deadground.model.board import Board, Thing
from deadground.model.changes import MapChange
from deadground.model.forces.units import Status, Unit
from deadground.model.records import Record, differences
from deadground.model.scenario.turn import Fields, Turn
from deadground.model.terrain.pieces import Piece
from deadground.model.thing_list import Member, ThingList
from deadground.model.turns.paths import path_between, route_from
from deadground.model.turns.timeline import Timeline, advanced, unit_after
from deadground.text.words import quoted

# Fields that cannot differ between turns. Nor can any field of fixed terrain.
_IDENTITY = frozenset(
    (
        *("name", "seen_as", "side", "group", "type", "base", "radius", "drawing", "letter", "picture"),
        *("arrives", "kind", "own_type", "locked", "link"),
    )
)
_BY_TURN = ("terrain", "units", "conditions", "turns")


def recorded(game: Board, turn: int, before: Board, after: Board) -> Board:
    """The game, updated so that the map of `turn` changes from `before` to `after`."""
    if game.is_plain or after.turns:
        return after
    earlier = Timeline.of(game)
    for old, new in renamed_in(MapChange(before, after)):
        _require_free(before, new)
        game = game.renaming(old, new)
        before = before.renaming(old, new)
    change = MapChange(before, after)
    draft = _Draft(game, turn)
    old_things: list[Thing] = [*change.terrain.removed, *change.units.removed]
    new_things: list[Thing] = [*change.terrain.added, *change.units.added]
    for gone in old_things:
        if not after.find(gone.id):
            draft.delete(gone)
    edits = {}
    for thing in new_things:
        if was := before.find(thing.id):
            edits[thing.id] = differences(was, thing)
            draft.redefine(was, edits[thing.id])
        else:
            _require_free(before, thing.id)
            draft.define(thing)
            edits[thing.id] = {name: getattr(thing, name, None) for name in ("movement", "status")}
    game = game.replace(
        **{name: getattr(after, name) for name in change.fields.difference(_BY_TURN)},
        terrain=draft.first_of(game.terrain, after.terrain),
        units=draft.first_of(game.units, after.units),
        conditions=game.conditions if turn else after.conditions,
        turns=tuple(draft.turns),
    )
    Timeline.of(game).follow(earlier)
    if turn:
        draft.enter(Timeline.of(game), after, edits, differences(before.conditions, after.conditions))
    draft.carry_status(before, after, (name for name, fields in edits.items() if "status" in fields))
    result = game.replace(turns=tuple(draft.turns))
    Timeline.of(result).follow(Timeline.of(game))
    return result


def played(game: Board, turn: int, before: Board, after: Board) -> Board:
    """`after`, with each moved unit's route shortened and, after the start, its movement set."""
    if after.units is before.units:
        return after
    moves = game.turns[turn - 1].moves if turn else {}
    earlier = Timeline.of(game).state(turn - 1).units if turn else {}
    units = []
    for unit in MapChange(before, after).units.added:
        if not (turn or unit.route) or not (shown := before.units.find(unit.id)) or shown.at == unit.at:
            continue
        was = earlier.get(unit.id)
        own = moves.get(unit.id, {})
        start = was if was and was.arrives < turn else shown
        if unit.route == shown.route:
            unit = unit.replace(route=route_from(shown if "route" in own else start, unit.at))
        if start is not shown and unit.movement == shown.movement and "movement" not in own:
            unit = unit.replace(movement="still" if unit.at == start.at else "slow")
        units.append(unit)
    return after.replacing(units) if units else after


def _require_free(board: Board, name: str) -> None:
    if name in board.ids_in_game and not board.find(name):
        raise MapError(f"something on another turn already has the id {quoted(name)}")


def renamed_in(change: MapChange) -> Iterable[tuple[str, str]]:
    """The old and new ids, if the change only renames a unit, a piece or a group."""
    before = change.before
    after = change.after
    for part in (change.terrain, change.units):
        if part and len(part.before) == len(part.after) and len(part.new_places) == 1:
            old = part.removed[0]
            new = part.added[0]
            if old.id != new.id and old.replace(id=new.id) == new:
                yield old.id, new.id
    if change.units:
        gone = before.members.keys() - after.members
        made = after.members.keys() - before.members
        if len(gone) == len(made) == 1:
            old_group = gone.pop()
            new_group = made.pop()
            if [one.id for one in before.members[old_group]] == [one.id for one in after.members[new_group]]:
                yield old_group, new_group


def _is_ground(thing: Thing) -> bool:
    return isinstance(thing, Piece) and not thing.type.is_passing


class _Draft:
    """A game while an edit is written into it. `turns[n - 1]` is the entry of turn n."""

    def __init__(self, game: Board, turn: int) -> None:
        self._game = game
        self._turn = turn
        self.turns = list(game.turns)
        # Changes to turn 0's own lists. None stands for a thing deleted.
        self._first: dict[str, Thing | None] = {}
        self._added_on: dict[str, list[int]] = {}
        for number, entry in enumerate(game.turns, 1):
            for thing in entry.added:
                self._added_on.setdefault(thing.id, []).append(number)

    def _lifetime(self, name: str) -> tuple[Thing, int, int]:
        """A thing's definition, the turn that defines it, and the last turn before its id is reused."""
        added_on = self._added_on.get(name, [])
        start = max((number for number in added_on if number <= self._turn), default=0)
        stop = min((number - 1 for number in added_on if number > self._turn), default=len(self.turns))
        if start:
            return next(thing for thing in self.turns[start - 1].added if thing.id == name), start, stop
        thing = self._game.find(name)
        assert thing
        return thing, 0, stop

    def _appears_now(self, defined: Thing, start: int) -> bool:
        return self._turn == max(start, defined.arrives if isinstance(defined, Unit) else 0)

    def _change(self, first: int, last: int, change: Callable[[Turn], Turn]) -> None:
        span = slice(max(first, 1) - 1, last)
        self.turns[span] = map(change, self.turns[span])

    def define(self, thing: Thing) -> None:
        if self._turn and isinstance(thing, Unit):
            self._first[thing.id] = thing.replace(arrives=max(thing.arrives, self._turn))
        elif self._turn and not _is_ground(thing):
            self._change(self._turn, self._turn, lambda turn: turn.with_added((*turn.added, thing)))
        else:
            self._first[thing.id] = thing

    def delete(self, thing: Thing) -> None:
        """Remove it from this turn on. Fixed terrain, and a thing new on this turn, go from all turns."""
        name = thing.id
        defined, start, stop = self._lifetime(thing.id)
        is_altogether = _is_ground(thing) or self._appears_now(defined, start)
        self._change(start if is_altogether else self._turn, stop, lambda turn: turn.without({name}))
        if not is_altogether:
            self._change(self._turn, self._turn, lambda turn: turn.replace(remove=(*turn.remove, name)))
        elif not start:
            self._first[name] = None

    def redefine(self, thing: Thing, changes: Fields) -> None:
        """Store in the thing's definition those changes that apply to every turn."""
        name = thing.id
        defined, start, _ = self._lifetime(thing.id)
        is_whole = _is_ground(thing) or self._appears_now(defined, start)
        lasting = {field: value for field, value in changes.items() if is_whole or field in _IDENTITY}
        if not lasting:
            return
        new = defined.replace(**lasting)
        if start:
            self._change(
                start,
                start,
                lambda turn: turn.with_added(new if one is defined else one for one in turn.added),
            )
        else:
            self._first[name] = new

        def without_lasting(turn: Turn) -> Turn:
            fields = turn.moves.get(name, {})
            return turn.with_move(name, {field: fields[field] for field in fields if field not in lasting})

        self._change(start, self._turn, without_lasting)

    def first_of(self, old: ThingList[Member], shown: ThingList[Member]) -> ThingList[Member]:
        """Turn 0's units or terrain, in the order shown. Those absent on this turn keep their places."""
        listed = [self._first.get(thing.id) or old.find(thing.id) for thing in shown]
        things = list(filter(None, listed))
        for place, thing in enumerate(old):
            if thing.id not in shown.places and thing.id not in self._first:
                things.insert(place, thing)
        is_same = len(things) == len(old) and all(new is was for new, was in zip(things, old, strict=True))
        return old if is_same else ThingList(things)  # type: ignore[arg-type]

    def enter(self, timeline: Timeline, after: Board, edits: dict[str, Fields], conditions: Fields) -> None:
        """Store the changes in this turn's entry, except those that happen anyway, such as drift."""
        turn = self.turns[self._turn - 1]
        earlier = timeline.state(self._turn - 1)
        unaided = advanced(earlier, turn.replace(moves={}, conditions={}), timeline.game.turn_minutes)
        for name, changes in edits.items():
            thing = after.find(name)
            natural = unaided.units.get(name) or unaided.pieces.get(name)
            if thing is None or natural is None:
                continue
            known = type(thing).model_fields.keys() - {"arrives"}
            fields = turn.moves.get(name, {}) | {field: changes[field] for field in changes if field in known}
            if isinstance(thing, Unit) and isinstance(natural, Unit):
                if "at" in changes and "via" in fields:
                    via = path_between(natural, thing, turn.moves[name])[1:-1]
                    fields = {field: fields[field] for field in fields if field != "via"}
                    fields |= {"via": via} if via else {}
                if thing.at != natural.at or "via" in fields:
                    way = {"at": thing.at, "via": fields.get("via", ())}
                    natural = unit_after(natural, way).replace(at=natural.at)
            turn = turn.with_move(name, _unlike(fields, natural))
        if conditions:
            turn = turn.replace(conditions=_unlike(turn.conditions | conditions, unaided.conditions))
        self.turns[self._turn - 1] = turn

    def carry_status(self, before: Board, after: Board, names: Iterable[str]) -> None:
        """Apply a change of status to later turns too, since each turn stores the whole list."""
        for name in names:
            old = before.units.find(name)
            new = after.units.find(name)
            if not (old and new):
                continue
            gained: set[Status] = set(new.status) - {*old.status, "fired"}
            lost: set[Status] = set(old.status) - {*new.status, "fired"}
            for index, turn in enumerate(self.turns[self._turn :], self._turn):
                if (status := turn.moves.get(name, {}).get("status")) is not None:
                    # A later turn's own change of a status wins from then on.
                    gained = gained - set(status)
                    lost = lost & set(status)
                    carried = (*(word for word in status if word not in lost), *sorted(gained))
                    self.turns[index] = turn.with_move(name, turn.moves[name] | {"status": carried})


def _unlike(fields: Fields, record: Record) -> Fields:
    return {name: value for name, value in fields.items() if vars(record).get(name, record) != value}
