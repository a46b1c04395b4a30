"""Who sees and hears whom on each turn of a whole game."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deadground.analysis.knowledge.contacts import Contact, best_first, contact_of
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.progress import Progress, quietly, tracked
from deadground.model.forces.units import Unit
from deadground.model.turns.timeline import every_unit

# How it is noticed, and the ids of the observer and the target.
ChartCell = tuple[Contact, str, str]


@dataclass
class ChartRow:
    """A unit or a group. `cells` has its plainest contact on each turn when it has any.

    `observers` has a row for each enemy unit or group that ever notices it. `passing` has the turns on which
    that contact is made only during the moves.
    """

    name: str
    side: str
    cells: dict[int, ChartCell] = field(default_factory=dict)
    on_table: set[int] = field(default_factory=set)
    passing: set[int] = field(default_factory=set)
    observers: dict[str, "ChartRow"] = field(default_factory=dict)

    def note(self, turn: int, cell: ChartCell, *, in_passing: bool) -> None:
        if turn not in self.cells or (cell[0], self.cells[turn][0]) == ("seen", "heard"):
            self.cells[turn] = cell
            if in_passing:
                self.passing.add(turn)

    def first(self, contact: Contact) -> int | None:
        return min((turn for turn, cell in self.cells.items() if cell[0] == contact), default=None)


def contact_chart(log: ContactLog, progress: Progress = quietly) -> list[ChartRow]:
    """A row for each unit or group as a target, side by side. It is the referee's alone."""
    game = log.game
    timeline = log.timeline

    def row_in(rows: dict[str, ChartRow], unit: Unit) -> ChartRow:
        if (key := unit.group or unit.id) not in rows:
            rows[key] = ChartRow(game.label_in_play(unit), unit.side)
        return rows[key]

    rows: dict[str, ChartRow] = {}
    for unit in every_unit(game):
        row_in(rows, unit)
    for turn in tracked(range(timeline.last + 1), progress):
        units = {unit.id: unit for unit in timeline.units(turn)}
        for unit in units.values():
            row_in(rows, unit).on_table.add(turn)
        playing = dict.fromkeys(unit.side for unit in units.values())
        for in_passing, cells in ((False, _at_the_end), (True, _on_the_way)):
            for cell in (cell for side in playing for cell in cells(log, side, turn)):
                row = row_in(rows, units[cell[2]])
                for each in (row, row_in(row.observers, units[cell[1]])):
                    each.note(turn, cell, in_passing=in_passing)
    sides = list(dict.fromkeys((*game.side_ids, *(row.side for row in rows.values()))))
    return sorted(rows.values(), key=lambda row: sides.index(row.side))


def _at_the_end(log: ContactLog, side: str, turn: int) -> Iterator[ChartCell]:
    for target, pairs in log.observations(side, turn).noticed.items():
        for observer, _, verdict in best_first(pairs):
            yield "seen" if verdict.revealed else contact_of(verdict), observer.id, target


def _on_the_way(log: ContactLog, side: str, turn: int) -> Iterator[ChartCell]:
    for glimpse in log.on_the_way(side, turn).glimpses:
        target = glimpse.last.target.id
        yield from (("seen", observer, target) for observer in glimpse.seen_by)
        yield from (("heard", observer, target) for observer in glimpse.heard_by)
