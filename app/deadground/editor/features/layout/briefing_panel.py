"""Where the scenario's words are written, beside the map, and its pack is made."""

import os
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLocale, QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit

from deadground.editor.document.sides import side_choices, with_every_side
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import panel_button
from deadground.editor.widgets.file_dialogs import folder_to_fill
from deadground.editor.widgets.form import Field, Form
from deadground.editor.widgets.inputs import ChoiceBox
from deadground.editor.widgets.layouts import fill
from deadground.editor.widgets.messages import ErrorLabel, ask, with_warning
from deadground.limits import MAX_PROSE
from deadground.model.board import Board
from deadground.model.scenario.briefing import Briefing


class _BriefingPart(NamedTuple):
    """A field of the briefing, or the orders of one `side`."""

    field: str
    side: str = ""

    def of(self, briefing: Briefing) -> str:
        return briefing.sides.get(self.side, "") if self.side else str(getattr(briefing, self.field))

    def written(self, briefing: Briefing, text: str) -> Briefing:
        sides = {side: orders for side, orders in (briefing.sides | {self.side: text}).items() if orders}
        return briefing.checked(**{self.field: sides if self.side else text})


_SHARED = {"situation": "Situation", "victory": "Victory conditions", "special_rules": "Special rules"}
_HOW = "Each line is a paragraph. Start one with a dash for a list."


def _with_length(board: Board, turns: float | None) -> Board:
    return board.replace(briefing=board.briefing.checked(turns=turns))


def _with_first(board: Board, first: str | None) -> Board:
    sides = with_every_side(board).sides
    return board.replace(sides=tuple(side.replace(goes_first=side.id == first) for side in sides))


def _game_fields(board: Board) -> list[Field]:
    undecided = [] if board.sides_as("attacker") else [(None, "Not decided")]
    return [
        Field(
            "Game length (turns)", "number", lambda one: one.briefing.turns, _with_length, default="no limit"
        ),
        Field(
            "Goes first",
            "choice",
            lambda one: one.first_side,
            _with_first,
            [*undecided, *side_choices(board)],
        ),
    ]


class BriefingPanel(Panel):
    comes_forward = False
    title = "Briefing"
    place = "upper"
    modes = ("Check",)
    map_fields = frozenset(("briefing", "sides", "units", "terrain"))

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._part = _BriefingPart("situation")
        self.game = Form(lambda board: self.view.commit(self.game.undo_label, board))
        self.parts = ChoiceBox("Part of the briefing", self._choose)
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName("Briefing")
        self.text.textChanged.connect(self._write)
        self.error_label = ErrorLabel()
        self.pack = panel_button(
            "Write scenario pack…",
            lambda: bench.commands["Write scenario pack"].trigger(),
            "A PDF for each side, and one for the referee",
        )
        fill(self.column, self.game, self.parts, self.text, self.error_label, self.pack)

    def refresh(self) -> None:
        board = self.document.committed
        viewer = self.document.side
        sides = {side: name for side, name in side_choices(board) if side and viewer in (None, side)}
        parts = {_BriefingPart(field): (title, "Everyone reads this.") for field, title in _SHARED.items()}
        parts |= {
            _BriefingPart("sides", side): (f"Orders for {name}", f"Only {name} and the referee read this.")
            for side, name in sides.items()
        }
        if viewer is None:
            parts[_BriefingPart("referee")] = ("Referee's notes", "Only the referee reads this.")
        self._part = self._part if self._part in parts else next(iter(parts))
        self.parts.offer([(part, title) for part, (title, _) in parts.items()])
        self.parts.display(self._part)
        self.text.setPlaceholderText(f"{parts[self._part][1]}\n\n{_HOW}")
        if self.text.toPlainText() != (text := self._part.of(board.briefing)):
            with QSignalBlocker(self.text):
                self.text.setPlainText(text)
            self.error_label.say(None)
        self.game.display(_game_fields(board), [board], board.scale)
        self.game.setEnabled(viewer is None)
        self.pack.setEnabled(viewer is None)

    def _choose(self, part: _BriefingPart) -> None:
        self._part = part
        self.refresh()
        self.text.document().clearUndoRedoStacks()
        self.text.setFocus()

    def _write(self) -> None:
        """Every key is an edit, so nothing is ever half typed. A run of them is one undo step."""
        board = self.document.committed
        text = self.text.toPlainText()
        is_too_long = len(text) > MAX_PROSE
        self.error_label.say(
            f"this is not kept until it is cut to {MAX_PROSE:,} letters" if is_too_long else None
        )
        if not is_too_long:
            briefing = self._part.written(board.briefing, text)
            self.view.commit("Write briefing", board.replace(briefing=briefing), run=self._part)

    def write_pack(self) -> None:
        from deadground.render.export.sheets.pack import pack_files, write_pack
        from deadground.render.export.sheets.paper import PAPERS

        bench = self.bench
        board = self.document.game.replace(name=self.document.title)
        if not (folder := folder_to_fill(bench, "Folder for the scenario pack")):
            return
        if old := [name for name in pack_files(board).values() if os.path.lexists(folder / name)]:
            detail = f"The folder already has {', '.join(old)}."
            if ask(bench, "Replace the old pack?", detail, "Replace", "Cancel") != "Replace":
                return
        is_letter = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        bench.jobs.add(
            "Writing the scenario pack",
            partial(write_pack, board, folder, PAPERS["letter" if is_letter else "a4"]),
            lambda pack: bench.say(
                with_warning(
                    f"Wrote {', '.join(path.name for path in pack.paths)} in {folder}.", pack.warning
                )
            ),
        )
