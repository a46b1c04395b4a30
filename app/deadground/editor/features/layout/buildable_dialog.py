"""Shows a real place beside the table that it would become."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt

from deadground.analysis.layout.buildable import USUAL_MOST, Reduced, buildable
from deadground.editor.features.layout.own_kit import kit_field, own_kit
from deadground.editor.features.layout.proposals import ProposalDialog, TablePicture
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.form import Field
from deadground.errors import MapError


class BuildableDialog(ProposalDialog):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "Make buildable", "Use this table")
        self._kit = own_kit(self.board)
        self._most = USUAL_MOST
        before, self.after = (TablePicture(name, bench.view.theme.by_day) for name in ("Now", "Buildable"))
        before.display(self.board, "Now")
        for column, picture in enumerate((before, self.after)):
            picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.pictures.addWidget(picture, 0, column)
        self.open_at_size(QSize(1280, 560))
        self._start()

    def choose(self, changes: Any) -> None:
        self._kit, self._most = changes
        self._start()

    def _with_most(self, most: float | None) -> object:
        if most is not None and (most < 1 or most % 1):
            raise MapError("must be a whole number, and at least 1")
        return self._kit, int(most or USUAL_MOST)

    def _start(self) -> None:
        fields = [
            kit_field(self, self.board, self._kit, lambda kit: (kit, self._most)),
            Field("Most pieces", "number", lambda _: self._most, lambda _, most: self._with_most(most)),
        ]
        self.form.display(fields, [(self._kit, self._most)], self.board.scale)
        self.offer(None)
        self.after.display(None)
        self.note.clear()
        self.work(partial(buildable, self.board, self._kit, self._most, None), self._show)

    def _show(self, reduced: Reduced) -> None:
        self.after.display(reduced.board, "Buildable")
        self.note.setText(reduced.summary)
        self.offer(reduced.board)
