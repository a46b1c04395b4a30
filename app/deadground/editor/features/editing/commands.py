"""Undo, the clipboard, selecting and deleting."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence

from deadground.checkpoints import with_checkpoints
from deadground.editor.document.document import Revision
from deadground.editor.document.sides import in_own_spelling
from deadground.editor.scene.canvas import tidy
from deadground.editor.shell.commands import Command, Shortcut
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import offset
from deadground.editor.widgets.messages import menu_text
from deadground.errors import MapError, located
from deadground.formats.native.dgmap import from_text, to_text
from deadground.limits import MAX_FILE_BYTES
from deadground.model.board import Board, Thing
from deadground.model.edits.copies import excerpt, later_turns, with_excerpt, with_later_turns
from deadground.model.edits.squads import tidied
from deadground.model.edits.transforms import centre_of, rescaled, shift, shifted_moves, transformed
from deadground.model.records import Point
from deadground.render.primitives.viewport import Viewport
from deadground.rules.going.floors import with_footing

# In pixels: how far a copy lands from its original.
_BESIDE = 24
# About what one takes on the clipboard.
_BYTES_OF_A_THING = 150


def _add_copies(
    bench: Workbench, label: str, count: int, copied: Callable[[], Board], *, are_new: bool
) -> None:
    """`copied` makes an excerpt of about `count` things, and may be run on a worker."""
    start = bench.document.start

    def work() -> tuple[Revision, list[str]]:
        part = copied()
        board, ids = with_excerpt(start.board, part, are_new=are_new)
        after = start.edited(with_footing(board, start.board))
        renamed = dict(zip(part.things, ids, strict=True))
        return after._replace(game=with_later_turns(after.game, after.turn, part.turns, renamed)), ids

    bench.toolbox.choose_first()
    bench.bulk.run("Adding the copies", count, work, lambda made: bench.view.push(label, *made))


def copy_selection(bench: Workbench, label: str, change: Callable[[Thing], Thing]) -> None:
    """Add a changed copy of each selected thing."""
    board = bench.document.committed
    things = bench.view.selected

    def copied() -> Board:
        return excerpt(board, list(map(change, with_checkpoints(things))))

    _add_copies(bench, label, len(things), copied, are_new=True)


def _pasted(text: str, onto: Board, viewport: Viewport, place: Point | None) -> Board:
    """The excerpt in `text` at the map's scale, with its middle at `place` if there is one."""
    with located("the clipboard"):
        copied = from_text(text)
    if onto.metres_per_inch != copied.metres_per_inch:
        copied = rescaled(copied, onto.metres_per_inch / copied.metres_per_inch)
    things = [in_own_spelling(onto, thing) for thing in with_checkpoints(copied.things.values())]
    if things and place:
        move = shift(*(tidy(viewport, metres) for metres in offset(centre_of(things), place)))
        things = [transformed(thing, move) for thing in with_checkpoints(things)]
        copied = copied.replace(turns=tuple(shifted_moves(turn, move) for turn in copied.turns))
    return copied.replacing(things)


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
        self._bench.bulk.finish()
        if self._bench.toolbox.tool.is_busy:
            self._bench.toolbox.tool.undo()
            self._bench.canvas.redraw()
        elif self._document.is_previewing:
            self._document.drop_preview()
        elif self._document.may_step(back=True):
            self._document.history.undo()

    def copy(self, then: Callable[[], None] = lambda: None) -> None:
        """Copy the selection and its later moves as map text, which any other window can paste."""
        document = self._document
        view = self._bench.view
        turns = later_turns(document.game, document.turn, view.selection)
        part = excerpt(document.board, view.selected).replace(turns=turns)

        def keep(text: str) -> None:
            self._copied = text, document.side
            QGuiApplication.clipboard().setText(text)
            then()

        self._bench.bulk.run("Copying", len(view.selection), partial(to_text, part), keep)

    def cut(self) -> None:
        self.copy(partial(self._delete, "Cut", self._bench.view.selection))

    def delete(self) -> None:
        self._delete("Delete", self._bench.view.selection)

    def _delete(self, label: str, ids: Sequence[str]) -> None:
        board = self._document.committed
        self._bench.view.commit(label, with_footing(tidied(board.without(ids), board), board), [])

    def paste(self, *, in_place: bool = False) -> None:
        """Paste at the pointer, if that is on the map. Things keep their size on the table."""
        text = QGuiApplication.clipboard().text()
        if len(text) > MAX_FILE_BYTES or '"deadground"' not in text[:1000]:
            raise MapError("the clipboard holds no terrain or units")
        pointer = self._bench.toolbox.pointer
        viewport = self._bench.canvas.map_viewport
        place = pointer.at if pointer else viewport.to_map(viewport.rect.center())
        copied = partial(_pasted, text, self._document.board, viewport, None if in_place else place)
        _add_copies(self._bench, "Paste", len(text) // _BYTES_OF_A_THING, copied, are_new=False)

    def duplicate(self) -> None:
        canvas = self._bench.canvas
        step = canvas.tidy(_BESIDE / canvas.map_viewport.scale)
        copy_selection(self._bench, "Duplicate", partial(transformed, affine=shift(step, step)))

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
