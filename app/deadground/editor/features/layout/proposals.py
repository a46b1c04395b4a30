"""What the dialogs that propose a new table share: options, pictures, progress and one undo step."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialogButtonBox,
    QGridLayout,
    QProgressBar,
    QSizePolicy,
)

from deadground.analysis.progress import Progress
from deadground.editor.background.derived import Derived
from deadground.editor.features.layout.own_kit import kit_field, own_kit
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.form import Field, Form
from deadground.editor.widgets.layouts import STRETCH, fill, hbox, vbox
from deadground.editor.widgets.messages import ErrorLabel, plain_label
from deadground.model.board import Board
from deadground.render.primitives.pens import pen
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.theme import Theme
from deadground.render.units.painting import paint_units
from deadground.rules.cache import ResultCache

Result = TypeVar("Result")

_FORM_WIDTH = 250
_INSET = 5
# Tables are drawn at least this wide, and shrunk, so that their trees and lines keep their proportions.
_DRAWN_WIDTH = 760


class TablePicture(QAbstractButton):
    """A table with a caption, which is the button's text. With no table it is an empty place."""

    opened = Signal()

    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__()
        self.board: Board | None = None
        self._theme = theme
        self._cache = ResultCache()
        self.setAccessibleName(name)
        self.setMinimumSize(180, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.display(None)

    def display(self, board: Board | None, caption: str = "") -> None:
        self.board = board
        self.setText(caption)
        self.setEnabled(board is not None)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height() + 4
        palette = self.palette()
        room = QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET - line)
        with QPainter(self) as painter:
            if not self.board:
                painter.fillRect(room, palette.alternateBase())
                return
            picture = self._cache.get(
                "picture", (self.board, room), partial(self._picture_within, room, self.board)
            )
            box = QRectF(room.topLeft(), picture.deviceIndependentSize())
            box.moveCenter(room.center())
            painter.drawPixmap(box.topLeft().toPoint(), picture)
            caption = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(
                QRectF(0, box.bottom() + _INSET, self.width(), line), Qt.AlignmentFlag.AlignCenter, caption
            )
            if self.isChecked():
                painter.setPen(pen(palette.highlight().color(), 4, sharp=True))
                painter.drawRect(box.adjusted(-2, -2, 2, 2))

    def _picture_within(self, room: QRectF, board: Board) -> QPixmap:
        width, height = board.size
        ratio = self.devicePixelRatioF()
        scale = min(room.width() / width, room.height() / height)
        picture = QPixmap(max(1, round(width * scale * ratio)), max(1, round(height * scale * ratio)))
        picture.setDevicePixelRatio(ratio)
        drawn = max(scale, _DRAWN_WIDTH / max(board.size))
        viewport = Viewport(0, 0, drawn, width * drawn, height * drawn, vector=True)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale / drawn, scale / drawn)
            paint_terrain(painter, viewport, board, self._theme, ("backdrop", "names", "levels"))
            paint_units(painter, viewport, board, self._theme, {}, labels=False)
        return picture


class ProposalDialog(Dialog):
    """The map changes only when the dialog is accepted. Closing it stops the work."""

    previews = True

    def __init__(self, bench: Workbench, title: str) -> None:
        super().__init__(bench, title)
        self.bench = bench
        self.board = bench.document.committed
        self.proposed: Board | None = None
        self.options: dict[str, Any] = {"kit": own_kit(self.board)}
        self._result = Derived[Any](self)
        self._done: Callable[[Any], None] = lambda _: None
        self._result.arrived.connect(self._finish)
        self.form = Form(self.change)
        self.form.setFixedWidth(_FORM_WIDTH)
        self.note = plain_label(wraps=True)
        self.error_label = ErrorLabel()
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedHeight(6)
        self._result.progressed.connect(self._advance)
        self._accept = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._accept.setText("Use this table")
        self.pictures = QGridLayout()
        for widget in (self.error_label, self.note):
            widget.setMaximumWidth(_FORM_WIDTH)
        side = vbox(self.form, self.error_label, self.note, STRETCH)
        fill(self.column, (hbox(side, (self.pictures, 1)), 1), self.bar)

    def fields(self) -> list[Field]:
        """Those under the choice of kit. Each reads `options`, and its `put` gives the ones that change."""
        raise NotImplementedError

    def start(self) -> None:
        """Start work on the options as they are now."""
        raise NotImplementedError

    def change(self, changes: dict[str, Any]) -> None:
        if self.options | changes != self.options:
            self.options = self.options | changes
            kit = kit_field(self, self.board, self.options["kit"], lambda kit: {"kit": kit})
            self.form.display([kit, *self.fields()], [self.options], self.board.scale)
            self.offer(None)
            self.start()

    def offer(self, board: Board | None) -> None:
        self.proposed = board
        self._accept.setEnabled(board is not None)
        self._accept.setDefault(board is not None)

    def work(self, make: Callable[[Progress], Result], done: Callable[[Result], None]) -> None:
        """In place of any work that is running. A `MapError` is shown beside the options."""
        self.error_label.say(None)
        self._done = done
        self._result.ask(object(), lambda job: make(job.progress))

    def _finish(self) -> None:
        self.bar.reset()
        self.error_label.say(self._result.error)
        if not self._result.error:
            self._done(self._result.value)

    def _advance(self, fraction: float) -> None:
        self.bar.setValue(round(100 * fraction))

    def propose(self) -> None:
        # Otherwise Cancel has the focus, as the only button enabled at first, and takes Enter.
        next(iter(self.form.inputs.values())).setFocus()
        if self.ask() and self.proposed:
            self.bench.view.commit(self.windowTitle(), self.proposed, ())
            self.bench.canvas.fit()
