"""The example maps, in a menu with thumbnails."""

from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget, QWidgetAction

from deadground.analysis.overlays.builder import overlay_of
from deadground.analysis.overlays.overlay import Request
from deadground.bundled import MAPS
from deadground.editor.map_files import Files
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import flat_button
from deadground.editor.widgets.messages import menu_text
from deadground.formats.native.dgmap import SUFFIX, load
from deadground.render.overlays.painting import paint_overlay
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.theme import PAINTED_THEME, load_theme
from deadground.render.units.painting import paint_units
from deadground.rules.context import RulesContext
from deadground.rules.daylight import daylight

FIRST_EXAMPLE = MAPS / f"mill-ridge{SUFFIX}"
_THUMBNAIL = QSize(192, 128)
_ACROSS = 3


@cache
def _summary(path: Path, ratio: float) -> tuple[str, QIcon]:
    board = load(path)
    theme = load_theme(PAINTED_THEME, board)
    context = RulesContext(board)
    theme = theme.in_darkness(daylight(context).darkness)
    request = Request(tuple(unit.id for unit in board.units[:1]), layers=frozenset({"vision", "dead-ground"}))
    # Painted large and shrunk, so that symbols keep their proportion to the map.
    width = _THUMBNAIL.width() * 3
    height = _THUMBNAIL.height() * 3
    shrink = ratio / 2
    picture = QPixmap(round(width * shrink), round(height * shrink))
    viewport = Viewport.fitting((0, 0, *board.size), width, height)
    with QPainter(picture) as painter:
        painter.scale(shrink, shrink)
        paint_terrain(painter, viewport, board, theme, ("names", "levels"))
        paint_overlay(painter, viewport, board, theme, overlay_of(context, request, draft=True))
        paint_units(painter, viewport, board, theme, {}, labels=False)
    small = picture.scaled(_THUMBNAIL * ratio, mode=Qt.TransformationMode.SmoothTransformation)
    small.setDevicePixelRatio(ratio)
    return f"{menu_text(board.name)}\n{context.rules.title} rules", QIcon(small)


def _fill(bench: Workbench, files: Files, menu: QMenu) -> None:
    if not menu.isEmpty():
        return
    gallery = QWidget()
    grid = QGridLayout(gallery)
    for number, path in enumerate(
        sorted(MAPS.glob(f"*{SUFFIX}"), key=lambda path: (path != FIRST_EXAMPLE, path))
    ):
        text, thumbnail = _summary(path, bench.devicePixelRatioF())
        button = flat_button(text, thumbnail, partial(_open, bench, files, path))
        button.setText(text)
        button.setIconSize(_THUMBNAIL)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        grid.addWidget(button, *divmod(number, _ACROSS))
    action = QWidgetAction(menu)
    action.setDefaultWidget(gallery)
    menu.addAction(action)


def _open(bench: Workbench, files: Files, path: Path) -> None:
    for menu in ("File/Examples", "File"):
        bench.menus.menu(menu).close()
    bench.finish_typing()
    files.open(path, as_copy=True)


def add_examples_menu(bench: Workbench, files: Files) -> None:
    menu = bench.menus.menu("File/Examples")
    menu.aboutToShow.connect(partial(_fill, bench, files, menu))
