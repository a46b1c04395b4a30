"""Zoom, themes, the pointer's place, and the window's remembered layout."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QKeySequence

from deadground.editor.canvas.view import Pointer
from deadground.editor.commands import Command
from deadground.editor.folders import settings
from deadground.editor.widgets.messages import plain_label
from deadground.editor.workbench import Workbench
from deadground.model.transforms import bounds_of
from deadground.model.words import spoken
from deadground.render.theme import theme_names

_ZOOM = 1.5
_PANEL_WIDTH = 320
_USUAL_SIZE = (1600, 1000)
_TITLE_BAR = 40


def restore_layout(bench: Workbench) -> None:
    """Once every panel is in place."""
    stacks = [bench.docks["Inspector"], bench.docks["Weather"]]
    bench.resizeDocks(stacks, [_PANEL_WIDTH] * 2, Qt.Orientation.Horizontal)
    bench.resizeDocks(stacks, [540, 380], Qt.Orientation.Vertical)
    stored, usual = settings(), bench.saveState()
    geometry, state, theme = (stored.value(key) for key in ("geometry", "layout", "theme"))
    if not (isinstance(geometry, QByteArray) and bench.restoreGeometry(geometry)):
        room = bench.screen().availableGeometry()
        bench.resize(min(_USUAL_SIZE[0], room.width()), min(_USUAL_SIZE[1], room.height()))
        if room.width() < _USUAL_SIZE[0] or room.height() < _USUAL_SIZE[1] + _TITLE_BAR:
            bench.setWindowState(Qt.WindowState.WindowMaximized)
    if isinstance(state, QByteArray):
        bench.restoreState(state)
    for title, panel in bench.panels.items():
        if panel.place == "under":
            bench.docks[title].hide()
    if theme in theme_names():
        bench.session.set(theme=theme)
    bench.add_command(Command("View/Panels", "Reset the layout", partial(bench.restoreState, usual), group=9))


def _remember_layout(bench: Workbench) -> None:
    stored = settings()
    stored.setValue("geometry", bench.saveGeometry())
    stored.setValue("layout", bench.saveState())
    stored.setValue("theme", bench.session.options.theme)


def install(bench: Workbench) -> None:
    canvas, document, session, key = bench.canvas, bench.document, bench.session, QKeySequence.StandardKey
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
            lambda: canvas.zoom_to(bounds_of(document.selected)),
            ["Ctrl+1"],
            enabled=lambda: document.selection,
        ),
    ):
        bench.add_command(each)
    for name in theme_names():
        is_chosen = partial(lambda name: session.options.theme == name, name)
        bench.add_command(
            Command(
                "View/Theme",
                spoken(name),
                partial(session.set, theme=name),
                group=1,
                checked=is_chosen,
                interrupts=False,
            )
        )

    place = plain_label()
    place.setAccessibleName("Pointer position")
    bench.statusBar().addPermanentWidget(place)

    def show_place(pointer: Pointer) -> None:
        place.setText(", ".join(map(document.board.scale.show, pointer.at)))

    canvas.moved.connect(show_place)
    bench.closed.connect(partial(_remember_layout, bench))
