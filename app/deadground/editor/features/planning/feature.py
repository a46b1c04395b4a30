"""What the overlay shows, and of whom; and orders for the selected units."""

import math
from functools import partial
from typing import get_args

from deadground.analysis.checks.heat_choices import HeatChoice, heat_choices
from deadground.analysis.formations import paired_off, with_flanks_covered
from deadground.analysis.overlays.overlay import Focus
from deadground.editor.features.planning.hover_note import HoverNote
from deadground.editor.features.planning.positions_tool import PositionsTool
from deadground.editor.features.planning.ruler_tool import RulerTool
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.inputs import BarChoice
from deadground.editor.widgets.messages import caption
from deadground.errors import MapError
from deadground.model.forces.units import Unit, UnitType
from deadground.text.words import spoken

_FOCUSES: dict[Focus, tuple[str, str]] = {
    "selection": ("What the selection sees", "1"),
    "side": ("What its whole side sees", "2"),
    "exposure": ("Where the enemy can see it", "3"),
    "positions": ("Firing positions", "4"),
    "threat": ("Threat range", "5"),
    "danger": ("What the enemy threatens", "6"),
    "crossfire": ("Crossfire", "7"),
}
_KINDS = {"afv": "armour", "vehicle": "soft vehicle"}


class PlanningCommands:
    def __init__(self, bench: Workbench, *, has_heat: bool = False) -> None:
        self._has_heat = has_heat
        self._bench = bench
        self._view = bench.view
        self._document = bench.document
        self.focus = BarChoice("Show", self.set_focus, _FOCUSES["exposure"][0])
        self.focus.setToolTip("What the map is shaded by")
        self.target = BarChoice("Target", self._set_target, "Any heavy weapon")
        self.target.setToolTip("The shading shows where this would be seen, if it stood there")
        widgets = [caption("Show"), self.focus, caption("Target"), self.target]
        bench.options_bar.add("sight", widgets, ["Plan", "Check", "Diagram"])
        self._view.rested.connect(lambda: self._aim())
        self._view.rested.connect(lambda: self._refresh())

    def _aim(self) -> None:
        """Firing positions are against the nearest enemy, until another or a spot is chosen."""
        view = self._view
        quarry = view.options.quarry
        if view.options.focus != "positions" or not view.watched or isinstance(quarry, tuple):
            return
        unit = view.watched[0]
        enemies = {enemy.id: math.dist(enemy.at, unit.at) for enemy in view.board.enemies_of(unit.side)}
        if quarry not in enemies:
            view.set(quarry=min(enemies, key=enemies.__getitem__, default=None))

    def _refresh(self) -> None:
        options = self._view.options
        board = self._view.board
        points = [
            ((kind, None), f"Any {_KINDS.get(kind, spoken(kind).lower())}") for kind in get_args(UnitType)
        ]
        self.target.offer([*points, *(((None, unit.id), unit.label) for unit in board.units)])
        has_stand_in = options.stand_in is not None and isinstance(board.find(options.stand_in), Unit)
        self.target.display((None, options.stand_in) if has_stand_in else (self._view.target_type, None))
        self.target.setEnabled(
            not options.heat and options.focus in ("selection", "side", "threat", "crossfire")
        )
        # A heat map is made from every unit, so a side has none.
        heats = heat_choices(board) if self._has_heat and self._document.side is None else {}
        self.focus.offer(
            [
                *((focus, text) for focus, (text, _) in _FOCUSES.items()),
                *((choice, f"Heat: {text}") for choice, text in heats.items()),
            ]
        )
        self.focus.display(options.heat or options.focus)

    def set_focus(self, focus: Focus | HeatChoice) -> None:
        if isinstance(focus, HeatChoice):
            self._view.set(heat=focus)
            return
        self._view.set(focus=focus)
        if focus == "positions" and self._view.options.quarry is None:
            self._bench.commands["Find positions"].trigger()

    def _set_target(self, target: tuple[UnitType | None, str | None]) -> None:
        self._view.set(target_type=target[0] or self._view.options.target_type, stand_in=target[1])

    def line(self) -> list[Unit]:
        """The selected units, if they could be a firing line."""
        units = self._view.selected_units
        return units if len(units) > 1 and len({unit.side for unit in units}) == 1 else []

    def order(self, label: str, units: list[Unit]) -> None:
        self._view.commit(label, self._document.committed.replacing(units))

    def pair_off(self) -> None:
        line = self.line()
        if not (enemies := self._view.board.enemies_of(line[0].side)):
            raise MapError("there are no enemies to pair off with")
        self.order("Pair off", paired_off(line, enemies))

    def clear(self, label: str, **blank: object) -> None:
        self.order(label, [unit.replace(**blank) for unit in self._view.selected_units])


def add_sight_tools(bench: Workbench) -> None:
    for tool in (RulerTool, PositionsTool):
        bench.toolbox.add(tool(bench))


def install(bench: Workbench) -> None:
    planning = PlanningCommands(bench, has_heat=True)
    view = bench.view
    add_sight_tools(bench)
    for focus, (text, key) in _FOCUSES.items():
        is_chosen = partial(lambda focus: view.options.focus == focus and not view.options.heat, focus)
        bench.add_command(
            Command(
                "Plan", text, partial(planning.set_focus, focus), [key], checked=is_chosen, interrupts=False
            )
        )
    order = partial(Command, "Plan", group=1, in_context_menu=True)
    bench.add_commands(
        order(
            "Widen the arcs at the flanks",
            lambda: planning.order(
                "Widen arcs", with_flanks_covered(planning.line(), view.document.context.parameters)
            ),
            enabled=planning.line,
        ),
        order("Pair off with the enemy line", planning.pair_off, enabled=planning.line),
        order(
            "Clear firing orders",
            partial(planning.clear, "Clear firing orders", firing_arc=None),
            enabled=lambda: any(unit.firing_arc for unit in view.selected_units),
        ),
        order(
            "Clear route",
            partial(planning.clear, "Clear route", route=()),
            enabled=lambda: any(unit.route for unit in view.selected_units),
        ),
    )
    HoverNote(bench)
