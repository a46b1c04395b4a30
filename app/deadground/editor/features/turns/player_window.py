"""One side's map, for a second screen or a projector."""

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QWidget

from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import SideTurn, side_turn
from deadground.editor.background.derived import Derived, finish_background_work
from deadground.editor.document.document import Document
from deadground.editor.document.view_state import ViewState
from deadground.editor.features.turns.player_caption import Caption
from deadground.editor.features.turns.reference_layer import add_reference_layer
from deadground.editor.features.turns.trail_layer import TrailLayer
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.map_canvas import MapCanvas
from deadground.editor.widgets.layouts import vbox
from deadground.editor.widgets.messages import sentence
from deadground.model.board import Board

_SIZE = QSize(900, 700)
_CASCADE = QPoint(40, 40)


class PlayerWindow(QWidget):
    """Its document only ever holds the side's own map, so nothing in it could show more. It has no tools."""

    closed = Signal()

    def __init__(self, side: str, name: str) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} – Deadground")
        self._side = side
        self._name = name
        self._turn = Derived[SideTurn](self)
        self._turn.arrived.connect(self._show_turn)
        self.document = Document(Board(size=(1, 1)), self)
        self.view = ViewState(self.document, self)
        self.canvas = MapCanvas(self.view)
        self.caption = Caption(self.view)
        TrailLayer(self.canvas)
        add_reference_layer(self.canvas)
        self.setLayout(vbox((self.canvas, 1), self.caption, margins=0, spacing=0))
        self.canvas.setToolTip("Click a unit for its own view. F11 fills the screen, and 0 fits the table.")
        self.canvas.pressed.connect(self._point_at)
        self.canvas.double_clicked.connect(lambda: self._fill_screen(not self.isFullScreen()))
        self.canvas.key_pressed.connect(self._take_key)

    def show_beside(self, referee: QWidget, number: int) -> None:
        """On another screen, if there is one."""
        others = [screen for screen in QGuiApplication.screens() if screen is not referee.screen()]
        room = (others[(number - 1) % len(others)] if others else referee.screen()).availableGeometry()
        self.resize(_SIZE.boundedTo(room.size() * 0.85))
        self.move(room.topLeft() + _CASCADE * number)
        self.show()

    def show_game(self, game: Board, turn: int) -> None:
        side = self._side
        self._turn.ask((game, turn), lambda job: side_turn(ContactLog(game, job.cache), side, turn))

    def _show_turn(self) -> None:
        if not self._turn.value:
            self.caption.say(self._name, [sentence(self._turn.error or "")])
            return
        board, title, report = self._turn.value
        if self.document.board.size == board.size:
            self.document.mirror(board)
        else:
            self.document.open(board, None)
        self.caption.say(f"{self._name} · {title}", report)

    def _point_at(self, pointer: Pointer) -> None:
        """A click on one of the side's units shows that unit's view, and any other the whole side's."""
        own = [unit.id for unit in self.canvas.units_at(pointer.at) if unit.side == self._side]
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
        finish_background_work(self)
        self.closed.emit()
