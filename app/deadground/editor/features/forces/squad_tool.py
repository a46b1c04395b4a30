"""Places a squad or a platoon in one gesture."""

from PySide6.QtWidgets import QSpinBox

from deadground.editor.features.forces.unit_tool import UnitTool
from deadground.editor.scene.canvas import Pointer
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture
from deadground.editor.widgets.messages import caption
from deadground.limits import MAX_GROUP
from deadground.model.board import Board
from deadground.model.edits.room import with_room
from deadground.model.edits.squads import in_formation, with_squad
from deadground.model.forces.units import Unit


class SquadTool(UnitTool):
    name = "Squad"
    key = "Q"
    icon = "account-group"
    hint = "Press to place a squad or a platoon, and drag out its facing. Shift turns in steps of 15°."
    options = ("unit", "squad")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        # The numbers of models last chosen for miniature infantry and for anything larger.
        self._counts = {True: 10, False: 4}
        self._count = QSpinBox(minimum=2, maximum=MAX_GROUP)
        self._count.setKeyboardTracking(False)
        self._count.setAccessibleName("Models in the squad")
        self._count.valueChanged.connect(lambda count: self._counts.update({self._is_infantry: count}))
        self._count.editingFinished.connect(self.canvas.setFocus)
        bench.options_bar.add("squad", [caption("Models"), self._count])
        for signal in (bench.toolbox.chosen, self.view.rested):
            signal.connect(self._refresh)

    @property
    def _is_infantry(self) -> bool:
        preset = self.bench.presets.named(self.view.options.preset)
        return preset.is_miniature and self.unit_at((0, 0)).type == "infantry"

    def _refresh(self) -> None:
        if self.bench.toolbox.tool is self:
            self._count.setValue(self._counts[self._is_infantry])

    def begin(self, pointer: Pointer) -> Gesture:
        self._count.interpretText()
        return super().begin(pointer)

    def models(self, pointer: Pointer, facing: float) -> list[Unit]:
        formation = self.view.options.formation or ("cluster" if self._is_infantry else "wedge")
        models = [self.unit_at(pointer.at)] * self._counts[self._is_infantry]
        board = self.document.committed
        return with_room(in_formation(models, formation, pointer.at, facing, board.metres_per_inch), board)

    def adding(self, models: list[Unit]) -> tuple[Board, list[str]]:
        return with_squad(self.document.committed, models)
