"""Zoom, themes and the pointer's place."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLabel

from deadground.editor.scene.canvas import Pointer
from deadground.editor.shell.commands import Command
from deadground.editor.shell.folders import settings
from deadground.editor.shell.workbench import Workbench
from deadground.model.edits.transforms import bounds_of
from deadground.render.theme import theme_names
from deadground.text.words import spoken

_ZOOM = 1.5


class _PointerPosition(QLabel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setAccessibleName("Pointer position")
        # Unless its size is fixed, each new text lays out the whole window again.
        self.setFixedSize(self.fontMetrics().size(0, "-00000.0 cm, -00000.0 cm"))
        self._document, self._text = bench.document, ""
        bench.canvas.moved.connect(self._follow)
        bench.live.changed.connect(self._show)

    def _follow(self, pointer: Pointer) -> None:
        self._text = ", ".join(map(self._document.board.scale.show, pointer.at))
        # In a drag it waits for the overlay, so that the window is painted once.
        if not self._document.is_previewing:
            self._show()

    def _show(self) -> None:
        self.setText(self._text)


def install(bench: Workbench) -> None:
    canvas, view, key = bench.canvas, bench.view, QKeySequence.StandardKey
    command = partial(Command, "View", interrupts=False)
    for each in (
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
    ):
        bench.add_command(each)
    for name in theme_names():
        is_chosen = partial(lambda name: view.options.theme == name, name)
        bench.add_command(
            Command(
                "View/Theme",
                spoken(name),
                partial(view.set, theme=name),
                group=1,
                checked=is_chosen,
                interrupts=False,
            )
        )

    bench.statusBar().insertPermanentWidget(1, _PointerPosition(bench))
    if (theme := settings().value("theme")) in theme_names():
        view.set(theme=theme)
    bench.closed.connect(lambda: settings().setValue("theme", view.options.theme))
