"""One side's map, for a second screen or a projector."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from deadground.analysis.overlays.cache import OverlayCache
from deadground.analysis.overlays.overlay import Request
from deadground.analysis.turns.log import ContactLog
from deadground.analysis.turns.reports import contact_report
from deadground.editor.background.jobs import Job, Worker
from deadground.editor.document.document import Document
from deadground.editor.document.view_state import ViewState
from deadground.editor.features.turns.player_caption import Caption
from deadground.editor.features.turns.trail_layer import TrailLayer
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.editor.widgets.messages import sentence
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.turns.timeline import turn_title
from deadground.model.turns.trails import Trail, trails_on
from deadground.rules.context import RulesContext

_SIZE = QSize(900, 700)
_CASCADE = QPoint(40, 40)


class Dispatch(NamedTuple):
    """All that the window is told of a turn."""

    board: Board
    turn: int
    title: str
    report: list[str]
    trails: list[Trail]


class _PlayerView(ViewState):
    """Its map has no turns, so it is told which one it shows."""

    turn = 0

    @property
    def request(self) -> Request:
        return replace(super().request, turn=self.turn)


class PlayerWindow(QWidget):
    """Its document only ever holds the side's own map, so nothing in it could show more. It has no tools."""

    closed = Signal()

    def __init__(self, side: str, name: str) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} – Deadground")
        self._side, self._name, self._cache = side, name, OverlayCache()
        self._asked: tuple[Board, int] | None = None
        self.dispatch: Dispatch | None = None
        self.workers: list[Worker] = []
        self._worker = self._new_worker()
        self.document = Document(Board(size=(1, 1)), self)
        self.view = _PlayerView(self.document, self)
        self.canvas = MapCanvas(self.view, self._new_worker)
        self.caption = Caption(self.view)
        TrailLayer(self.canvas, lambda: self.dispatch.trails if self.dispatch else ())
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.canvas, 1)
        column.addWidget(self.caption)
        self.canvas.setToolTip("Click a unit for its own view. F11 fills the screen, and 0 fits the table.")
        self.canvas.pressed.connect(self._point_at)
        self.canvas.double_clicked.connect(lambda: self._fill_screen(not self.isFullScreen()))
        self.canvas.key_pressed.connect(self._take_key)

    def _new_worker(self) -> Worker:
        worker = Worker(self)
        worker.failed.connect(self._fail)
        self.workers.append(worker)
        return worker

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, MapError):
            raise error
        self.caption.say(self._name, [sentence(error)])

    def show_beside(self, referee: QWidget, number: int) -> None:
        """On another screen, if there is one."""
        others = [screen for screen in QGuiApplication.screens() if screen is not referee.screen()]
        room = (others[(number - 1) % len(others)] if others else referee.screen()).availableGeometry()
        self.resize(_SIZE.boundedTo(room.size() * 0.85))
        self.move(room.topLeft() + _CASCADE * number)
        self.show()

    def show_game(self, game: Board, turn: int) -> None:
        if self._asked and self._asked[0] is game and self._asked[1] == turn:
            return
        self._asked, side, cache = (game, turn), self._side, self._cache

        def work(_: Job) -> Dispatch:
            log = ContactLog(game, RulesContext(game), cache)
            board, title = log.known_map(side, turn), turn_title(game, turn, with_name=False)
            trails = trails_on(log.timeline, turn, board, side)
            return Dispatch(board, turn, title, contact_report(log, side, turn), trails)

        self._worker.start(work, self._receive)

    def _receive(self, dispatch: Dispatch) -> None:
        is_new_table = self.dispatch is None or self.dispatch.board.size != dispatch.board.size
        self.dispatch, self.view.turn = dispatch, dispatch.turn
        if is_new_table:
            self.document.open(dispatch.board, None)
        else:
            self.document.mirror(dispatch.board)
        self.view.set(as_side=self._side, watched=tuple(unit.id for unit in self.view.watched))
        self.caption.say(f"{self._name} · {dispatch.title}", dispatch.report)

    def _point_at(self, pointer: Pointer) -> None:
        """A click on one of the side's units shows that unit's view, and any other the whole side's."""
        own = [unit.id for unit in self.canvas.units.at(pointer.at) if unit.side == self._side]
        self.view.set(watched=tuple(own[:1]))
        self.canvas.start_pan(pointer.pos)

    def _take_key(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_F11, Qt.Key.Key_Escape):
            self._fill_screen(event.key() == Qt.Key.Key_F11 and not self.isFullScreen())
        elif event.key() == Qt.Key.Key_0:
            self.canvas.fit()

    def _fill_screen(self, fills: bool) -> None:
        if fills != self.isFullScreen():
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def closeEvent(self, event: QCloseEvent) -> None:
        for worker in self.workers:
            worker.close()
        self.closed.emit()
