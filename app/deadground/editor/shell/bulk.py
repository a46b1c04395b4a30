"""Edits and copies of very many things, worked out in the background."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter

from deadground.editor.background.derived import CANCELLED, Derived
from deadground.editor.scene.items import LayerPainter, Z
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.editor.widgets.task_bar import TaskBar
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.render.primitives.viewport import Viewport

Result = TypeVar("Result")

# Work on more things than this would freeze the window.
MOST_THINGS_AT_ONCE = 500


class _Pending(NamedTuple):
    work: Callable[[], Any]
    done: Callable[[Any], object]
    meanwhile: LayerPainter | None
    game: Board
    turn: int


class BulkWork(QObject):
    """The map can be looked over meanwhile. The next press or command waits, so edits keep their order."""

    # Carries the `MapError`.
    failed = Signal(object)

    def __init__(self, canvas: MapCanvas, task_bar: TaskBar) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._document = canvas.view.document
        self._pending: _Pending | None = None
        self._result = Derived[Any](self)
        self._result.arrived.connect(self._take)
        task_bar.watch(self._result)
        canvas.add_layer(Z.GESTURE, self._paint)
        for signal in (canvas.pressed, canvas.double_clicked, canvas.menu_wanted):
            signal.connect(self.finish)

    def run(
        self,
        doing: str,
        things: int,
        work: Callable[[], Result],
        done: Callable[[Result], object],
        meanwhile: LayerPainter | None = None,
    ) -> None:
        """`work` handles about that many `things`, and reads only immutable values. `done` makes the edit."""
        if things <= MOST_THINGS_AT_ONCE:
            done(work())
            return
        self._pending = _Pending(work, done, meanwhile, self._document.whole_game, self._document.turn)
        self._canvas.window().installEventFilter(self)
        self._result.doing = doing
        self._result.ask(object(), lambda _: work())

    @property
    def is_busy(self) -> bool:
        return self._result.is_busy

    def finish(self) -> None:
        """Call this before reading the map for another edit."""
        if self.is_busy and (pending := self._pending):
            self._result.ask(object(), lambda _: pending.work(), at_once=True)
            self._take()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A key may be for a command that the pending edit will allow, such as Delete after Paste."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            key = QKeySequence(event.keyCombination())
            barred = (action for action in self._canvas.window().actions() if not action.isEnabled())
            if any(key in action.shortcuts() for action in barred):
                self.finish()
        return False

    def _take(self) -> None:
        self._canvas.window().removeEventFilter(self)
        assert self._pending
        pending, self._pending = self._pending, None
        value, error = self._result.value, self._result.error
        self._result.clear()
        self._canvas.redraw()
        document = self._document
        if error is CANCELLED:
            return
        try:
            if error:
                raise error
            if pending.game is not document.whole_game or pending.turn != document.turn:
                raise MapError(f"{self._result.doing} was given up, since the map changed meanwhile")
            pending.done(value)
        except MapError as failure:
            self.failed.emit(failure)

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self.is_busy and self._pending and self._pending.meanwhile:
            self._pending.meanwhile(painter, viewport)
