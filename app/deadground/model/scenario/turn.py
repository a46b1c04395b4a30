"""One turn as a file has it: what changes since the turn before."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, SerializerFunctionWrapHandler, field_validator, model_serializer

from deadground.errors import MapError, located
from deadground.limits import MAX_PIECES, MAX_ROLL, MAX_UNITS, MAX_VIA
from deadground.model.forces.units import Unit
from deadground.model.records import Id, Point, Prose, Record, Ring, Text, Whole, in_own_case
from deadground.model.scenario.checks import some_conditions
from deadground.model.terrain.pieces import Piece
from deadground.text.words import quoted

Fields = dict[str, Any]
_Rolls = Annotated[dict[Id, Annotated[Whole, Field(ge=1, le=MAX_ROLL)]], Field(max_length=MAX_UNITS)]


MOVE_FIELDS = frozenset((*Unit.model_fields, *Piece.model_fields, "via"))


class _Rings(Record):
    via: Annotated[Ring, Field(max_length=MAX_VIA)] = ()
    points: Ring = ()
    holes: tuple[Ring, ...] = ()
    source: Point | None = None


class Additions(Record):
    terrain: Annotated[tuple[Piece, ...], Field(max_length=MAX_PIECES, fail_fast=True)] = ()
    units: Annotated[tuple[Unit, ...], Field(max_length=MAX_UNITS, fail_fast=True)] = ()


class Turn(Record):
    """`moves` has the fields that change, by the id of a unit or a piece, and a unit's `via`.

    `rolls` has the spotting dice, by the side that rolled and then the id of the enemy unit or group.
    `messages` has the referee's private word for each side.
    """

    name: Text = ""
    moves: Annotated[dict[Id, Fields], Field(max_length=2 * MAX_UNITS)] = Field(default={})
    remove: Annotated[tuple[Id, ...], Field(max_length=MAX_PIECES, fail_fast=True)] = ()
    add: Additions = Additions.model_construct()
    conditions: Annotated[Fields, AfterValidator(some_conditions)] = Field(default={})
    rolls: Annotated[dict[Text, _Rolls], Field(max_length=MAX_UNITS)] = Field(default={})
    messages: Annotated[dict[Text, Prose], Field(max_length=MAX_UNITS)] = Field(default={})

    @field_validator("moves")
    @classmethod
    def _checked_moves(cls, moves: dict[str, Fields]) -> dict[str, Fields]:
        checked = {}
        for name, fields in moves.items():
            fields = in_own_case(fields, MOVE_FIELDS)
            with located(quoted(name)):
                if fixed := fields.keys() & {"id", "arrives"}:
                    raise MapError(f"{min(fixed)}: cannot change from turn to turn")
                # It may be a unit's or a piece's. A unit's `points` are its cost, and a piece's its outline.
                rings = {key: fields[key] for key in _Rings.model_fields if key in fields}
                for key in ("points", "source"):
                    if not isinstance(rings.get(key, ()), list | tuple):
                        del rings[key]
                rest = {key: value for key, value in fields.items() if key not in rings}
                read = _Rings.read(rings)
                unit = Unit.read({"id": name, "at": (0, 0), **rest})
            values = vars(unit) | {key: getattr(read, key) for key in rings}
            renamed = {
                key.removesuffix("_old"): key for key in (unit.model_extra or {}).keys() - fields.keys()
            }
            fields = {renamed.get(key, key): given for key, given in fields.items()}
            checked[name] = {field: values.get(field, given) for field, given in fields.items()}
        return checked

    @model_serializer(mode="wrap")
    def _with_records_built(self, write: SerializerFunctionWrapHandler) -> Any:
        """A record's schema is built when it is first used, which pydantic 2.10 does not do from here."""
        for kind in {type(value) for fields in self.moves.values() for value in fields.values()}:
            if issubclass(kind, Record):
                kind.model_rebuild()
        return write(self)

    @property
    def added(self) -> tuple[Piece | Unit, ...]:
        return (*self.add.terrain, *self.add.units)

    @property
    def ids(self) -> set[str]:
        """Everything that it names."""
        return {*self.moves, *self.remove, *(thing.id for thing in self.added)}

    def with_added(self, things: Iterable[Piece | Unit]) -> Self:
        """With these in place of all that it adds."""
        listed = list(things)
        terrain = tuple(thing for thing in listed if isinstance(thing, Piece))
        units = tuple(thing for thing in listed if isinstance(thing, Unit))
        return self.replace(add=self.add.replace(terrain=terrain, units=units))

    def with_move(self, name: str, fields: Fields) -> Self:
        """With no fields, the thing's entry goes."""
        if fields == self.moves.get(name, {}):
            return self
        moves = self.moves | {name: fields}
        return self.replace(moves={name: fields for name, fields in moves.items() if fields})

    def rolls_of(self, side: str) -> dict[str, int]:
        """A side's id may be typed in any case."""
        own = (rolls for name, rolls in self.rolls.items() if name.casefold() == side.casefold())
        return {enemy: roll for rolls in own for enemy, roll in rolls.items()}

    def with_roll(self, side: str, enemy: str, roll: int | None) -> Self:
        """With None, the roll is taken back."""
        own = {name: one for name, one in (self.rolls_of(side) | {enemy: roll}).items() if one is not None}
        others = {name: rolls for name, rolls in self.rolls.items() if name.casefold() != side.casefold()}
        return self.replace(rolls=others | {side: own} if own else others)

    def _rolls_renamed(self, named: Callable[[str], str | None]) -> dict[str, dict[str, int]]:
        return {
            side: {new: roll for enemy, roll in rolls.items() if (new := named(enemy))}
            for side, rolls in self.rolls.items()
        }

    def without(self, ids: Collection[str]) -> Self:
        """With no mention of these."""
        if self.ids.union(*self.rolls.values()).isdisjoint(ids):
            return self
        return self.with_added(thing for thing in self.added if thing.id not in ids).replace(
            moves={name: fields for name, fields in self.moves.items() if name not in ids},
            remove=tuple(name for name in self.remove if name not in ids),
            rolls=self._rolls_renamed(lambda name: None if name in ids else name),
        )

    def renaming(self, old: str, new: str) -> Self:
        """After a thing or a group has been given another id."""

        def named(name: Any) -> Any:
            return new if name == old else name

        added = (
            thing.replace(id=named(thing.id), group=named(thing.group))
            if isinstance(thing, Unit)
            else thing.replace(id=named(thing.id))
            for thing in self.added
        )
        renamed = self.with_added(added).replace(
            moves={
                named(name): fields | {"group": new} if fields.get("group") == old else fields
                for name, fields in self.moves.items()
            },
            remove=tuple(map(named, self.remove)),
            rolls=self._rolls_renamed(named),
        )
        return self if renamed == self else renamed


def require_playable(things: Iterable[Piece | Unit], turns: Sequence[Turn]) -> None:
    """Refuses turns that add an id twice or spoil a piece. A name that is missing is only a finding."""
    known = {thing.id: thing for thing in things}
    removed: set[str] = set()
    for index, turn in enumerate(turns):
        removed.update(turn.remove)
        added: set[str] = set()
        for thing in turn.added:
            if old := known.get(thing.id):
                has_gone = thing.id in removed or (isinstance(old, Piece) and old.lasts is not None)
                if thing.id in added or not has_gone or type(old) is not type(thing):
                    raise MapError(f"turns[{index}].add: duplicate id {quoted(thing.id)}")
            known[thing.id] = thing
            added.add(thing.id)
        removed -= added
        for name, fields in turn.moves.items():
            with located(f"turns[{index}].moves: {quoted(name)}"):
                if isinstance(moved := known.get(name), Piece):
                    known[name] = changed_piece(moved, fields)
                elif moved and isinstance(fields.get("points"), tuple):
                    raise MapError("points: a unit has a cost in points, not an outline")


def changed_piece(piece: Piece, fields: Fields) -> Piece:
    return piece.checked(**{name: value for name, value in fields.items() if name in Piece.model_fields})
