"""Saving and forgetting a user's own unit presets."""

from functools import partial

from PySide6.QtWidgets import QInputDialog

from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.errors import MapError
from deadground.formats.native.presets import Preset


def _save_preset(bench: Workbench) -> None:
    unit = bench.view.selected_units[0]
    name, accepted = QInputDialog.getText(bench, "Save as a preset", "Name of the preset", text=unit.label)
    if accepted and (name := " ".join(name.split())[:100]):
        bench.presets.store(name, Preset.of(unit, bench.document.board))
        bench.view.set(preset=name)
        bench.say(f"The unit tool now offers “{name}”.")


def _forget_preset(bench: Workbench) -> None:
    name, accepted = QInputDialog.getItem(
        bench, "Forget a preset", "Your presets", list(bench.presets.own), editable=False
    )
    if accepted:
        bench.presets.store(name, None)
        bench.view.set(preset=bench.presets.names[0])


def add_preset_commands(bench: Workbench) -> None:
    bench.add_commands(
        Command(
            "Map",
            "Save unit as a preset…",
            partial(_save_preset, bench),
            group=2,
            enabled=lambda: len(bench.view.selected_units) == 1,
            in_context_menu=True,
        ),
        Command(
            "Map",
            "Forget a preset…",
            partial(_forget_preset, bench),
            group=2,
            enabled=lambda: bench.presets.own,
        ),
    )
    try:
        bench.presets.reload()
    except MapError as error:
        bench.notify("presets", f"Your own unit presets could not be read. {error}")
