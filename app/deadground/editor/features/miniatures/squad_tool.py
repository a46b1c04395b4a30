"""Places a squad or a platoon in one gesture."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QButtonGroup, QSpinBox, QToolButton

from deadground.analysis.movement.floors import with_footing
from deadground.editor.document.view_state import UNITS
from deadground.editor.features.drawing.unit_tool import UnitTool
from deadground.editor.features.miniatures.formations import formation_icon
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.snapping import stepped
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture
from deadground.editor.widgets.messages import caption
from deadground.limits import MAX_GROUP
from deadground.model.board import Board
from deadground.model.edits.squads import FORMATIONS, Formation, in_formation, with_squad
from deadground.model.edits.transforms import centre_of
from deadground.model.geometry import bearing_to
from deadground.model.units import Unit
from deadground.render.primitives.viewport import Viewport
from deadground.text.words import spoken


class _PlaceSquad(Gesture):
    def __init__(self, tool: "SquadTool", start: Pointer) -> None:
        super().__init__(tool.bench, start)
        self._tool, self._facing = tool, tool.usual_facing(start)
        self.bench.view.switch("hidden", UNITS, False)
        self.bench.view.preview(*self._placed())

    def _placed(self) -> tuple[Board, list[str]]:
        board, models = self.bench.document.committed, self._tool.models(self.start, self._facing)
        placed, ids = with_squad(board, models, f"{'Squad' if models[0].is_foot else 'Platoon'} 1")
        return with_footing(placed, board), ids

    def drag(self, pointer: Pointer) -> None:
        self._facing = stepped(bearing_to(self.start.at, pointer.at), pointer)
        self.bench.view.preview(*self._placed())

    def drop(self, pointer: Pointer) -> None:
        self.drag(pointer)
        self.click(pointer)

    def click(self, pointer: Pointer) -> None:
        self.bench.view.commit("Place squad", *self._placed())


class SquadTool(UnitTool):
    name, key, icon = "Squad", "Q", "account-group"
    hint = "Press to place a squad or a platoon, and drag out its facing. Shift turns in steps of 15°."
    options = ("unit", "squad")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        # The numbers of models, and the formations, last chosen for single figures and for anything larger.
        self._chosen: dict[bool, tuple[int, Formation]] = {True: (10, "cluster"), False: (4, "wedge")}
        self._count = QSpinBox(minimum=2, maximum=MAX_GROUP)
        self._count.setKeyboardTracking(False)
        self._count.setAccessibleName("Models in the squad")
        self._count.valueChanged.connect(lambda count: self._choose(count, self._choice[1]))
        self._count.editingFinished.connect(self.canvas.setFocus)
        self._buttons = QButtonGroup(bench)
        buttons = [self._formation_button(formation) for formation in FORMATIONS]
        bench.options_bar.add("squad", [caption("Models"), self._count, *buttons])
        for signal in (bench.toolbox.chosen, self.view.rested):
            signal.connect(self._refresh)

    def _formation_button(self, formation: Formation) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setCheckable(True)
        button.setIcon(formation_icon(formation))
        button.setToolTip(spoken(formation))
        button.setAccessibleName(f"In {formation}")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(partial(self._choose_formation, formation))
        self._buttons.addButton(button, FORMATIONS.index(formation))
        return button

    @property
    def _is_of_figures(self) -> bool:
        preset = self.bench.presets.named(self.view.options.preset)
        return preset.is_miniature and self.unit_at((0, 0)).type == "infantry"

    @property
    def _choice(self) -> tuple[int, Formation]:
        return self._chosen[self._is_of_figures]

    def _choose(self, count: int, formation: Formation) -> None:
        self._chosen[self._is_of_figures] = count, formation

    def _choose_formation(self, formation: Formation) -> None:
        self._count.interpretText()
        self._choose(self._count.value(), formation)

    def _refresh(self) -> None:
        if self.bench.toolbox.tool is self:
            count, formation = self._choice
            self._count.setValue(count)
            self._buttons.button(FORMATIONS.index(formation)).setChecked(True)

    def usual_facing(self, pointer: Pointer) -> float:
        """Squarely towards the enemy's deployment zone, or else towards the middle of the table."""
        board, side = self.view.board, self.unit_at(pointer.at).side
        theirs = [piece for piece in board.terrain if piece.is_zone and piece.side not in (None, side)]
        aim = centre_of(theirs) if theirs else (board.size[0] / 2, board.size[1] / 2)
        return round(bearing_to(pointer.at, aim) / 90) % 4 * 90

    def models(self, pointer: Pointer, facing: float) -> list[Unit]:
        count, formation = self._choice
        inch = self.document.committed.metres_per_inch
        return in_formation([self.unit_at(pointer.at)] * count, formation, pointer.at, facing, inch)

    def place(self, pointer: Pointer) -> Gesture:
        self._count.interpretText()
        return _PlaceSquad(self, pointer)

    def paint_ghost(self, painter: QPainter, viewport: Viewport, pointer: Pointer) -> None:
        for model in self.models(pointer, self.usual_facing(pointer)):
            self.paint_model(painter, viewport, model)
