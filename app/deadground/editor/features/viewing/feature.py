"""Zoom and scrolling, and what the status bar says of the pointer and the table."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLabel

from deadground.editor.features.viewing.overlay_toggles import add_overlay_toggles
from deadground.editor.features.viewing.themes import add_theme_commands
from deadground.editor.folders import settings
from deadground.editor.scene.canvas import Canvas, Pointer, Scrolling
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.model.edits.transforms import bounds_of
from deadground.text.lengths import format_number

_ZOOM = 1.5
_SCROLLING: dict[Scrolling, str] = {
    "by device": "A wheel zooms and a touchpad pans",
    "zooms": "Always zooms",
    "pans": "Always pans",
}


class _PointerPosition(QLabel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setAccessibleName("Pointer position")
        # Unless its size is fixed, each new text lays out the whole window again.
        self.setFixedSize(self.fontMetrics().size(0, "0000 · 00000.0 cm, 00000.0 cm"))
        self._document = bench.document
        self._text = ""
        bench.canvas.moved.connect(self._follow)
        bench.live.changed.connect(self._show)
        bench.document.replaced.connect(self._forget)

    def _follow(self, pointer: Pointer) -> None:
        board = self._document.board
        self._text = ", ".join(map(board.scale.show, pointer.at))
        if board.grid_style != "none" and board.cells.has(cell := board.cells.cell_at(pointer.at)):
            self._text = f"{board.cells.name(cell)} · {self._text}"
        # In a drag it waits for the overlay, so that the window is painted once.
        if not self._document.is_previewing:
            self._show()

    def _forget(self) -> None:
        self._text = ""
        self._show()

    def _show(self) -> None:
        self.setText(self._text)


def _table_size(bench: Workbench) -> QLabel:
    label = QLabel()
    label.setAccessibleName("Table and scale")

    def refresh() -> None:
        board = bench.document.committed
        unit = board.scale.table_unit
        size = " × ".join(board.scale.show(side, unit) for side in board.size)
        one = board.scale.metres_per(unit)
        ground = f"  ·  {board.scale.show(one, unit)} = {format_number(one, 2)} m"
        label.setText(size + ground * (board.length_unit == "metres"))

    bench.document.committed_changed.connect(refresh)
    return label


def _add_scrolling_choice(bench: Workbench) -> None:
    """A smooth-scrolling mouse cannot be told from a touchpad, least of all on macOS."""

    def choose(scrolling: Scrolling) -> None:
        Canvas.scrolling = scrolling
        settings().setValue("scrolling", scrolling)

    saved = settings().value("scrolling")
    Canvas.scrolling = next((each for each in _SCROLLING if each == saved), "by device")
    for scrolling, text in _SCROLLING.items():
        is_chosen = partial(lambda scrolling: Canvas.scrolling == scrolling, scrolling)
        bench.add_command(
            Command(
                "View/Scrolling",
                text,
                partial(choose, scrolling),
                group=2,
                checked=is_chosen,
                interrupts=False,
            )
        )


def install(bench: Workbench) -> None:
    canvas = bench.canvas
    view = bench.view
    key = QKeySequence.StandardKey
    command = partial(Command, "View", interrupts=False)
    bench.add_commands(
        command(
            "Zoom &in", lambda: canvas.zoom(_ZOOM), [key.ZoomIn, "Ctrl+=", "+", "="], "magnify-plus-outline"
        ),
        command("Zoom &out", lambda: canvas.zoom(1 / _ZOOM), [key.ZoomOut, "-"], "magnify-minus-outline"),
        command(
            "&Fit to window",
            canvas.fit,
            ["Ctrl+0", "0", "Home"],
            "fit-to-screen-outline",
            on_toolbar=True,
            in_context_menu=True,
        ),
        command(
            "Zoom to &selection",
            lambda: canvas.zoom_to(bounds_of(view.selected)),
            ["Ctrl+1"],
            enabled=lambda: view.selection,
        ),
    )
    add_theme_commands(bench)
    add_overlay_toggles(bench)
    _add_scrolling_choice(bench)
    bench.statusBar().insertPermanentWidget(1, _PointerPosition(bench))
    bench.statusBar().insertPermanentWidget(2, _table_size(bench))
