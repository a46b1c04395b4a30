"""The picture being traced over: the bar and commands that fade, lock and remove it."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QPushButton, QSlider, QWidget

from deadground.editor.features.backdrop.edits import UnlockedPicture, with_picture
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.inputs import Switch
from deadground.editor.widgets.layouts import hbox
from deadground.editor.widgets.messages import plain_label
from deadground.model.board import Board


class PictureBar(QWidget):
    """Above the map, while that shows a picture."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._document = bench.document
        self._opacity = QSlider(Qt.Orientation.Horizontal)
        self._opacity.setRange(0, 100)
        self._opacity.setSingleStep(5)
        self._opacity.setAccessibleName("Picture opacity")
        self._opacity.setFixedWidth(140)
        self._percent = plain_label()
        self._note = plain_label(wraps=True)
        self._locked = Switch("Locked")
        self._percent.setFixedWidth(self.fontMetrics().horizontalAdvance("100% "))
        self._note.setWordWrap(False)
        remove = QPushButton("Remove picture")
        controls = plain_label("Picture opacity"), self._opacity, self._percent, self._locked
        self.setLayout(hbox(*controls, (self._note, 1), remove, margins=(8, 2, 4, 2)))
        for control in (self._opacity, self._locked, remove):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._opacity.valueChanged.connect(self._fade)
        self._opacity.sliderReleased.connect(lambda: self._bench.view.commit("Fade picture", self._faded()))
        self._locked.edited.connect(self.toggle_lock)
        remove.clicked.connect(self.remove)
        bench.view.rested.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        backdrop = self._document.committed.backdrop
        self.setVisible(backdrop is not None and "backdrop" not in self._bench.view.options.hidden)
        if backdrop and not self._opacity.isSliderDown():
            with QSignalBlocker(self._opacity):
                self._opacity.setValue(round(backdrop.opacity * 100))
            self._percent.setText(f"{self._opacity.value()}%")
            self._locked.display(backdrop.locked)
            self._note.setText("" if backdrop.locked else "Drag the picture, or its corners.")

    def _faded(self) -> Board:
        return with_picture(self._document.committed, opacity=self._opacity.value() / 100)

    def _fade(self, percent: int) -> None:
        self._percent.setText(f"{percent}%")
        if self._opacity.isSliderDown():
            self._bench.view.preview(self._faded())
        else:
            self._bench.view.commit("Fade picture", self._faded(), run="fade picture")

    def is_locked(self) -> bool:
        backdrop = self._document.committed.backdrop
        return backdrop is not None and backdrop.locked

    def toggle_lock(self) -> None:
        unlocks = self.is_locked()
        label = "Unlock picture" if unlocks else "Lock picture"
        self._bench.view.commit(label, with_picture(self._document.committed, locked=not unlocks))
        if unlocks:
            self._bench.toolbox.choose_first()

    def remove(self) -> None:
        self._bench.view.commit("Remove picture", self._document.committed.replace(backdrop=None))


def install(bench: Workbench) -> None:
    bar = PictureBar(bench)
    bench.add_above_map(bar)
    bench.selectables.append(UnlockedPicture(bench))
    command = partial(Command, "Map", group=5, enabled=lambda: bench.document.committed.backdrop)
    bench.add_commands(
        command("&Lock the picture", bar.toggle_lock, checked=bar.is_locked),
        command("Remove the &picture", bar.remove),
    )
