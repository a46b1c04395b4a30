"""Recomputes the overlay: coarse during a drag, in full when idle."""

import time
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from deadground.analysis.overlays.builder import overlay_of
from deadground.analysis.overlays.overlay import Overlay, Request
from deadground.editor.background.jobs import Job, Worker
from deadground.editor.document.view_state import ViewState
from deadground.model.board import Board
from deadground.model.changes import MapChange
from deadground.rules.context import RulesContext

# A draft that takes longer than this is computed on a worker, and lags behind the drag.
_QUICK_SECONDS = 0.03
_PAUSE_MS = 250
# Under any-part ends, a squad shares one cast.
_MOST_MODELS = 12


class _Question(NamedTuple):
    board: Board
    request: Request

    def is_same(self, other: "_Question | None") -> bool:
        return other is not None and other.board is self.board and other.request == self.request

    @property
    def whose(self) -> tuple[object, ...]:
        return self.request.units, self.request.focus, self.request.as_side

    def costs_as(self, other: "_Question") -> bool:
        """A draft's time depends on the rules and the terrain, and little on where the unit stands."""
        return (self.board.rules, len(self.board.terrain)) == (other.board.rules, len(other.board.terrain))


class LiveOverlay(QObject):
    # The map needs painting again.
    changed = Signal()

    def __init__(self, view: ViewState, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.overlay = Overlay()
        self._view, self._worker = view, worker
        self._answered: _Question | None = None
        self._whose: object = None
        self._last_context: RulesContext | None = None
        self._is_drafting = False
        self._was_quick = False
        # Changes that arrive together, such as mouse moves, share one draft.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draft)
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._settle)
        view.changed.connect(self._soon.start)
        view.document.replaced.connect(self._clear)
        worker.failed.connect(self._stop_drafting)

    @property
    def is_settled(self) -> bool:
        return self._question().is_same(self._answered) and not self.overlay.is_draft

    @property
    def answered_board(self) -> Board | None:
        """The map that `overlay` was computed for. It lags behind the one on screen while drafts are slow."""
        return self._answered.board if self._answered else None

    def _question(self) -> _Question:
        return _Question(self._view.document.board, self._view.request)

    def _clear(self) -> None:
        self._worker.cancel()
        self._pause.stop()
        self.overlay, self._answered, self._is_drafting, self._was_quick = Overlay(), None, False, False

    def _stop_drafting(self) -> None:
        self._is_drafting = False

    def _draft(self) -> None:
        question = self._question()
        # Discard the overlay and any pending job when its units or the viewing side change.
        if question.whose != self._whose:
            self._clear()
            self._whose = question.whose
        if question.is_same(self._answered) and not self._view.is_catching_up:
            self._wait_to_settle()
        elif self._is_quick(question):
            self._worker.cancel()
            self._is_drafting = False
            self._show_draft(question, self._timed_draft(question, None))
        else:
            # A running draft is left to finish, or a steady drag would never show one.
            if not self._is_drafting:
                self._is_drafting = True
                self._pause.stop()
                self._worker.start(
                    lambda job: self._timed_draft(question, job),
                    lambda timed: self._show_draft(question, timed),
                )
        self.changed.emit()

    def _is_quick(self, question: _Question) -> bool:
        is_like_the_last = self._answered is not None and question.costs_as(self._answered)
        return self._was_quick and is_like_the_last and not self._view.is_catching_up

    def _compute(self, question: _Question, job: Job | None, *, draft: bool) -> Overlay:
        board, last = question.board, self._last_context
        if job and last and last.board.terrain is not board.terrain:
            # This indexes only the pieces that changed, and the context below finds that index.
            last.after(MapChange(last.board, board))
        context = self._last_context = RulesContext(board) if job else self._view.document.context
        return overlay_of(context, question.request, self._view.cache, draft=draft)

    def _timed_draft(self, question: _Question, job: Job | None) -> tuple[Overlay, float]:
        # CPU time, so that a busy machine is not mistaken for a slow map.
        started = time.thread_time()
        return self._compute(question, job, draft=True), time.thread_time() - started

    def _show_draft(self, question: _Question, timed: tuple[Overlay, float]) -> None:
        self.overlay, self._answered, self._is_drafting = timed[0], question, False
        # With several units, a draft is quick only until something that they all depend on changes.
        most = _MOST_MODELS if self._view.document.context.is_any_part else 1
        is_single = 0 < len(question.request.units) <= most and question.request.focus in (
            "selection",
            "positions",
        )
        self._was_quick = timed[1] < _QUICK_SECONDS and is_single
        self._view.catch_up()
        self.changed.emit()
        if question.is_same(self._question()):
            self._wait_to_settle()
        else:
            self._soon.start()

    def _wait_to_settle(self) -> None:
        if self.overlay.is_draft and not self._worker.is_busy:
            self._pause.start(_PAUSE_MS if self._view.document.is_previewing else 0)

    def _settle(self) -> None:
        question = self._question()
        if question.is_same(self._answered) and not self._worker.is_busy:
            self._worker.start(
                lambda job: self._compute(question, job, draft=False),
                lambda overlay: self._show(question, overlay),
            )

    def _show(self, question: _Question, overlay: Overlay) -> None:
        if question.is_same(self._question()):
            self.overlay = overlay
            self.changed.emit()
