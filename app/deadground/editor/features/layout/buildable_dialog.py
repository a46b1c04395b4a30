"""Shows a real place beside the table that it would become."""

from functools import partial
from operator import itemgetter

from PySide6.QtCore import QSize, Qt

from deadground.analysis.layout.buildable import USUAL_MOST, Reduced, buildable
from deadground.editor.features.layout.proposals import ProposalDialog, TablePicture
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.form import Field
from deadground.errors import MapError


def _with_most(options: object, most: float | None) -> dict[str, int]:
    if most is not None and (most < 1 or most % 1):
        raise MapError("must be a whole number, and at least 1")
    return {"most": int(most or USUAL_MOST)}


class BuildableDialog(ProposalDialog):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "Make buildable")
        before, self.after = (TablePicture(name, bench.view.theme.by_day) for name in ("Now", "Buildable"))
        before.display(self.board, "Now")
        for column, picture in enumerate((before, self.after)):
            picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.pictures.addWidget(picture, 0, column)
        self.open_at_size(QSize(1280, 560))
        self.change({"most": USUAL_MOST})

    def fields(self) -> list[Field]:
        return [Field("Most pieces", "number", itemgetter("most"), _with_most)]

    def start(self) -> None:
        self.after.display(None)
        self.note.clear()
        self.work(partial(buildable, self.board, self.options["kit"], self.options["most"], None), self._show)

    def _show(self, reduced: Reduced) -> None:
        self.after.display(reduced.board, "Buildable")
        self.note.setText(reduced.summary)
        self.offer(reduced.board)
