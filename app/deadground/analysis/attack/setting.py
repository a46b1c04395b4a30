"""Who attacks what, from where, and against whom."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.forces import formations_of
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.model.forces.sides import Role
from deadground.model.forces.stand_ins import usual_unit
from deadground.model.forces.units import Unit, UnitType
from deadground.model.scenario.checks import Troops
from deadground.model.terrain.pieces import Piece
from deadground.rules.context import RulesContext

_USUAL_TYPES: dict[Troops, UnitType] = {"foot": "infantry", "vehicles": "afv"}
# What decides where a unit can go, and how it shows.
_BUILD = {"type", "base", "radius", "height", "elevation", "move", "tags", "traits"}
# In table inches: a unit's place, as an area to start from.
_SPOT = 0.02


class Mover(NamedTuple):
    """A side's usual `unit` of one kind, which sets out from anywhere in `origin` after turn `delay`.

    A side that has units, but none of this kind, does not field it.
    """

    troops: Troops
    unit: Unit
    origin: BaseGeometry
    delay: int
    is_fielded: bool


class Force(NamedTuple):
    """From turn `delay` it is anywhere on its `ground`: in its zones, or else where its units are."""

    side: str
    ground: BaseGeometry
    delay: int
    movers: tuple[Mover, ...]


@dataclass(frozen=True)
class Setting:
    """All that the answers depend on. `garrison` has the defender's units, if it has no zone to choose in."""

    context: RulesContext = field(compare=False)
    key: object
    attacker: Force
    defender: Force
    garrison: tuple[Unit, ...]
    objectives: tuple[Piece, ...]
    length: int | None

    def is_in_time(self, turn: int) -> bool:
        return self.length is None or turn <= self.length

    def ground_of(self, objective: Piece) -> BaseGeometry:
        return objective.shape & shapely.box(*self.context.board.bounds)


def setting_of(survey: Survey) -> Setting:
    """With no objective, the defender's zones are attacked. A `MapError` says what the map lacks."""
    board = survey.board
    if not (board.sides_as("attacker") and board.sides_as("defender")):
        raise MapError("the map needs an attacker and a defender")
    attacker = _force(survey, "attacker")
    defender = _force(survey, "defender")
    zones = _zones(survey, "defender")
    if not (objectives := survey.objectives or zones):
        raise MapError("the map needs an objective, which is a zone with no side")
    garrison = () if zones else tuple(unit for unit in board.units if unit.side in board.sides_as("defender"))
    key = survey.context.key, survey.stand_in, board.size
    return Setting(survey.context, key, attacker, defender, garrison, tuple(objectives), board.briefing.turns)


def _zones(survey: Survey, role: Role) -> list[Piece]:
    return [zone for side in survey.board.sides_as(role) for zone in survey.zones_of(side)]


def _force(survey: Survey, role: Role) -> Force:
    board = survey.board
    sides = board.sides_as(role)
    zones = survey.ground_of(_zones(survey, role))
    units = [unit.replace(arrives=0) for unit in board.units if unit.side in sides]
    units += [
        unit.replace(arrives=formation.arrives)
        for side in sides
        for formation in formations_of(survey.game, side)
        if formation.arrives > survey.turn
        for unit in formation.units
    ]
    if not (ground := zones or _places(survey, _earliest(units))):
        raise MapError(f"the {role} needs a deployment zone or some units")

    def mover(troops: Troops) -> Mover:
        alike = _earliest([one for one in units if one.is_foot == (troops == "foot") and board.move_of(one)])
        usual = _commonest(alike) if alike else usual_unit([], _USUAL_TYPES[troops])
        if not alike:
            usual = usual.replace(radius=survey.stand_in.radius)
        arrives = alike[0].arrives if alike else 0
        origin = _places(survey, alike) if alike and (arrives or not zones) else ground
        return Mover(troops, usual.replace(side=sides[0]), origin, arrives, bool(alike or not units))

    return Force(
        sides[0], ground, 0 if zones else _earliest(units)[0].arrives, tuple(map(mover, _USUAL_TYPES))
    )


def _earliest(units: Sequence[Unit]) -> list[Unit]:
    first = min((unit.arrives for unit in units), default=0)
    return [unit for unit in units if unit.arrives == first]


def _commonest(units: Sequence[Unit]) -> Unit:
    """A plain unit, built like most of these."""
    counts = Counter((unit.type, unit.move, unit.radius) for unit in units)
    model = max(units, key=lambda unit: counts[unit.type, unit.move, unit.radius])
    return Unit(id="the mover", at=(0, 0)).replace(**{name: getattr(model, name) for name in _BUILD})


def _places(survey: Survey, units: Sequence[Unit]) -> BaseGeometry:
    places = shapely.MultiPoint([unit.at for unit in units])
    return places.buffer(_SPOT * survey.board.metres_per_inch, quad_segs=1) & survey.table
