"""Offers the autosaved versions of one map."""

from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QWidget

from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.messages import plain_label
from deadground.model.board import Board
from deadground.text.lengths import counted

DISCARD = 2


class RecoveryDialog(Dialog):
    def __init__(self, parent: QWidget, origin: Path | None, versions: list[tuple[Path, Board]]) -> None:
        super().__init__(parent, "Recover unsaved work")
        self.setMinimumWidth(460)
        name = versions[0][1].name or (origin.stem if origin else "an untitled map")
        self.column.addWidget(plain_label(f"Deadground stopped with unsaved changes to {name}.", wraps=True))
        self.list = QListWidget()
        self.list.setAccessibleName("Autosaved versions")
        for path, board in versions:
            time = datetime.fromtimestamp(path.stat().st_mtime).strftime("%d %b %Y, %H:%M:%S")
            pieces, units = counted(len(board.terrain), "piece"), counted(len(board.units), "unit")
            self.list.addItem(f"{time}  ·  {pieces} of terrain, {units}")
        self.list.setCurrentRow(0)
        self.column.addWidget(self.list)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Recover")
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Not now")
        self.add_button("Discard").clicked.connect(lambda: self.done(DISCARD))
