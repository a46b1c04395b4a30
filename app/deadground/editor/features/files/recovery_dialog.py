"""Offers the autosaved versions of one map."""

from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QWidget

from deadground.editor.features.files.autosaves import AutosaveFolder
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.messages import ErrorLabel, plain_label
from deadground.model.board import Board
from deadground.text.lengths import counted

DISCARD = 2


def _time_of(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime).strftime("%d %b %Y, %H:%M:%S")


class RecoveryDialog(Dialog):
    def __init__(self, parent: QWidget, shelf: AutosaveFolder, versions: list[tuple[Path, Board]]) -> None:
        super().__init__(parent, "Recover unsaved work")
        self.setMinimumWidth(460)
        name = versions[0][1].name or (origin.stem if (origin := shelf.origin()) else "an untitled map")
        self.column.addWidget(plain_label(f"Deadground stopped with unsaved changes to {name}.", wraps=True))
        self.list = QListWidget()
        self.list.setAccessibleName("Autosaved versions")
        for path, board in versions:
            pieces = counted(len(board.terrain), "piece")
            units = counted(len(board.units), "unit")
            self.list.addItem(f"{_time_of(path)}  ·  {pieces} of terrain, {units}")
        self.list.setCurrentRow(0)
        self.column.addWidget(self.list)
        if damaged := [path for path in shelf.generations() if path not in dict(versions)]:
            self.column.addWidget(complaint := ErrorLabel())
            loss = ", so the very last changes are lost" if damaged[0] > versions[0][0] else ""
            complaint.say(f"Damaged and left out: the autosave of {'; '.join(map(_time_of, damaged))}{loss}")
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Recover")
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Not now")
        self.add_button("Discard").clicked.connect(lambda: self.done(DISCARD))
