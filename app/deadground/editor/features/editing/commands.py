"""Undo, the clipboard, selecting and deleting."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence

from deadground.editor.document.sides import in_own_spelling
from deadground.editor.shell.commands import Command, Shortcut
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import offset
from deadground.editor.widgets.messages import menu_text
from deadground.errors import MapError, located
from deadground.formats.native.dgmap import from_text, to_text
from deadground.limits import MAX_FILE_BYTES
from deadground.model.board import Board
from deadground.model.edits.copies import excerpt, later_turns, with_excerpt, with_later_turns
from deadground.model.edits.squads import tidied
from deadground.model.edits.transforms import centre_of, rescaled, shift, shifted_moves, transformed
from deadground.rules.going.floors import with_footing

# In pixels: how far a copy lands from its original.
_BESIDE = 24


def add_copies(bench: Workbench, label: str, part: Board, *, are_new: bool) -> None:
    before = bench.document.committed
    bench.toolbox.choose_first()
    board, ids = with_excerpt(before, part, are_new=are_new)
    renamed = dict(zip(part.things, ids, strict=True))
    plans = partial(with_later_turns, turn=bench.document.turn, later=part.turns, ids=renamed)
    bench.view.commit(label, with_footing(board, before), ids, also=plans)


class EditCommands:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._document = bench.document
        # What was last copied here, and for whom.
        self._copied: tuple[str, str | None] = ("", None)
        bench.document.switched.connect(self._forget_copy)

    def _forget_copy(self) -> None:
        """What the referee or another side has copied is not for the side that now has the keyboard."""
        text, side = self._copied
        clipboard = QGuiApplication.clipboard()
        if self._document.side not in (None, side) and text and clipboard.text() == text:
            clipboard.clear()

    def undo(self) -> None:
        """Undo the last step. During a drag, cancel it; during an outline, remove its last point."""
        if self._bench.toolbox.tool.is_busy:
            self._bench.toolbox.tool.undo()
            self._bench.canvas.redraw()
        elif self._document.is_previewing:
            self._document.drop_preview()
        elif self._document.may_step(back=True):
            self._document.history.undo()

    def copy(self) -> None:
        """Copy the selection and its later moves as map text, which any other window can paste."""
        document = self._document
        view = self._bench.view
        turns = later_turns(document.game, document.turn, view.selection)
        text = to_text(excerpt(document.board, view.selected).replace(turns=turns))
        self._copied = text, document.side
        QGuiApplication.clipboard().setText(text)

    def cut(self) -> None:
        self.copy()
        self.delete("Cut")

    def delete(self, label: str = "Delete") -> None:
        board = self._document.committed
        view = self._bench.view
        view.commit(label, with_footing(tidied(board.without(view.selection), board), board), [])

    def paste(self, *, in_place: bool = False) -> None:
        """Paste at the pointer, if that is on the map. Things keep their size on the table."""
        text = QGuiApplication.clipboard().text()
        if len(text) > MAX_FILE_BYTES or '"deadground"' not in text[:1000]:
            raise MapError("the clipboard holds no terrain or units")
        with located("the clipboard"):
            copied = from_text(text)
        copied = rescaled(copied, self._document.board.metres_per_inch / copied.metres_per_inch)
        things = [in_own_spelling(self._document.board, thing) for thing in copied.things.values()]
        if things and not in_place:
            pointer = self._bench.toolbox.pointer
            canvas = self._bench.canvas
            place = pointer.at if pointer else canvas.map_viewport.to_map(canvas.map_viewport.rect.center())
            move = shift(*map(canvas.tidy, offset(centre_of(things), place)))
            things = [transformed(thing, move) for thing in things]
            copied = copied.replace(turns=tuple(shifted_moves(turn, move) for turn in copied.turns))
        add_copies(self._bench, "Paste", copied.replacing(things), are_new=False)

    def duplicate(self) -> None:
        canvas = self._bench.canvas
        step = canvas.tidy(_BESIDE / canvas.map_viewport.scale)
        board = self._document.committed
        selected = self._bench.view.selected
        copies = excerpt(board, [transformed(thing, shift(step, step)) for thing in selected])
        add_copies(self._bench, "Duplicate", copies, are_new=True)

    def select_all(self) -> None:
        view = self._bench.view
        self._bench.toolbox.choose_first()
        view.select(name for name, thing in view.board.things.items() if view.can_edit(thing))


def add_edit_commands(bench: Workbench) -> None:
    editing = EditCommands(bench)
    key = QKeySequence.StandardKey
    history = bench.document.history

    def on_selection(text: str, run: Callable[[], None], keys: Sequence[Shortcut], icon: str) -> Command:
        return Command(
            "Edit", text, run, keys, icon, group=1, enabled=lambda: bench.view.selection, in_context_menu=True
        )

    undo = bench.add_command(
        Command(
            "Edit",
            "&Undo",
            editing.undo,
            [key.Undo],
            "undo",
            enabled=bench.toolbox.can_undo,
            on_toolbar=True,
            interrupts=False,
        )
    )
    redo = bench.add_command(
        Command(
            "Edit",
            "&Redo",
            history.redo,
            ["Ctrl+Shift+Z", "Ctrl+Y", key.Redo],
            "redo",
            enabled=partial(bench.document.may_step, back=False),
            on_toolbar=True,
        )
    )
    bench.add_commands(
        on_selection("Cu&t", editing.cut, [key.Cut], "content-cut"),
        on_selection("&Copy", editing.copy, [key.Copy], "content-copy"),
        Command("Edit", "&Paste", editing.paste, [key.Paste], "content-paste", group=1, in_context_menu=True),
        Command("Edit", "Paste in place", lambda: editing.paste(in_place=True), ["Ctrl+Shift+V"], group=1),
        on_selection("D&uplicate", editing.duplicate, ["Ctrl+D"], "content-duplicate"),
        on_selection("&Delete", editing.delete, ["Del"], "delete-outline"),
        Command("Edit", "Select &all", editing.select_all, [key.SelectAll], group=2),
    )

    def name_steps() -> None:
        undo.setText(f"&Undo {menu_text(history.undoText()).lower() * bench.document.may_step(back=True)}")
        redo.setText(f"&Redo {menu_text(history.redoText()).lower() * bench.document.may_step(back=False)}")

    bench.menus.menu("Edit").aboutToShow.connect(name_steps)
    history.indexChanged.connect(bench.menus.refresh)
    # The stack also announces its own destruction.
    bench.closed.connect(lambda: history.indexChanged.disconnect(bench.menus.refresh))
