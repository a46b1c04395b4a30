"""What a designer asks of a scenario: requirements, thresholds, the stand-in and dismissed warnings."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from deadground.errors import MapError
from deadground.model.forces.units import Percentage, Unit
from deadground.model.records import Extent, Flag, Id, Number, Record, Text, TurnNumber, spelled
from deadground.model.setting.conditions import Conditions
from deadground.text.words import choose

MAX_REQUIREMENTS = 1000
USUAL_EXPOSED = 50

Troops = Literal["foot", "vehicles"]
AttackDemand = Literal["reached", "covered", "watched", "defender-first", "no-commanding-post", "posts-cover"]
# The demands that take a percentage, each with its usual one.
USUAL_PERCENT: dict[AttackDemand, float] = {"covered": 25, "no-commanding-post": 80, "posts-cover": 50}
OF_POSTS: tuple[AttackDemand, ...] = ("no-commanding-post", "posts-cover")


def some_conditions(given: dict[str, Any]) -> dict[str, Any]:
    """Just these conditions, checked and spelled properly. A default counts: it overrides the map's."""
    named = {choose(name, Conditions.model_fields, "condition"): value for name, value in given.items()}
    conditions = Conditions.read(named)
    return {name: getattr(conditions, name) for name in named}


def _as_unit(fields: dict[str, Any]) -> Unit:
    return Unit.read({**fields, "id": "the stand-in", "at": (0, 0)}, as_typed=fields)


def _unit_fields(given: object) -> object:
    fields = {"type": given} if isinstance(given, str) else given
    if not isinstance(fields, dict):
        return fields
    return {name: value for name, value in _as_unit(fields).fields().items() if name not in ("id", "at")}


class Requirement(Record):
    """Either end is a unit, a group or a zone. True means some model or point of it, and false none."""

    observer: Id
    target: Id
    seen: Flag | None = None
    heard: Flag | None = None
    turn: TurnNumber | None = None
    conditions: Annotated[dict[str, Any], AfterValidator(some_conditions)] = Field(default={})

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if self.seen is None and self.heard is None:
            raise MapError('needs "seen" or "heard", as true or false')
        return self

    @property
    def ids(self) -> tuple[str, ...]:
        return self.observer, self.target

    def renaming(self, old: str, new: str) -> Self:
        return self.replace(**{end: new for end in ("observer", "target") if getattr(self, end) == old})


class AttackRequirement(Record):
    """What is asked of the attack on the objective `target`, or of the defender's posts.

    With no `by`, any troops that the attacker has will do. `turns` defaults to the game's length.
    """

    attack: Annotated[AttackDemand, spelled(AttackDemand)]
    target: Text = ""
    by: Annotated[Troops, spelled(Troops)] | None = None
    turns: Annotated[TurnNumber, Field(ge=1)] | None = None
    percent: Percentage | None = None
    turn: TurnNumber | None = None
    conditions: Annotated[dict[str, Any], AfterValidator(some_conditions)] = Field(default={})

    @model_validator(mode="after")
    def _names_its_objective(self) -> Self:
        if not self.target.strip() and self.attack not in OF_POSTS:
            raise MapError('needs a "target", which is the id of an objective')
        return self

    @property
    def ids(self) -> tuple[str, ...]:
        return () if self.attack in OF_POSTS else (self.target,)

    @property
    def share(self) -> float:
        """Its percentage, or the usual one."""
        return USUAL_PERCENT.get(self.attack, 0) if self.percent is None else self.percent

    def renaming(self, old: str, new: str) -> Self:
        return self.replace(target=new) if self.target == old else self


def _of_its_kind(given: object, read: ValidatorFunctionWrapHandler) -> object:
    """Read as one kind only, so that an error names the field at fault."""
    if isinstance(given, Record):
        return read(given)
    names = {str(name).lower() for name in given} if isinstance(given, dict) else set()
    return (
        AttackRequirement if "attack" in names and "observer" not in names else Requirement
    ).model_validate(given)


AnyRequirement = Annotated[Requirement | AttackRequirement, WrapValidator(_of_its_kind)]


class Dismissal(Record):
    """A warning that the designer accepts. `about` tells apart those with the same code and ids."""

    code: Text
    ids: tuple[Text, ...] = ()
    about: Text = ""


class Checks(Record):
    """`zone_exposed` is a percentage, `unbalanced` is in points, and `gap` is millimetres on the table.

    `longest_lane` and `widest_base` are metres, and `objective_cover` is a percentage.
    """

    stand_in: Annotated[dict[str, Any], BeforeValidator(_unit_fields)] = Field(default={})
    zone_exposed: Percentage | None = None
    longest_lane: Extent | None = None
    objective_cover: Percentage | None = None
    widest_base: Extent | None = None
    unbalanced: Percentage = 15
    gap: Annotated[Number, Field(ge=0, le=100)] = 2
    dismissed: Annotated[tuple[Dismissal, ...], Field(fail_fast=True)] = ()

    @property
    def most_exposed(self) -> float:
        """The percentage of a zone that enemy zones may see without a warning."""
        return USUAL_EXPOSED if self.zone_exposed is None else self.zone_exposed

    def hiding(self, percentage: float | None) -> Self:
        """With that much of each zone to be hidden."""
        return self.checked(zone_exposed=None if percentage is None else round(100 - percentage, 6))

    @property
    def stand_in_unit(self) -> Unit:
        """The unit that ground is judged with."""
        return _as_unit(self.stand_in)

    def renaming(self, old: str, new: str) -> Self:
        def renamed(one: Dismissal) -> Dismissal:
            return one.replace(ids=tuple(new if name == old else name for name in one.ids))

        return self.replace(dismissed=tuple(map(renamed, self.dismissed)))
