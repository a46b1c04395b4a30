"""Rule sets: a choice of parts and their parameters, as published or with house rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from deadground.bundled import read_table
from deadground.errors import MapError, located
from deadground.limits import MAX_CELLS
from deadground.model.board import Board
from deadground.model.grid import Grid
from deadground.model.terrain.own_types import TypeDefinition
from deadground.rules.facts.measure import range_scale
from deadground.rules.parameters import (
    RuleParameter,
    RuleParameters,
    Setting,
    catalogue,
    nested,
    read_overrides,
)
from deadground.rules.part import Part
from deadground.rules.parts import PARTS
from deadground.rules.spotting.table import over_table
from deadground.text.lengths import Scale
from deadground.text.words import choose


@dataclass(frozen=True)
class HouseRules:
    """A rule set's id, overrides of it by dotted key, and any terrain types that go with them."""

    extends: str
    overrides: Mapping[str, Setting]
    name: str = ""
    terrain_types: Mapping[str, TypeDefinition] = field(default_factory=dict)


# A rule set's id, house rules, or None for the map's own.
Rules = str | HouseRules | None


@dataclass(frozen=True, eq=False)
class RuleSet:
    id: str
    title: str
    about: str
    parameters: RuleParameters
    # The slots whose part the published rules do not name.
    house_slots: tuple[str, ...]

    def part_name(self, slot: str) -> str:
        return self.parameters.word(f"{slot}.use")

    @property
    def parts(self) -> dict[str, type[Part]]:
        """The slots that are filled."""
        return {slot: part for slot, named in PARTS.items() if (part := named[self.part_name(slot)])}

    @property
    def reads(self) -> frozenset[str]:
        """The fields of units and conditions that matter under these rules."""
        return frozenset(name for part in self.parts.values() for name in part.reads_under(self.parameters))


@cache
def _published() -> dict[str, Any]:
    return read_table("rules", "sets.toml")


def rule_set_ids() -> tuple[str, ...]:
    return tuple(_published())


@cache
def house_rule_keys() -> dict[str, RuleParameter]:
    """All that house rules can set: the part in each slot, and every parameter."""
    slots = (
        RuleParameter(
            f"{slot}.use", f"{slot}.use", "The part in use", next(iter(named)), choices=tuple(named)
        )
        for slot, named in PARTS.items()
    )
    return {parameter.key: parameter for parameter in slots} | catalogue()


def checked_overrides(house_rules: Mapping[str, Any]) -> dict[str, Setting]:
    return read_overrides(house_rules, house_rule_keys())


def layered(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Setting]:
    """Two lots of house rules as one, in which `over` wins."""
    return over_table(checked_overrides(under), checked_overrides(over))


def settings_of(name: str, overrides: Mapping[str, Setting]) -> dict[str, Setting]:
    """A rule set's own parameters, with checked house rules on top."""
    return over_table(checked_overrides(_published()[name].get("parameters", {})), overrides)


def checked_id(name: object) -> str:
    return choose(name, rule_set_ids(), "rule set")


def rule_set(name: str, house_rules: Mapping[str, Any] | None = None, metres_per_inch: float = 50) -> RuleSet:
    """Equal requests get the same object, so that what is worked out from its parameters can be kept."""
    name = checked_id(name)
    with located("house_rules"):
        return _rule_set(name, tuple(sorted(checked_overrides(house_rules or {}).items())), metres_per_inch)


@lru_cache(maxsize=64)
def _rule_set(name: str, overrides: tuple[tuple[str, Setting], ...], metres_per_inch: float) -> RuleSet:
    entry = _published()[name]
    parts = {f"{slot}.use": entry["parts"].get(slot, next(iter(named))) for slot, named in PARTS.items()}
    values = parts | settings_of(name, dict(overrides))
    if values["foliage.use"] == "hindrance":
        values["measure.use"] = "cells"
    parameters = RuleParameters(values, metres_per_inch)
    return RuleSet(name, entry["title"], entry["about"], parameters, tuple(entry.get("house", ())))


def require_fitting_rules(board: Board) -> None:
    """Refuses house rules that do not fit the map's rule set, scale, grid or terrain types."""
    table = rules_on(board).parameters.spotting
    with located("house_rules"):
        table.require_kinds(board.types)


def rules_on(board: Board, name: str | None = None, house_rules: Mapping[str, Any] | None = None) -> RuleSet:
    """The rules as they apply to that map. They default to its own."""
    name = checked_id(board.rules if name is None else name)
    house_rules = board.house_rules if house_rules is None else house_rules
    has_room = board.cells.count <= MAX_CELLS
    if has_room and board.grid_style != "none" and (on_a_grid := _published()[name].get("on_a_grid")):
        with located("house_rules"):
            house_rules = layered(on_a_grid, house_rules)
    rules = rule_set(name, house_rules, board.metres_per_inch)
    if not has_room and rules.part_name("measure") == "cells":
        too_many = f"{board.cells.count:,} {board.cells.plural} are too many to play on"
        raise MapError(f"grid: {too_many} (the limit is {MAX_CELLS:,}); make the grid larger")
    return rules


def played_grid(board: Board) -> Grid | None:
    """The map's grid, if its rules make that the board."""
    return board.cells if rules_on(board).part_name("measure") == "cells" else None


def played_scale(board: Board) -> Scale:
    """How ranges and moves are given under the map's rules."""
    return range_scale(board, rules_on(board).parameters)


def adopting(board: Board, rules: Rules) -> Board:
    """The map with these as its own rules."""
    if isinstance(rules, HouseRules):
        changes = {"rules": rules.extends, "house_rules": nested(rules.overrides), "rules_name": rules.name}
        return board.with_types(rules.terrain_types).replace(**changes)
    return board.replace(rules=rules) if rules else board
