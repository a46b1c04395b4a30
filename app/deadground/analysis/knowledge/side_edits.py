"""Carries an edit of a side's map back into the whole map, so that no tool need know who is viewing."""

from typing import Any

from deadground.analysis.knowledge.intelligence import Intelligence
from deadground.analysis.knowledge.side_map import known_ids, own_figures
from deadground.errors import MapError
from deadground.model.board import Board, Thing
from deadground.model.changes import MapChange
from deadground.model.diagrams.figures import Figure
from deadground.model.forces.units import Unit
from deadground.model.ids import IdMaker
from deadground.model.records import Record, differences
from deadground.model.terrain.pieces import Piece
from deadground.model.thing_list import Member, ThingList
from deadground.model.turns.recording import renamed_in
from deadground.text.words import quoted

# The rest would change, or could only be set by knowing, what the side is not shown.
_EDITABLE = frozenset(
    (
        "name",
        "length_unit",
        "grid",
        "grid_style",
        "unit_style",
        "rules",
        "house_rules",
        "rules_name",
        "conditions",
        "terrain_types",
        "spot_heights",
        "surveys",
        "backdrop",
        "place",
        "attribution",
        "kit",
    )
)
_MERGED = frozenset(("terrain", "units", "groups", "figures", "briefing"))


def with_side_edit(whole: Board, before: Board, after: Board, intelligence: Intelligence) -> Board:
    """`whole`, changed as its side's map was changed from `before` to `after`."""
    assert before.viewer
    side = before.viewer.side
    changes = differences(before, after)
    foreign = intelligence.foreign_ids
    if changes.keys() - _EDITABLE - _MERGED or any(after.find(name) != before.find(name) for name in foreign):
        raise MapError("only the referee can change that")
    change = MapChange(before, after)
    others = set(before.side_ids) - {side}
    touched: list[Thing] = [*change.units.added, *change.terrain.added, *change.terrain.removed]
    given_away = (unit for unit in change.units.added if unit.side != side and before.find(unit.id))
    if any(thing.side in others for thing in touched) or any(given_away):
        raise MapError("only the referee can change what is another side's")
    for old, new in renamed_in(change):
        if new in whole.taken_ids:
            raise MapError(f"the id {quoted(new)} cannot be used")
        whole = whole.renaming(old, new)
        before = before.renaming(old, new)
    ids = IdMaker(whole.taken_ids | whole.ids_in_game)

    def merged(
        things: ThingList[Member], old: ThingList[Member], new: ThingList[Member]
    ) -> ThingList[Member]:
        """In the order of `new`. What the side does not know of keeps its place."""
        if new is old:
            return things
        listed = []
        for thing in new:
            if thing.id in foreign:
                continue
            if (was := old.find(thing.id)) and (true := things.find(thing.id)):
                listed.append(_edited(true, was, thing))
            else:
                is_owned = isinstance(thing, Unit) or (isinstance(thing, Piece) and thing.type.is_passing)
                listed.append(thing.replace(id=ids.claim(thing.id), side=side if is_owned else thing.side))
        for place, thing in enumerate(things):
            if thing.id not in old.places or thing.id in foreign:
                listed.insert(place, thing)
        return ThingList(listed)

    old_groups = {group.id for group in before.groups}
    groups = [_edited(whole.group(one.id), before.group(one.id), one) for one in after.groups]
    orders = {
        name: text for name, text in whole.briefing.sides.items() if name != side
    } | after.briefing.sides
    return whole.replace(
        **{
            name: _edited(getattr(whole, name), getattr(before, name), changes[name])
            for name in changes.keys() & _EDITABLE
        },
        terrain=merged(whole.terrain, before.terrain, after.terrain),
        units=merged(whole.units, before.units, after.units),
        groups=(*(one for one in whole.groups if one.id not in old_groups), *groups)
        if "groups" in changes
        else whole.groups,
        figures=_figures(whole, before, after, intelligence) if "figures" in changes else whole.figures,
        briefing=_edited(whole.briefing, before.briefing, after.briefing).replace(sides=orders),
    ).without_empty_groups()


def _edited(true: Any, before: Any, after: Any) -> Any:
    """A record keeps the fields that the side was not shown."""
    if after is before:
        return true
    if isinstance(true, Record) and isinstance(before, Record) and isinstance(after, Record):
        return true.replace(**differences(before, after))
    return after


def _figures(whole: Board, before: Board, after: Board, intelligence: Intelligence) -> tuple[Figure, ...]:
    """One edit adds a figure at the end, changes some in place, or deletes some."""
    assert before.viewer
    true_ids = {known: true for true, known in known_ids(after, intelligence).items()}
    own = own_figures(whole, before.viewer.side, before.viewer.turn)
    kept = {figure.name: figure for figure in after.figures}
    in_place = after.figures if len(after.figures) >= len(own) else [kept.get(one.name) for one in own]
    edited = {
        id(true): new and _edited(true, old.naming_only(true_ids), new.naming_only(true_ids))
        for true, old, new in zip(own, before.figures, in_place, strict=False)
    }
    added = (
        figure.naming_only(true_ids).replace(as_side=before.viewer.side, turn=before.viewer.turn or None)
        for figure in after.figures[len(own) :]
    )
    figures = (*filter(None, (edited.get(id(figure), figure) for figure in whole.figures)), *added)
    new_names = kept.keys() - {one.name for one in own}
    if new_names and len({figure.name for figure in figures}) < len(figures):
        raise MapError("a figure cannot have that name; choose another")
    names = {true.name: new.name if new else None for true, new in zip(own, in_place, strict=False)}
    return tuple(figure.with_panels_renamed(names) for figure in figures)
