"""Sets the turn on which each unit or group arrives."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.layouts import fill, scroll_area
from deadground.editor.widgets.messages import heading, plain_label
from deadground.limits import MAX_TURNS
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.turns.schedule import with_arrivals_on

# With more rows than this, only the reserves and the selection are listed.
_MOST_ROWS = 200


class ReservesDialog(Dialog):
    def __init__(self, parent: QWidget, game: Board, units: list[Unit]) -> None:
        super().__init__(parent, "Reserves")
        self._rows: list[tuple[list[Unit], QSpinBox]] = []
        form = QFormLayout()
        for side in game.side_ids:
            together: dict[tuple[str, int], list[Unit]] = {}
            for unit in (unit for unit in units if unit.side == side):
                together.setdefault((unit.group or unit.id, unit.arrives), []).append(unit)
            if together:
                form.addRow(heading(game.side(side).name))
            for (_, arrives), members in together.items():
                name = game.group(members[0].group).label if members[0].group else members[0].label
                box = QSpinBox(prefix="Turn ", maximum=max(MAX_TURNS, arrives))
                box.setSpecialValueText("At the start")
                box.setValue(arrives)
                box.setAccessibleName(f"{name} arrives")
                form.addRow(plain_label(name[:60]), box)
                self._rows.append((members, box))
        note = plain_label("A unit is off the table until the turn on which it arrives.", wraps=True)
        fill(self.column, note, scroll_area(form))
        self.open_at_size(QSize(380, min(form.sizeHint().height() + 110, 600)))

    @property
    def arrivals(self) -> dict[str, int]:
        return {unit.id: box.value() for members, box in self._rows for unit in members}


def edit_reserves(bench: Workbench) -> None:
    game = bench.document.game
    view = bench.view
    units = list(game.units)
    if len({unit.group or unit.id for unit in units}) > _MOST_ROWS:
        selected = set(view.selection)
        units = [unit for unit in units if unit.arrives or unit.id in selected]
    dialog = ReservesDialog(bench, game, units)
    if dialog.ask():
        view.commit_game("Change reserves", partial(with_arrivals_on, arrivals=dialog.arrivals))
