"""Keeps the overlay up with the map: a draft during a drag, and in full when the hand rests."""

import math
import time
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from deadground.analysis.overlays.builder import overlay_of
from deadground.analysis.overlays.overlay import Overlay, Request
from deadground.editor.background.derived import Derived, Job, State
from deadground.editor.background.timers import single_shot
from deadground.editor.document.view_state import ViewState
from deadground.model.board import Board
from deadground.model.changes import MapChange
from deadground.rules.context import RulesContext

# A draft that takes longer than this is computed on a worker, and lags behind the drag.
QUICK_DRAFT_SECONDS = 0.03
_UNNOTICED_SECONDS = 0.2
_PAUSE_MS = 250
_NO_OVERLAY = Overlay()


class _Answer(NamedTuple):
    context: RulesContext
    board: Board
    request: Request
    overlay: Overlay
    # Shown once the map has changed: the shading only, since old badges and routes would be wrong.
    shading: Overlay
    # Shown while it is just behind a drag: the shading and the badges, which would otherwise flicker.
    trailing: Overlay
    seconds: float


def _answer(board: Board, request: Request, draft: bool, context: RulesContext | None, job: Job) -> _Answer:
    """`context` is of this map or an earlier one, so that only the pieces that changed are indexed."""
    # CPU time, so that a busy machine is not mistaken for a slow map.
    started = time.thread_time()
    if context is None:
        context = RulesContext(board)
    elif context.board is not board:
        context = context.after(MapChange(context.board, board))
    overlay = overlay_of(context, request, job.cache, draft=draft)
    trailing = replace(overlay, routes={}, threats=())
    shading = replace(trailing, sightings={})
    return _Answer(context, board, request, overlay, shading, trailing, time.thread_time() - started)


class LiveOverlay(QObject):
    # The map needs painting again.
    changed = Signal()
    # Carries the `MapError`.
    failed = Signal(object)

    def __init__(self, view: ViewState, parent: QObject) -> None:
        super().__init__(parent)
        self._view = view
        self._answer = Derived[_Answer](self)
        self._asked: tuple[Board, Request] | None = None
        self._draft_seconds = math.inf
        self._is_settling = False
        # Changes that arrive together, such as mouse moves, share one draft.
        self._soon = single_shot(self, 0, self._draft)
        self._pause = single_shot(self, _PAUSE_MS, self._settle)
        self._answer.arrived.connect(self._show)
        view.changed.connect(self._soon.start)

    @property
    def _current(self) -> _Answer | None:
        """The answer, draft or settled, if it is about the map as it is now."""
        answer = self._answer.latest
        return (
            answer
            if answer and answer.board is self._view.board and answer.request == self._view.request
            else None
        )

    @property
    def state(self) -> State:
        return "fresh" if self._current else "stale" if self._answer.latest else "pending"

    @property
    def is_settled(self) -> bool:
        return self.state == "fresh" and not self.overlay.is_draft

    @property
    def overlay(self) -> Overlay:
        if answer := self._current:
            return answer.overlay
        if not (last := self._answer.latest):
            return _NO_OVERLAY
        is_just_behind = self._view.document.is_previewing and self._draft_seconds < _UNNOTICED_SECONDS
        return last.trailing if is_just_behind else last.shading

    @property
    def answered_board(self) -> Board | None:
        """The map that `overlay` was computed for. It lags behind the one on screen while drafts are slow."""
        return self._answer.latest.board if self._answer.latest else None

    def _draft(self) -> None:
        board = self._view.board
        request = self._view.request
        last = self._asked
        if last and (last[1].units, last[1].focus) != (request.units, request.focus):
            self._answer.clear()
        if self._current and last and last[0] is board and last[1] == request:
            self._show()
            return
        self._pause.stop()
        self._asked = board, request
        is_quick = self._is_quick(board, request)
        # A running draft is left to finish, but a settled overlay of an older map is not worth the wait.
        self._ask(board, request, draft=True, at_once=is_quick, patient=not self._is_settling)
        self._show()

    def _is_quick(self, board: Board, request: Request) -> bool:
        """Whether to draft on this thread. The last draft's time is a guide until rules or terrain change."""
        if not (last := self._answer.latest) or self._draft_seconds >= QUICK_DRAFT_SECONDS:
            return False
        if request.focus not in ("selection", "positions") or not request.units:
            return False
        if len(request.units) > 1:
            # Their views are kept, so a draft is quick only until something that they all depend on changes.
            return (
                board.terrain is last.board.terrain
                and MapChange(last.board, board).fields <= {"units"}
                and request == last.request
                and self._view.selection == request.units
            )
        return (board.rules, len(board.terrain)) == (last.board.rules, len(last.board.terrain))

    def _ask(
        self, board: Board, request: Request, *, draft: bool, at_once: bool = False, patient: bool = False
    ) -> None:
        last = self._answer.latest
        self._is_settling = not draft
        context = self._view.document.context if at_once else last and last.context
        work = partial(_answer, board, request, draft, context)
        self._answer.ask((id(board), board, request, draft), work, at_once=at_once, patient=patient)

    def _show(self) -> None:
        if error := self._answer.error:
            self._answer.latest = None
            self.failed.emit(error)
        elif (answer := self._answer.latest) and answer.overlay.is_draft:
            self._draft_seconds = answer.seconds
            if self._current and not self._answer.is_busy:
                self._pause.start(_PAUSE_MS if self._view.document.is_previewing else 0)
        self.changed.emit()

    def _settle(self) -> None:
        if answer := self._current:
            self._ask(answer.board, answer.request, draft=False)
