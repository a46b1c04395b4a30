"""Offers the autosaved versions of one map."""

from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QWidget

from deadground.editor.features.files.autosaves import AutosaveFolder
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.messages import ErrorLabel, plain_label
from deadground.model.board import Board
from deadground.model.records import differences
from deadground.text.lengths import counted
from deadground.text.words import capital, some_of, spoken

DISCARD = 2
_MOST_NAMED = 3
_TOLD_APART = ("terrain", "units", "turns")


def _time_of(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime).strftime("%d %b %Y, %H:%M:%S")


def _turn_changes(before: Board, after: Board) -> list[str]:
    if len(after.turns) != len(before.turns):
        verb = "added" if len(after.turns) > len(before.turns) else "removed"
        return [f"{verb} {counted(abs(len(after.turns) - len(before.turns)), 'turn')}"]
    pairs = enumerate(zip(before.turns, after.turns, strict=True), 1)
    changed = [f"turn {number}" for number, (old, new) in pairs if old != new]
    return [f"changed {some_of(changed, _MOST_NAMED)}"] if changed else []


def _changes(before: Board, after: Board) -> str:
    """Such as "Added Tank 2; changed Mill wood; changed the conditions"."""
    old = before.things
    new = after.things
    named = {
        "added": [thing for name, thing in new.items() if name not in old],
        "changed": [thing for name, thing in new.items() if old.get(name, thing) != thing],
        "deleted": [thing for name, thing in old.items() if name not in new],
    }
    parts = [
        f"{verb} {some_of([thing.label for thing in things], _MOST_NAMED)}"
        for verb, things in named.items()
        if things
    ]
    parts += _turn_changes(before, after)
    if others := [spoken(name).lower() for name in differences(before, after) if name not in _TOLD_APART]:
        parts.append(f"changed the {some_of(others, _MOST_NAMED)}")
    return capital("; ".join(parts) or "the same as the one below")


class RecoveryDialog(Dialog):
    def __init__(self, parent: QWidget, folder: AutosaveFolder, versions: list[tuple[Path, Board]]) -> None:
        super().__init__(parent, "Recover unsaved work")
        self.setMinimumWidth(520)
        name = versions[0][1].name or (origin.stem if (origin := folder.origin()) else "an untitled map")
        self.column.addWidget(plain_label(f"Deadground stopped with unsaved changes to {name}.", wraps=True))
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAlternatingRowColors(True)
        self.list.setAccessibleName("Autosaved versions")
        earlier = [*(board for _, board in versions[1:]), None]
        for (path, board), before in zip(versions, earlier, strict=True):
            pieces = counted(len(board.terrain), "piece")
            units = counted(len(board.units), "unit")
            turns = f", {counted(len(board.turns), 'turn')}" if board.turns else ""
            since = "The earliest that is kept" if before is None else _changes(before, board)
            self.list.addItem(f"{_time_of(path)}  ·  {pieces} of terrain, {units}{turns}\n{since}")
        self.list.setCurrentRow(0)
        self.column.addWidget(self.list)
        if damaged := [path for path in folder.generations() if path not in dict(versions)]:
            self.column.addWidget(error_label := ErrorLabel())
            loss = ", so the very last changes are lost" if damaged[0] > versions[0][0] else ""
            error_label.say(
                f"Damaged and left out: the autosave of {'; '.join(map(_time_of, damaged))}{loss}"
            )
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Recover")
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Not now")
        self.add_button("Discard", lambda: self.done(DISCARD))
