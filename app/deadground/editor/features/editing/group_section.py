"""The top of the inspector for a group: its name, its formation and how close it keeps."""

from functools import partial

from PySide6.QtWidgets import QWidget

from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.formations import formation_icon, reform
from deadground.editor.widgets.buttons import flat_button
from deadground.editor.widgets.form import Form, plain_field
from deadground.editor.widgets.layouts import hbox, vbox
from deadground.editor.widgets.messages import plain_label
from deadground.model.board import Board
from deadground.model.edits.squads import FORMATIONS, with_group
from deadground.model.forces.groups import Group
from deadground.rules.coherency import coherency_of, strays
from deadground.text.lengths import counted


def group_summary(board: Board, group: str) -> str:
    """Such as "10 models. Rifles #4 is out of coherency." """
    away = [model.label for model, _ in strays(board, group)]
    who = f"{away[0]} is" if len(away) == 1 else f"{len(away)} are"
    warning = f"{who} out of coherency." if away else "Click one again to move it alone."
    return f"{counted(len(board.members[group]), 'model')}. {warning}"


class GroupSection(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._view = bench.view
        self.form = Form(self._apply)
        row = hbox((plain_label("Formation"), 1))
        for formation in FORMATIONS:
            name = f"Form {formation}"
            run = bench.guarded(partial(reform, bench, formation))
            row.addWidget(flat_button(name, formation_icon(formation), run, name))
        self.setLayout(vbox(self.form, row, margins=0, spacing=4))

    def refresh(self) -> None:
        board = self._view.board
        group = self._view.selected_group
        self.setVisible(group is not None)
        if group is not None:
            usual = coherency_of(board.replace(groups=()), group)
            fields = [
                plain_field("name", "Group name", "text", default=lambda one: one.id),
                plain_field(
                    "coherency",
                    "Coherency",
                    "length",
                    default="no limit" if usual is None else usual,
                    tip="The widest gap between a model and the rest of its group",
                ),
            ]
            self.form.display(fields, [board.group(group)], board.scale)

    def _apply(self, group: Group) -> None:
        board = self._view.document.committed
        self._view.commit(
            self.form.undo_label, with_group(board, group.id, name=group.name, coherency=group.coherency)
        )
