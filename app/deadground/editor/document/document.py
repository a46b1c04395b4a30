"""The open map: its selection, its undo history, and the gesture in progress."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from deadground.model.board import Board, Thing
from deadground.model.edits.validation import require_within_limits
from deadground.model.terrain import Piece
from deadground.model.units import Unit

UNDO_STEPS = 1000


@dataclass(frozen=True)
class _State:
    board: Board
    selection: tuple[str, ...]

    @cached_property
    def selected(self) -> tuple[Thing, ...]:
        return tuple(filter(None, map(self.board.find, self.selection)))


class _UndoStep(QUndoCommand):
    """Maps are immutable and share what did not change, so one kind of step undoes anything."""

    def __init__(
        self, document: "Document", label: str, before: _State, after: _State, run: Hashable
    ) -> None:
        super().__init__(label)
        self._document, self._before, self._after, self._run = document, before, after, run

    def id(self) -> int:
        return -1 if self._run is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _UndoStep) or other._run != self._run:
            return False
        self._after = other._after
        return True

    def undo(self) -> None:
        self._document._restore(self._before)

    def redo(self) -> None:
        self._document._restore(self._after)


class Document(QObject):
    """`board` is what is shown: `committed`, or a preview of it in the middle of a gesture."""

    changed = Signal()
    committed_changed = Signal()
    # Another map has been opened in its place.
    replaced = Signal()
    # Its path, or whether it is saved, may have changed.
    status_changed = Signal()

    def __init__(self, board: Board, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.history = QUndoStack(self)
        self.history.setUndoLimit(UNDO_STEPS)
        self.history.cleanChanged.connect(self.status_changed)
        self._state = _State(board, ())
        self._preview: _State | None = None

    @property
    def committed(self) -> Board:
        return self._state.board

    @property
    def board(self) -> Board:
        return (self._preview or self._state).board

    @property
    def selection(self) -> tuple[str, ...]:
        return (self._preview or self._state).selection

    @property
    def is_previewing(self) -> bool:
        return self._preview is not None

    @property
    def is_modified(self) -> bool:
        return not self.history.isClean()

    @property
    def title(self) -> str:
        return " ".join(self.committed.name.split()) or (self.path.stem if self.path else "Untitled")

    @property
    def selected(self) -> list[Thing]:
        return list((self._preview or self._state).selected)

    @property
    def selected_units(self) -> list[Unit]:
        return [thing for thing in self.selected if isinstance(thing, Unit)]

    @property
    def selected_terrain(self) -> list[Piece]:
        return [thing for thing in self.selected if isinstance(thing, Piece)]

    def select(self, ids: Iterable[str]) -> None:
        state = self._with(self.committed, ids)
        if state.selection != self.selection:
            self._state, self._preview = state, None
            self.changed.emit()

    def preview(self, board: Board, select: Iterable[str] | None = None) -> None:
        """Show a map without making it a step of history. Build each preview from `committed`."""
        self._preview = self._with(board, select)
        self.changed.emit()

    def drop_preview(self) -> None:
        if self._preview:
            self._preview = None
            self.changed.emit()

    def commit(
        self, label: str, board: Board, select: Iterable[str] | None = None, run: Hashable = None
    ) -> None:
        """Make one step of history. Steps in a row with the same `run`, such as nudges, become one."""
        try:
            require_within_limits(board, self.committed)
            if board != self.committed:
                self.history.push(_UndoStep(self, label, self._state, self._with(board, select), run))
        finally:
            self.drop_preview()

    def open(self, board: Board, path: Path | None, *, is_modified: bool = False) -> None:
        self.path, self._state, self._preview = path, _State(board, ()), None
        self.history.clear()
        if is_modified:
            self.history.resetClean()
        for signal in (self.replaced, self.committed_changed, self.status_changed, self.changed):
            signal.emit()

    def mark_saved(self, path: Path) -> None:
        self.path = path
        self.history.setClean()
        self.status_changed.emit()

    def _with(self, board: Board, select: Iterable[str] | None) -> _State:
        wanted = dict.fromkeys(self._state.selection if select is None else select)
        return _State(board, tuple(name for name in wanted if board.find(name)))

    def _restore(self, state: _State) -> None:
        left, self._state, self._preview = self._state.board, state, None
        left.forget()
        self.committed_changed.emit()
        self.changed.emit()
