"""The window's remembered layout."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt

from deadground.editor.folders import settings
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench

_PANEL_WIDTH = 268
_HEIGHTS = (590, 310)
_USUAL_SIZE = (1600, 1000)
_TITLE_BAR = 40
# A layout that was saved under another number is ignored.
_LAYOUT = 3


def restore_layout(bench: Workbench) -> None:
    """Restore the saved layout, and save it on closing. Call this after every panel is added."""
    stacks = [bench.docks["Inspector"], bench.docks["Weather"]]
    bench.resizeDocks(stacks, [_PANEL_WIDTH] * 2, Qt.Orientation.Horizontal)
    bench.resizeDocks(stacks, _HEIGHTS, Qt.Orientation.Vertical)
    stored = settings()
    usual = bench.saveState(_LAYOUT)
    geometry = stored.value("geometry")
    state = stored.value("layout")
    if not (isinstance(geometry, QByteArray) and bench.restoreGeometry(geometry)):
        room = bench.screen().availableGeometry()
        bench.resize(min(_USUAL_SIZE[0], room.width()), min(_USUAL_SIZE[1], room.height()))
        if room.width() < _USUAL_SIZE[0] or room.height() < _USUAL_SIZE[1] + _TITLE_BAR:
            bench.setWindowState(Qt.WindowState.WindowMaximized)
    if isinstance(state, QByteArray):
        bench.restoreState(state, _LAYOUT)
    closed = str(stored.value("closed panels", "")).split("\n")
    # The panel under the map is all that its mode has to show.
    bench.reopen_panels(
        but=[title for title, panel in bench.panels.items() if title in closed and panel.place != "under"]
    )

    def reset() -> None:
        bench.restoreState(usual, _LAYOUT)
        bench.reopen_panels()
        bench.stacks.heights = dict(zip(stacks, _HEIGHTS, strict=True))
        bench.stacks.restore()

    bench.add_command(Command("View/Panels", "Reset the layout", reset, group=9))
    bench.closed.connect(partial(_remember_layout, bench))


def _remember_layout(bench: Workbench) -> None:
    stored = settings()
    stored.setValue("geometry", bench.saveGeometry())
    stored.setValue("closed panels", "\n".join(bench.closed_panels))
    # The mode may have left one stack with the whole height.
    bench.stacks.measure()
    bench.stacks.restore()
    stored.setValue("layout", bench.saveState(_LAYOUT))
