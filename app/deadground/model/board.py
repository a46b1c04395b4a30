"""The whole map."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from deadground.errors import MapError
from deadground.limits import MAX_GROUP, MAX_LIGHTS, MAX_PIECES, MAX_TURNS, MAX_UNITS
from deadground.model.diagrams.annotations import MAX_ANNOTATIONS, Annotation
from deadground.model.diagrams.figures import MAX_FIGURES, Figure
from deadground.model.forces.groups import Group, Groups
from deadground.model.forces.sides import Role, Side
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds
from deadground.model.grid import Grid, Hexes, Squares
from deadground.model.ids import IdMaker, side_owned
from deadground.model.records import Extent, Number, Record, Text, spelled
from deadground.model.scenario.briefing import Briefing
from deadground.model.scenario.checks import MAX_REQUIREMENTS, AnyRequirement, Checks
from deadground.model.scenario.markers import ContactMarkers, Viewer
from deadground.model.scenario.pending_orders import PendingBySide
from deadground.model.scenario.turn import Turn, require_playable
from deadground.model.setting.backdrop import Backdrop
from deadground.model.setting.conditions import DAY_MINUTES, Conditions
from deadground.model.setting.place import Place
from deadground.model.terrain.kits import Kit
from deadground.model.terrain.own_types import OwnTypes, TypeDefinition, types_of
from deadground.model.terrain.pieces import Piece, with_own_type
from deadground.model.terrain.spot_heights import SpotHeights
from deadground.model.terrain.surveyed import Surveys
from deadground.model.terrain.types import TERRAIN_TYPES, TerrainType
from deadground.model.thing_list import ThingList, read_as_list
from deadground.text.lengths import LengthUnit, Scale
from deadground.text.words import quoted, spoken, suggestion

GridStyle = Literal["none", "square", "hex"]
GroundKind = Literal["summer", "autumn", "snow", "desert", "jungle", "city"]
UnitStyle = Literal["models", "symbols"]
Thing = Piece | Unit
_NUMBERED = re.compile(r"#([0-9]{1,3})$")
_LISTS = ("terrain", "units")
# Inches a turn, for a unit with no `move`.
_USUAL_ON_FOOT = 6
_USUAL_DRIVING = 12


class Board(Record):
    """A map: the table, its terrain and units, the conditions and the rules. Lengths are ground metres."""

    name: Text = ""
    size: tuple[Extent, Extent]
    metres_per_inch: Extent = 50
    length_unit: Annotated[LengthUnit, spelled(LengthUnit)] = "metres"
    grid: Extent = 100
    grid_style: Annotated[GridStyle, spelled(GridStyle)] = "none"
    unit_style: Annotated[UnitStyle, spelled(UnitStyle)] = "models"
    ground: Annotated[GroundKind, spelled(GroundKind)] = "summer"
    rules: Text = "combined"
    house_rules: dict[str, Any] = Field(default={})
    rules_name: Text = ""
    terrain_types: OwnTypes = Field(default={})
    conditions: Conditions = Conditions.model_construct()
    sides: tuple[Side, ...] = ()
    groups: Groups = ()
    place: Place | None = None
    attribution: tuple[Text, ...] = ()
    briefing: Briefing = Briefing.model_construct()
    kit: Kit | None = None
    checks: Checks = Checks.model_construct()
    must: Annotated[tuple[AnyRequirement, ...], Field(max_length=MAX_REQUIREMENTS, fail_fast=True)] = ()
    terrain: Annotated[ThingList[Piece], read_as_list(Piece, MAX_PIECES)] = ThingList()
    spot_heights: SpotHeights = ()
    surveys: Surveys = ()
    units: Annotated[ThingList[Unit], read_as_list(Unit, MAX_UNITS)] = ThingList()
    annotations: Annotated[tuple[Annotation, ...], Field(max_length=MAX_ANNOTATIONS, fail_fast=True)] = ()
    figures: Annotated[tuple[Figure, ...], Field(max_length=MAX_FIGURES, fail_fast=True)] = ()
    # A copy of each theme file that a figure names, by that name.
    themes: Annotated[dict[Text, dict[str, Any]], Field(max_length=MAX_FIGURES)] = Field(default={})
    backdrop: Backdrop | None = None
    viewer: Viewer | None = None
    contact_markers: ContactMarkers = ()
    turn_minutes: Annotated[Number, Field(ge=0, le=DAY_MINUTES)] = 10
    turns: Annotated[tuple[Turn, ...], Field(max_length=MAX_TURNS, fail_fast=True)] = ()
    pending_orders: PendingBySide = Field(default={})

    _ids_in_game: frozenset[str] = PrivateAttr(frozenset())

    @field_validator("terrain", mode="before")
    @classmethod
    def _with_own_types(cls, terrain: Any, info: ValidationInfo) -> Any:
        if not isinstance(terrain, list | tuple):
            return terrain
        own = types_of(info.data.get("terrain_types", {}))
        return [with_own_type(entry, own) for entry in terrain]

    @field_validator("turns", mode="before")
    @classmethod
    def _adding_own_types(cls, turns: Any, info: ValidationInfo) -> Any:
        def typed(turn: Any) -> Any:
            if isinstance(turn, Turn) and any(piece.own_type for piece in turn.add.terrain):
                turn = turn.fields()
            if isinstance(turn, dict) and isinstance(add := turn.get("add"), dict) and "terrain" in add:
                return turn | {"add": add | {"terrain": cls._with_own_types(add["terrain"], info)}}
            return turn

        return list(map(typed, turns)) if isinstance(turns, list | tuple) else turns

    @model_validator(mode="after")
    def _turns_can_be_played(self) -> Self:
        if self.turns:
            require_playable((*self.terrain, *self.units), self.turns)
        return self

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        seen: dict[str, str] = {}
        for field in (*_LISTS, "groups"):
            for index, thing in enumerate(getattr(self, field)):
                place = f"{field}[{index}]"
                if seen.setdefault(thing.id, place) != place:
                    raise MapError(f"{place}.id: duplicate id {quoted(thing.id)}, also on {seen[thing.id]}")
        for name, members in self.members.items():
            place = f"units[{self.units.places[members[0].id]}].group"
            if not seen.get(name, "groups").startswith("groups"):
                raise MapError(f"{place}: {quoted(name)} is already the id of {seen[name]}")
            if len(members) > MAX_GROUP:
                raise MapError(f"{place}: {quoted(name)} has too many models (the limit is {MAX_GROUP})")
        return self

    @model_validator(mode="after")
    def _lights_are_few(self) -> Self:
        self.require_few_lights()
        return self

    def require_few_lights(self) -> None:
        if (count := len(self.terrain.flares) + len(self.units.shining)) > MAX_LIGHTS:
            raise MapError(f"{count:,} flares and searchlights shine at once (the limit is {MAX_LIGHTS})")

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is one moment: it has no turns, and no units yet to arrive."""
        return not self.turns and not any(unit.arrives for unit in self.units)

    @property
    def ids_in_game(self) -> frozenset[str]:
        """On the map of one turn, the ids that come and go in its game. Nothing new may take one."""
        return self._ids_in_game

    def knowing_ids(self, ids: frozenset[str]) -> Self:
        board = self.replace()
        board._ids_in_game = ids
        return board

    @property
    def bounds(self) -> Bounds:
        return 0, 0, *self.size

    @property
    def cells(self) -> Grid:
        """Its grid, which is of squares if none shows."""
        return (Hexes if self.grid_style == "hex" else Squares)(self.grid, self.size)

    @cached_property
    def scale(self) -> Scale:
        return Scale(self.metres_per_inch, self.length_unit)

    @cached_property
    def types(self) -> Mapping[str, TerrainType]:
        """The terrain types that its pieces can have, by kind."""
        return {**TERRAIN_TYPES, **types_of(self.terrain_types)}

    def with_types(self, types: Mapping[str, TypeDefinition]) -> Self:
        """The map with these terrain types added, or in place of its own of the same ids."""
        merged = self.terrain_types | dict(types)
        return self if merged == self.terrain_types else self.checked(terrain_types=merged)

    def replace(self, **changes: Any) -> Self:
        for field in _LISTS:
            if field in changes and not isinstance(changes[field], ThingList):
                changes[field] = ThingList(changes[field])
        return super().replace(**changes)

    @cached_property
    def things(self) -> dict[str, Thing]:
        """Terrain and units by id, in file order."""
        things: tuple[Thing, ...] = (*self.terrain, *self.units)
        return {thing.id: thing for thing in things}

    def find(self, thing_id: str) -> Thing | None:
        return self.units.find(thing_id) or self.terrain.find(thing_id)

    def unit(self, unit_id: str) -> Unit:
        if not isinstance(unit_id, str) or (unit := self.units.find(unit_id)) is None:
            raise self._no_unit(unit_id, self.units.places)
        return unit

    def _no_unit(self, name: object, known: Collection[str]) -> MapError:
        if isinstance(name, str) and name in self.ids_in_game and not self.find(name):
            return MapError(f"no unit {quoted(name)} is on the table on this turn")
        return MapError(f"no unit {quoted(name)}{suggestion(str(name), known)}")

    @cached_property
    def members(self) -> dict[str, list[Unit]]:
        """The units of each group that has any, by the group's id."""
        members: dict[str, list[Unit]] = {}
        for unit in self.units:
            if unit.group is not None:
                members.setdefault(unit.group, []).append(unit)
        return members

    def group(self, group_id: str) -> Group:
        return self._groups_by_id.get(group_id) or Group.model_construct(id=group_id)

    @cached_property
    def _groups_by_id(self) -> dict[str, Group]:
        return {group.id: group for group in self.groups}

    @cached_property
    def numbers(self) -> dict[str, int]:
        """By id, each grouped unit's number: that in a name such as "Rifles #3", or else its place."""
        numbers: dict[str, int] = {}
        for members in self.members.values():
            named = [int(found[1]) for unit in members if (found := _NUMBERED.search(unit.name))]
            is_told_apart = len(set(named)) == len(members)
            own = named if is_told_apart else range(1, len(members) + 1)
            numbers.update(zip((unit.id for unit in members), own, strict=True))
        return numbers

    def whole_groups(self, ids: Iterable[str]) -> list[str]:
        """The groups that have all their members among these ids."""
        counts = Counter(unit.group for unit in map(self.units.find, set(ids)) if unit and unit.group)
        return [group for group, members in self.members.items() if counts[group] == len(members)]

    def whole_of(self, thing: Thing) -> list[Thing]:
        """All of a model's group, or all the pieces that share a piece's link, or else the thing alone."""
        if isinstance(thing, Unit):
            return list(self.members.get(thing.group or "", [thing]))
        return [piece for piece in self.terrain if piece.link == thing.link] if thing.link else [thing]

    def label_in_play(self, unit: Unit) -> str:
        """Its group's label, or its own if it has no group."""
        return self.group(unit.group).label if unit.group else unit.label

    def label_of_units(self, units: Collection[Unit]) -> str:
        """The name of one unit or of one whole group, or else how many there are."""
        whole = self.whole_groups(unit.id for unit in units)
        if len(units) > 1 and len(whole) == 1 and len(self.members[whole[0]]) == len(units):
            return self.group(whole[0]).label
        return next(iter(units)).label if len(units) == 1 else f"{len(units)} units"

    def without_empty_groups(self) -> Self:
        """On the map of one turn, a group may be empty and still have models on another."""
        kept = tuple(group for group in self.groups if group.id in self.members or self.ids_in_game)
        return self if len(kept) == len(self.groups) else self.replace(groups=kept)

    @property
    def taken_ids(self) -> set[str]:
        added = (thing.id for turn in self.turns for thing in turn.added)
        return {*self.things, *self.members, *(group.id for group in self.groups), *added}

    def units_named(self, name: str) -> list[Unit]:
        """The unit of that id, or the members of that group."""
        if unit := self.units.find(name):
            return [unit]
        if name not in self.members:
            raise self._no_unit(name, [*self.units.places, *self.members])
        return self.members[name]

    def move_of(self, unit: Unit) -> float:
        """How far it goes in a turn."""
        usual = _USUAL_ON_FOOT if unit.is_foot else _USUAL_DRIVING
        return usual * self.metres_per_inch if unit.move is None else unit.move

    def units_of(self, side: str) -> list[Unit]:
        return [unit for unit in self.units if unit.side == side]

    def enemies_of(self, side: str) -> tuple[Unit, ...]:
        return tuple([unit for unit in self.units if unit.side != side])

    @cached_property
    def side_ids(self) -> tuple[str, ...]:
        """Every side that is declared or that a unit or zone belongs to, in order of first mention."""
        named = (*(side.id for side in self.sides), *self.units.sides, *filter(None, self.terrain.sides))
        return tuple(dict.fromkeys(named))

    def side(self, side_id: str) -> Side:
        """The side as declared, with a name made from its id if it has none."""
        side = next((side for side in self.sides if side.id == side_id), Side(id=side_id))
        return side if side.name else side.replace(name=spoken(side_id) or "No side")

    def sides_as(self, role: Role) -> list[str]:
        """Those with that role. Where only the other role is given, every side that has none takes this."""
        given = [side.id for side in self.sides if side.role == role]
        if given or not self.has_roles:
            return given
        return [side for side in self.side_ids if not self.side(side).role]

    @property
    def has_roles(self) -> bool:
        return any(side.role for side in self.sides)

    @property
    def first_side(self) -> str | None:
        """The one that moves first in each turn: the attacker, unless another is marked."""
        marked = [side.id for side in self.sides if side.goes_first]
        return next(iter(marked or self.sides_as("attacker")), None)

    @property
    def allowed_difference(self) -> float:
        """How many points the sides' shares may differ by. An attack is not expected to be even."""
        return math.inf if self.has_roles else self.checks.unbalanced

    def with_sides_of(self, whole: "Board") -> Self:
        """Part of a map, with each side in its place in the whole, which decides its colour and shape."""
        if self.side_ids == whole.side_ids:
            return self
        return self.replace(sides=tuple(map(whole.side, whole.side_ids)))

    def zone_title(self, zone: Piece) -> str:
        return f"{self.side(zone.side).name} deployment" if zone.side else "Objective"

    def label_of(self, thing: Thing) -> str:
        """Its label, except that a zone with no name is called what the map shows on it."""
        if not isinstance(thing, Piece) or not thing.is_zone or thing.name:
            return thing.label
        # An objective's id, if someone chose it, says more than its title.
        if not thing.side and not re.fullmatch(r"zone(-\d+)?", thing.id):
            return thing.label
        title = self.zone_title(thing)
        return f"{title} ({thing.id})" if self._nameless_zones[thing.side] > 1 else title

    @cached_property
    def _nameless_zones(self) -> Counter[str | None]:
        return Counter(piece.side for piece in self.terrain if piece.is_zone and not piece.name)

    def replacing(self, things: Iterable[Thing] | Thing) -> Self:
        """The map with these in place of the things that have their ids."""
        things = _listed(things)
        for thing in things:
            if not (self.units if isinstance(thing, Unit) else self.terrain).find(thing.id):
                warnings.warn(
                    f"nothing was replaced by {quoted(thing.id)}: the map has no such id", stacklevel=2
                )
        return self.replace(
            terrain=self.terrain.replacing([thing for thing in things if isinstance(thing, Piece)]),
            units=self.units.replacing([thing for thing in things if isinstance(thing, Unit)]),
        )

    def renaming(self, old: str, new: str) -> Self:
        """The map with the id of one thing or group changed, wherever it is named."""
        field = "units" if old in self.units.places else "terrain"
        things = getattr(self, field)
        changes: dict[str, Any] = {
            field: tuple(thing.replace(id=new) if thing.id == old else thing for thing in things)
        }
        if old in self.members:
            changes["units"] = tuple(
                one.replace(group=new) if one.group == old else one for one in self.units
            )
            changes["groups"] = tuple(one.replace(id=new) if one.id == old else one for one in self.groups)
        for naming in ("must", "annotations", "figures", "turns"):
            changes[naming] = tuple(record.renaming(old, new) for record in getattr(self, naming))
        return self.replace(**changes, checks=self.checks.renaming(old, new))

    def without(self, ids: Collection[str]) -> Self:
        gone = {ids} if isinstance(ids, str) else set(ids)
        changes: dict[str, Any] = {}
        for field in _LISTS:
            kept = tuple(thing for thing in getattr(self, field) if thing.id not in gone)
            if len(kept) < len(getattr(self, field)):
                changes[field] = kept
        if self.turns:
            changes["turns"] = tuple(turn.without(gone) for turn in self.turns)
        return self.replace(**changes)

    @property
    def named_ids(self) -> set[str]:
        """The ids that requirements, annotations and figures refer to, even if nothing now has them."""
        notes = (*self.annotations, *(note for figure in self.figures for note in figure.annotations))
        named = [end for requirement in self.must for end in requirement.ids]
        anchors: list[object] = [at for note in notes for at in note.points]
        for figure in self.figures:
            anchors += [*figure.units, *figure.omit, *figure.moves, figure.quarry, *(figure.profile or ())]
        return {*named, *(at for at in anchors if isinstance(at, str))}

    @property
    def reserved_ids(self) -> set[str]:
        """The ids that nothing new may take: those in use on any turn, and those still referred to."""
        return self.taken_ids | self.ids_in_game | self.named_ids

    def adding(self, things: Iterable[Thing], *, are_new: bool = True) -> tuple[Self, list[str]]:
        """The map with these added, and the ids that they got: a number is added to one already taken.

        A new thing never takes the id of a deleted one that is still referred to, but one put back may.
        """
        taken = self.reserved_ids if are_new else self.taken_ids | self.ids_in_game
        names = IdMaker(taken)

        def wanted(thing: Thing) -> str:
            if thing.id not in taken or not isinstance(thing, Unit):
                return thing.id
            original = self.units.find(thing.id)
            stem = thing.id.removeprefix(side_owned("", original.side)) if original else thing.id
            return side_owned(stem, thing.side)

        def owned(thing: Thing) -> Thing:
            """On a side's map, smoke and light are that side's, and are numbered apart from hidden ones."""
            if not (self.viewer and isinstance(thing, Piece) and thing.type.is_passing):
                return thing
            return thing.replace(id=side_owned(thing.id, self.viewer.side), side=self.viewer.side)

        added = [thing.replace(id=names.claim(wanted(thing))) for thing in map(owned, _listed(things))]
        pieces = tuple(thing for thing in added if isinstance(thing, Piece))
        units = tuple(thing for thing in added if isinstance(thing, Unit))
        board = self.replace(terrain=self.terrain.adding(pieces), units=self.units.adding(units))
        return board, [thing.id for thing in added]


def _listed(things: Iterable[Thing] | Thing) -> list[Thing]:
    listed = [things] if isinstance(things, Record) or not isinstance(things, Iterable) else list(things)
    if wrong := [thing for thing in listed if not isinstance(thing, Piece | Unit)]:
        raise MapError(f"expected units or pieces of terrain, not {quoted(wrong[0])}")
    return listed
