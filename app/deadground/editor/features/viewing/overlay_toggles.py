"""A menu entry for each overlay, and a switch beside the map for each that could show something."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QToolButton

from deadground.analysis.overlays.overlay import Layer
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.icons import switch_icon
from deadground.rules.context import RulesContext


class _Toggle(NamedTuple):
    """`slot` is the part of the rules that it needs, if any."""

    text: str
    tip: str
    slot: str = ""
    is_folded: bool = False


_TOGGLES: dict[Layer, _Toggle] = {
    "vision": _Toggle("Vision arc", "Shades what is out of arc or out of range"),
    "dead-ground": _Toggle("Dead ground", "Shades what the terrain hides"),
    "sound": _Toggle("Sound range", "How far the unit is heard in the open", "sound"),
    "sound-rings": _Toggle(
        "Sound in detail", "What muffles it, and the bearings of what it hears", "sound", is_folded=True
    ),
    "firing-arc": _Toggle("Firing arcs", "The arcs of its orders and its turret"),
    "reveal": _Toggle("Reveal distance", "How near an enemy must come to find it", "hiding", is_folded=True),
    "dust": _Toggle("Dust", "The plumes of moving vehicles", "dust"),
    "contacts": _Toggle("Enemy badges", "Marks each enemy as seen, heard or hidden"),
    "routes": _Toggle("Routes", "Where along its route the unit is seen"),
}
_MORE = "More overlays"


def _applies(layer: Layer, context: RulesContext) -> bool:
    if not (slot := _TOGGLES[layer].slot):
        return True
    if not (part := context.parts.get(slot)):
        return False
    if layer == "reveal":
        return "revealed" in part.reports
    # There is dust only on dusty ground, or from a barrage.
    return layer != "dust" or part.varies()


def add_overlay_toggles(bench: Workbench) -> None:
    view = bench.view
    palette = bench.tool_palette
    rows: dict[Layer, QToolButton] = {}
    palette.fold(_MORE)

    def is_on(layer: Layer) -> bool:
        return layer in view.options.layers

    def is_in_rules(toggle: _Toggle) -> bool:
        return not toggle.slot or toggle.slot in view.document.context.parts

    for layer, toggle in _TOGGLES.items():
        command = Command(
            "View/Overlays",
            toggle.text,
            partial(lambda layer: view.switch("layers", layer, not is_on(layer)), layer),
            tip=toggle.tip,
            group=1,
            enabled=partial(is_in_rules, toggle),
            checked=partial(is_on, layer),
            interrupts=False,
        )
        action = bench.add_command(command)
        action.setIcon(switch_icon())
        action.setIconVisibleInMenu(False)
        group = _MORE if toggle.is_folded else "Overlays"
        rows[layer] = palette.add_row(action, group, ("Plan", "Check", "Diagram"))

    def follow_map() -> None:
        for layer, row in rows.items():
            palette.set_applies(row, _applies(layer, view.document.context))

    view.rested.connect(follow_map)
