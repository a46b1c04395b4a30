"""An army as its list gives it, and its account in the summary."""

from dataclasses import dataclass, field
from typing import Any

from deadground.errors import MapError
from deadground.formats.exchange.job import ImportJob
from deadground.formats.roster.forces import RosterEntry, muster
from deadground.model.board import Board
from deadground.text.lengths import counted
from deadground.text.words import quoted


@dataclass(frozen=True)
class Models:
    """Models that are all alike. `kind` is an everyday name for their type."""

    name: str
    count: int = 1
    kind: str = "infantry"
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choice:
    """A unit, or with no models an option such as the size of the game."""

    name: str
    points: float
    models: tuple[Models, ...] = ()

    @property
    def size(self) -> int:
        return sum(models.count for models in self.models)


@dataclass
class Army:
    name: str = ""
    choices: list[Choice] = field(default_factory=list)
    # The points that the list says it comes to.
    total: float | None = None

    @property
    def units(self) -> list[Choice]:
        return [choice for choice in self.choices if choice.models]


def enlist(job: ImportJob, army: Army) -> Board:
    if not army.units:
        raise MapError("has no units")
    side = job.options.side or army.name
    if side and not job.options.side:
        job.summary.assume(f"The units' side is {quoted(side)}, after the list (--side).")
    _give_account(job, army)
    entries = [entry for serial, unit in enumerate(army.units) for entry in _entries(unit, serial, side)]
    job.summary.assume("An army list gives no base sizes or weapons that Deadground can use.")
    return muster(job, entries)


def _give_account(job: ImportJob, army: Army) -> None:
    def line(name: str, models: int, points: float) -> str:
        return f"{name}: {counted(models, 'model')}, {counted(points, 'point')}"

    summary = job.summary
    spent = sum(unit.points for unit in army.units)
    summary.units += [line(unit.name, unit.size, unit.points) for unit in army.units]
    summary.units.append(line("In all", sum(unit.size for unit in army.units), spent))
    if any(unit.points and unit.size > 1 for unit in army.units):
        summary.assume("A unit's points are kept on its first model.")
    options = [choice for choice in army.choices if not choice.models]
    for option in options:
        cost = f" ({counted(option.points, 'point')})" if option.points else ""
        summary.skip(quoted(option.name) + cost, "it is an option, not a unit")
    if army.total is not None and abs(army.total - spent) > 0.01:
        extra = sum(option.points for option in options)
        summary.warnings.append(
            f"The units come to {counted(spent, 'point')}, but the list says {counted(army.total, 'point')}."
            + (f" Options that were skipped cost {counted(extra, 'point')}." if extra else "")
        )


def _entries(unit: Choice, serial: int, side: str) -> list[RosterEntry]:
    is_group = unit.size > 1
    entries: list[RosterEntry] = []
    for models in (models for models in unit.models if models.count):
        name = models.name if is_group else unit.name
        fields: dict[str, Any] = {"name": name, "side": side, "type": models.kind, "tags": list(models.tags)}
        if unit.points and not entries:
            fields["points"] = unit.points
        group = (unit.name, serial) if is_group else None
        entries.append(RosterEntry(quoted(name), fields, models.count, group, shares_points=True))
    return entries
