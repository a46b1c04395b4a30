"""The open map, its undo history, and the edit in progress. Any number of views can show it."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from deadground.analysis.knowledge.intelligence import Intelligence, intelligence_of
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.side_edits import with_side_edit
from deadground.analysis.knowledge.side_map import own_game, side_map
from deadground.editor.background.derived import Derived, forget_answers
from deadground.model.board import Board, Thing
from deadground.model.changes import MapChange
from deadground.model.edits.validation import require_within_limits
from deadground.model.forces.units import Unit
from deadground.model.turns.recording import played, recorded
from deadground.model.turns.timeline import Timeline, every_unit, sharing
from deadground.render.terrain.pieces import follow_change
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import require_fitting_rules

UNDO_STEPS = 1000
# If a side's units times its turns come to more than this, its contacts are found in the background.
_MOST_LOOKS_AT_ONCE = 24


class Revision(NamedTuple):
    """One end of an undo step. `reselect` restores the selection of the view that made the edit.

    `like` is an earlier map of that turn. Its unchanged parts are reused, which keeps their caches.
    """

    game: Board
    turn: int
    like: Board
    reselect: Callable[[], None] = lambda: None


class EditStart(NamedTuple):
    """All that an edit starts from. It is immutable, so a worker may make the edit."""

    whole: Revision
    game: Board
    board: Board
    # For a side, what `board` was made with.
    known: Intelligence | None

    def edited(self, board: Board) -> Revision:
        """The revision in which its board has become this one."""
        whole_game, turn, whole, _ = self.whole
        require_within_limits(board, self.board)
        board = played(self.game, turn, self.board, board)
        if self.known is not None:
            board = with_side_edit(whole, self.board, board, self.known)
        return Revision(recorded(whole_game, turn, whole, board), turn, board)


class _UndoStep(QUndoCommand):
    """Maps are immutable and share what did not change, so one kind of step undoes anything."""

    def __init__(
        self, document: "Document", label: str, before: Revision, after: Revision, run: Hashable
    ) -> None:
        super().__init__(label)
        self.side = document.side
        self._document = document
        self._before = before
        self._after = after
        self._run = run

    def id(self) -> int:
        return -1 if self._run is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _UndoStep) or (other._run, other.side) != (self._run, self.side):
            return False
        self._after = other._after
        return True

    def undo(self) -> None:
        self._document._restore(self._before)

    def redo(self) -> None:
        self._document._restore(self._after)


class Document(QObject):
    """`committed` is the plain map of the `turn` shown, and `board` is that or a preview during a gesture.

    While a `side` is viewing, both hold only what it knows, and `game` only its own plans. So whatever reads
    them keeps secrets without knowing of any. Edit through a `ViewState`.
    """

    # Carries the `MapChange`, once for each edit, undo or frame of a drag.
    changed = Signal(object)
    # After an edit, an undo or a step to another turn.
    committed_changed = Signal()
    game_changed = Signal()
    # Another map has been opened in its place.
    replaced = Signal()
    # Another map is open, or another side is viewing. Every `Derived` of the window has been cleared, and
    # whatever else is kept from before must go too.
    switched = Signal()
    # Its path, or whether it is saved, may have changed.
    status_changed = Signal()

    def __init__(self, board: Board, window: QObject) -> None:
        super().__init__(window)
        self._window = window
        self.path: Path | None = None
        # As its file has it. This is for saving it and for making a side's map of it, never for showing.
        self.whole_game = self.game = board
        self.turn = 0
        self.side: str | None = None
        self.board = self.committed = self._whole = board = self.timeline.board(0)
        self.intelligence = Derived[Intelligence](self, "Looking for the enemy")
        self.intelligence.arrived.connect(self._show_intelligence)
        # What `committed` was made with.
        self._known = Intelligence()
        self.is_previewing = False
        self.history = QUndoStack(self)
        self.history.setUndoLimit(UNDO_STEPS)
        self.history.cleanChanged.connect(self.status_changed)
        self._change = MapChange(board, board)
        self._context: RulesContext | None = None

    @property
    def is_modified(self) -> bool:
        return not self.history.isClean()

    def may_step(self, *, back: bool) -> bool:
        """Whether there is a step to undo, or to redo. A side has only its own."""
        step = self.history.command(self.history.index() - back)
        return isinstance(step, _UndoStep) and self.side in (None, step.side)

    @property
    def timeline(self) -> Timeline:
        return Timeline.of(self.game)

    @property
    def last_turn(self) -> int:
        return len(self.game.turns)

    def show_turn(self, turn: int) -> None:
        """A turn outside the game shows the first or the last."""
        if (turn := min(max(turn, 0), self.last_turn)) != self.turn:
            self._restore(self.revision._replace(turn=turn))

    def view_as(self, side: str | None) -> None:
        """Show only what `side` knows. With None, show the referee's map."""
        if side != self.side:
            self.side = side
            forget_answers(self._window)
            self._restore(self.revision, is_switch=True)

    @property
    def revision(self) -> Revision:
        return Revision(self.whole_game, self.turn, self._whole)

    @property
    def start(self) -> EditStart:
        known = None if self.side is None else self._known
        return EditStart(self.revision, self.game, self.committed, known)

    def is_foreign(self, thing: Thing) -> bool:
        """Whether the viewing side only sees it, and cannot change it."""
        if isinstance(thing, Unit):
            return self.side not in (None, thing.side)
        return self.side is not None and (
            thing.side not in (None, "", self.side) or thing in self._known.clouds
        )

    def exportable(self) -> Board:
        """The referee's game, or the side's map with every contact on it, however long those take to find."""
        if self.side is None:
            return self.game
        return self.committed if self.intelligence.value else side_map(self.whole_game, self.side, self.turn)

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
            is_behind = self.side is not None and self._known is not (self.intelligence.latest or self._known)
            self.changed.emit(self._show_committed() if is_behind else self._step_to(self.committed))

    def push(self, label: str, before: Revision, after: Revision, run: Hashable = None) -> None:
        """Make one undo step. Consecutive steps with the same `run`, such as nudges, are merged."""
        try:
            if after.game != self.whole_game:
                require_fitting_rules(after.game)
                self.history.push(_UndoStep(self, label, before, after, run))
        finally:
            self.drop_preview()

    def open(self, board: Board, path: Path | None, *, is_modified: bool = False) -> None:
        # The new map may have been indexed as it was read.
        self._context = None
        self.path = path
        self.whole_game = self.game = board
        self.turn = 0
        self.side = None
        forget_answers(self._window)
        self.committed = self._whole = self.timeline.board(0)
        change = self._step_to(self.committed)
        self.history.clear()
        if is_modified:
            self.history.resetClean()
        for signal in (
            self.switched,
            self.replaced,
            self.game_changed,
            self.committed_changed,
            self.status_changed,
        ):
            signal.emit()
        self.changed.emit(change)

    def mirror(self, board: Board) -> None:
        """Show another state of the same map, with no undo step: for a view that cannot edit."""
        self._restore(Revision(board, 0, self.committed))

    def mark_saved(self, path: Path, game: Board) -> None:
        """The file holds `game`, which the user may have edited since."""
        self.path = path
        if game == self.whole_game:
            self.history.setClean()
        else:
            self.history.resetClean()
        self.status_changed.emit()

    def _step_to(self, board: Board, *, is_preview: bool = False) -> MapChange:
        self._change = MapChange(self.board, board)
        self.board = board
        self.is_previewing = is_preview
        follow_change(self._change.terrain)
        return self._change

    def _restore(self, revision: Revision, *, is_switch: bool = False) -> None:
        earlier = Timeline.of(self.whole_game)
        timeline = Timeline.of(revision.game)
        timeline.follow(earlier)
        turn = min(revision.turn, timeline.last)
        if turn != self.turn:
            self.intelligence.clear()
        self.whole_game = revision.game
        self.turn = turn
        self._whole = timeline.board(turn, revision.like)
        self.game = self.whole_game if self.side is None else own_game(self.whole_game, self.side)
        if self.side is not None:
            self._ask_intelligence(self.side)
        change = self._show_committed()
        revision.reselect()
        if is_switch:
            self.switched.emit()
        if earlier.game is not self.whole_game:
            earlier.game.forget()
            self.game_changed.emit()
        self.committed_changed.emit()
        self.changed.emit(change)

    def _ask_intelligence(self, side: str) -> None:
        game = self.whole_game
        turn = self.turn
        looks = len(self._whole.units_of(side)) * (turn + 1)
        self.intelligence.ask(
            (game, turn),
            lambda job: intelligence_of(ContactLog(game, job.cache), side, turn),
            at_once=looks <= _MOST_LOOKS_AT_ONCE,
        )

    def _show_intelligence(self) -> None:
        """Contacts that arrive during a gesture are shown when it ends."""
        if not self.is_previewing:
            self.changed.emit(self._show_committed())

    def _show_committed(self) -> MapChange:
        left = self.committed
        self.committed = self._whole
        if self.side is not None:
            # Until a worker has looked again, the contacts from before the last edit stay.
            self._known = self.intelligence.latest or Intelligence()
            known = side_map(self.whole_game, self.side, self.turn, self._known, self._whole)
            known = known.replace(
                terrain=sharing(known.terrain, left.terrain), units=sharing(known.units, left.units)
            )
            # Nothing new may take a hidden id. Made-up ids start with their side, so they never meet one.
            hidden = [name for unit in every_unit(self.whole_game) for name in (unit.id, unit.group) if name]
            groups = [group.id for group in self.whole_game.groups]
            self.committed = known.knowing_ids(frozenset((*self.game.taken_ids, *hidden, *groups)))
        change = self._step_to(self.committed)
        self.change_since(left).release()
        return change
