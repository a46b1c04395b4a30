"""Which unit the unit and squad tools place, and for which side."""

from functools import partial

from PySide6.QtCore import QObject

from deadground.editor.document.sides import side_choices
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.inputs import BarChoice
from deadground.editor.widgets.messages import caption
from deadground.formats.native.kits import bundled_name


class UnitOptions(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._view = bench.view
        self.preset = BarChoice("Unit to place", partial(self._choose, "preset"), "Forward observer")
        self.side = BarChoice("Side to place", partial(self._choose, "side"), "Defenders")
        bench.options_bar.add("unit", [self.preset, caption("for"), self.side])
        for signal in (bench.toolbox.chosen, bench.view.rested, bench.presets.changed):
            signal.connect(self._refresh)

    def _choose(self, option: str, value: str) -> None:
        self._view.set(**{option: value}, formation=None)

    def _presets(self) -> list[str]:
        """Those of the table's own size of model come first."""
        presets = self._bench.presets
        is_28mm = bundled_name(self._view.document.committed) == "28mm"
        return sorted(presets.names, key=lambda name: presets.named(name).is_miniature != is_28mm)

    def _refresh(self) -> None:
        if "unit" not in self._bench.toolbox.tool.options:
            return
        board = self._view.board
        viewer = self._view.document.side
        side = self._view.options.side if viewer is None else viewer
        sides = dict(side_choices(board)) if viewer is None else {}
        self.preset.offer([(name, name) for name in self._presets()])
        self.preset.display(self._view.options.preset)
        self.side.offer(list((sides | {side: board.side(side).name}).items()))
        self.side.display(side)
