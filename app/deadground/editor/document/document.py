"""The open map, its undo history, and the edit in progress. Any number of views can show it."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from deadground.model.board import Board
from deadground.model.changes import MapChange
from deadground.model.turns.recording import played
from deadground.model.turns.timeline import Timeline
from deadground.render.terrain.pieces import follow_change
from deadground.rules.context import RulesContext

UNDO_STEPS = 1000


class Revision(NamedTuple):
    """One end of an undo step. `reselect` restores the selection of the view that made the edit.

    `like` is a map of that turn whose unchanged parts are reused, so that what is cached for them survives.
    """

    game: Board
    turn: int
    like: Board
    reselect: Callable[[], None] = lambda: None


class _UndoStep(QUndoCommand):
    """Maps are immutable and share what did not change, so one kind of step undoes anything."""

    def __init__(
        self, document: "Document", label: str, before: Revision, after: Revision, run: Hashable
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
    """`game` is the whole map as its file has it, and `committed` is the plain map of the `turn` shown.

    `board` is `committed`, or a preview during a gesture. Edit it through a `ViewState`.
    """

    # Carries the `MapChange`, once for each edit, undo or frame of a drag.
    changed = Signal(object)
    # After an edit, an undo or a step to another turn.
    committed_changed = Signal()
    game_changed = Signal()
    # Another map has been opened in its place.
    replaced = Signal()
    # Its path, or whether it is saved, may have changed.
    status_changed = Signal()

    def __init__(self, board: Board, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.game, self.turn = board, 0
        self.board = self.committed = board = self.timeline.board(0)
        self.is_previewing = False
        self.history = QUndoStack(self)
        self.history.setUndoLimit(UNDO_STEPS)
        self.history.cleanChanged.connect(self.status_changed)
        self._change = MapChange(board, board)
        self._context: RulesContext | None = None

    @property
    def is_modified(self) -> bool:
        return not self.history.isClean()

    @property
    def timeline(self) -> Timeline:
        return Timeline.of(self.game)

    @property
    def last_turn(self) -> int:
        return len(self.game.turns)

    def show_turn(self, turn: int) -> None:
        """Or the nearest that there is."""
        if (turn := min(max(turn, 0), self.last_turn)) != self.turn:
            self._restore(Revision(self.game, turn, self.committed))

    @property
    def title(self) -> str:
        return " ".join(self.committed.name.split()) or (self.path.stem if self.path else "Untitled")

    @property
    def context(self) -> RulesContext:
        """`board` under its own rules. Updated on demand, so that a drag need not wait for indexing."""
        if not self._context:
            self._context = RulesContext(self.board)
        elif self._context.board is not self.board:
            self._context = self._context.after(self.change_since(self._context.board))
        return self._context

    def change_since(self, earlier: Board) -> MapChange:
        """For readers that update on demand: the latest change, or one that spans the steps they missed."""
        return self._change if self._change.before is earlier else MapChange(earlier, self.board)

    def show_preview(self, board: Board) -> None:
        """Show a map without making an undo step. Build each preview from `committed`."""
        board = played(self.game, self.turn, self.committed, board)
        self.changed.emit(self._step_to(board, is_preview=True))

    def drop_preview(self) -> None:
        if self.is_previewing:
            self.changed.emit(self._step_to(self.committed))

    def push(self, label: str, before: Revision, after: Revision, run: Hashable = None) -> None:
        """Make one undo step. Consecutive steps with the same `run`, such as nudges, are merged."""
        try:
            if after.game != self.game:
                self.history.push(_UndoStep(self, label, before, after, run))
        finally:
            self.drop_preview()

    def open(self, board: Board, path: Path | None, *, is_modified: bool = False) -> None:
        # The new map may have been indexed as it was read.
        self.path, self.game, self.turn, self._context = path, board, 0, None
        self.committed = self.timeline.board(0)
        change = self._step_to(self.committed)
        self.history.clear()
        if is_modified:
            self.history.resetClean()
        for signal in (self.replaced, self.game_changed, self.committed_changed, self.status_changed):
            signal.emit()
        self.changed.emit(change)

    def mirror(self, board: Board) -> None:
        """Show another state of the same map, with no undo step: for a view that cannot edit."""
        self._restore(Revision(board, 0, self.committed))

    def mark_saved(self, path: Path, game: Board) -> None:
        """The file holds `game`, which the user may have edited since."""
        self.path = path
        if game is self.game or game == self.game:
            self.history.setClean()
        else:
            self.history.resetClean()
        self.status_changed.emit()

    def _step_to(self, board: Board, *, is_preview: bool = False) -> MapChange:
        self._change = MapChange(self.board, board)
        self.board, self.is_previewing = board, is_preview
        follow_change(self._change.terrain)
        return self._change

    def _restore(self, revision: Revision) -> None:
        left, earlier, self.game = self.committed, self.timeline, revision.game
        self.timeline.follow(earlier)
        self.turn = min(revision.turn, self.last_turn)
        self.committed = self.timeline.board(self.turn, revision.like)
        change = self._step_to(self.committed)
        self.change_since(left).release()
        revision.reselect()
        if earlier.game is not self.game:
            earlier.game.forget()
            self.game_changed.emit()
        self.committed_changed.emit()
        self.changed.emit(change)
