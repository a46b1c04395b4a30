"""A switch beside the map for each overlay that the rules in force have."""

from functools import partial
from typing import NamedTuple

from deadground.analysis.overlays.overlay import Layer
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.icons import switch_icon


class _Toggle(NamedTuple):
    """`slot` is the part of the rules that it needs, if any."""

    text: str
    tip: str
    slot: str = ""


_TOGGLES: dict[Layer, _Toggle] = {
    "vision": _Toggle("Vision arc", "Shades what is out of arc or out of range"),
    "dead-ground": _Toggle("Dead ground", "Shades what the terrain hides"),
    "sound": _Toggle("Sound range", "How far the unit is heard", "sound"),
    "sound-rings": _Toggle("Sound in detail", "Each volume, and the bearings of what is heard", "sound"),
    "firing-arc": _Toggle("Firing arcs", "The arcs of its orders and its turret"),
    "reveal": _Toggle("Reveal distance", "How near an enemy must come to find it"),
    "dust": _Toggle("Dust", "The plumes of moving vehicles", "dust"),
    "contacts": _Toggle("Enemy badges", "Marks each enemy as seen, heard or hidden"),
    "routes": _Toggle("Routes", "Where along its route the unit is seen"),
}


def add_overlay_toggles(bench: Workbench) -> None:
    view = bench.view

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
        bench.tool_palette.add_row(action, "Overlays", ("Plan", "Check", "Diagram"))
