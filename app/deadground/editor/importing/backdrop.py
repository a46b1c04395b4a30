"""The picture being traced over: its opacity and lock, and moving, resizing and removing it."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSlider, QWidget

from deadground.editor.canvas.view import Pointer
from deadground.editor.commands import Command
from deadground.editor.picking import things_at
from deadground.editor.tools.base import Edit, Gesture, Handle, Selectable, offset
from deadground.editor.widgets.inputs import Switch
from deadground.editor.widgets.messages import plain_label
from deadground.editor.workbench import Workbench
from deadground.model.backdrop import Backdrop
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.render.frame import Frame

_LEAST_SHRINK = 0.02


def _changed(board: Board, **fields: Any) -> Board:
    return board.but(backdrop=board.backdrop and board.backdrop.checked(**fields))


def _corner(backdrop: Backdrop, across: int, down: int) -> Point:
    return backdrop.at[0] + across * backdrop.size[0], backdrop.at[1] + down * backdrop.size[1]


class _Move(Edit):
    label = "Move picture"

    def edited(self, board: Board, pointer: Pointer) -> Board:
        assert board.backdrop
        (x, y), (across, down) = board.backdrop.at, offset(self.start.at, pointer.at)
        return _changed(board, at=(self.bench.canvas.tidy(x + across), self.bench.canvas.tidy(y + down)))

    def click(self, pointer: Pointer) -> None:
        self.bench.document.select([])


class _Resize(Edit):
    """About the opposite corner, keeping its shape."""

    label = "Resize picture"

    def __init__(self, across: int, down: int, bench: Workbench, start: Pointer) -> None:
        super().__init__(bench, start)
        self._across, self._down = across, down

    def edited(self, board: Board, pointer: Pointer) -> Board:
        backdrop = board.backdrop
        assert backdrop
        fixed = _corner(backdrop, 1 - self._across, 1 - self._down)
        diagonal, pull = (
            QPointF(*offset(fixed, end)) for end in (_corner(backdrop, self._across, self._down), pointer.at)
        )
        factor = max(
            QPointF.dotProduct(pull, diagonal) / QPointF.dotProduct(diagonal, diagonal), _LEAST_SHRINK
        )
        width, depth = (round(side * factor, 3) for side in backdrop.size)
        at = fixed[0] - (1 - self._across) * width, fixed[1] - (1 - self._down) * depth
        return _changed(board, at=(round(at[0], 3), round(at[1], 3)), size=(width, depth))


class _Unlocked(Selectable):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    def _backdrop(self) -> Backdrop | None:
        backdrop = self._bench.document.board.backdrop
        is_free = backdrop and not backdrop.locked and "backdrop" not in self._bench.session.options.hidden
        return backdrop if is_free else None

    def handles(self, frame: Frame) -> list[Handle]:
        if not (backdrop := self._backdrop()):
            return []
        hint = "Drag to resize the picture."
        return [
            Handle(frame.to_view(_corner(backdrop, *corner)), "square", hint, partial(_Resize, *corner))
            for corner in ((0, 0), (1, 0), (1, 1), (0, 1))
        ]

    def grab(self, pointer: Pointer) -> Gesture | None:
        bench, backdrop = self._bench, self._backdrop()
        if not backdrop or pointer.shift or things_at(bench.session, bench.canvas.frame, pointer.at):
            return None
        x, y = offset(backdrop.at, pointer.at)
        return _Move(bench, pointer) if 0 <= x <= backdrop.size[0] and 0 <= y <= backdrop.size[1] else None


class PictureBar(QWidget):
    """Above the map, while that shows a picture."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._document = bench, bench.document
        self._opacity = QSlider(Qt.Orientation.Horizontal)
        self._opacity.setRange(0, 100)
        self._opacity.setSingleStep(5)
        self._opacity.setAccessibleName("Picture opacity")
        self._opacity.setFixedWidth(140)
        self._percent, self._note, self._locked = plain_label(), plain_label(wraps=True), Switch("Locked")
        self._percent.setFixedWidth(self.fontMetrics().horizontalAdvance("100% "))
        self._note.setWordWrap(False)
        remove = QPushButton("Remove picture")
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 2, 4, 2)
        row.addWidget(plain_label("Picture opacity"))
        for widget in (self._opacity, self._percent, self._locked):
            row.addWidget(widget)
        row.addWidget(self._note, 1)
        row.addWidget(remove)
        for control in (self._opacity, self._locked, remove):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._opacity.valueChanged.connect(self._fade)
        self._opacity.sliderReleased.connect(lambda: self._document.commit("Fade picture", self._faded()))
        self._locked.edited.connect(self.toggle_lock)
        remove.clicked.connect(self.remove)
        bench.session.rested.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        backdrop = self._document.committed.backdrop
        self.setVisible(backdrop is not None and "backdrop" not in self._bench.session.options.hidden)
        if backdrop and not self._opacity.isSliderDown():
            self._opacity.blockSignals(True)
            self._opacity.setValue(round(backdrop.opacity * 100))
            self._opacity.blockSignals(False)
            self._percent.setText(f"{self._opacity.value()}%")
            self._locked.display(backdrop.locked)
            self._note.setText("" if backdrop.locked else "Drag the picture, or its corners.")

    def _faded(self) -> Board:
        return _changed(self._document.committed, opacity=self._opacity.value() / 100)

    def _fade(self, percent: int) -> None:
        self._percent.setText(f"{percent}%")
        if self._opacity.isSliderDown():
            self._document.preview(self._faded())
        else:
            self._document.commit("Fade picture", self._faded(), run="fade picture")

    def is_locked(self) -> bool:
        backdrop = self._document.committed.backdrop
        return backdrop is not None and backdrop.locked

    def toggle_lock(self) -> None:
        unlocks = self.is_locked()
        label = "Unlock picture" if unlocks else "Lock picture"
        self._document.commit(label, _changed(self._document.committed, locked=not unlocks))
        if unlocks:
            self._bench.toolbox.choose_first()

    def remove(self) -> None:
        self._document.commit("Remove picture", self._document.committed.but(backdrop=None))


def install(bench: Workbench) -> None:
    bar = PictureBar(bench)
    bench.add_above_map(bar)
    bench.selectables.append(_Unlocked(bench))
    command = partial(Command, "Map", group=5, enabled=lambda: bench.document.committed.backdrop)
    bench.add_command(command("&Lock the picture", bar.toggle_lock, checked=bar.is_locked))
    bench.add_command(command("Remove the &picture", bar.remove))
