"""A picture of a whole table, made with no window."""

import sys

from PySide6.QtCore import QCoreApplication, QHashSeed, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from deadground.analysis.progress import Progress, quietly
from deadground.model.board import Board
from deadground.render.export.writers.png import png_of
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.theme import DEFAULT_THEME, Theme, load_theme

# Lines and symbols are as bold as on a screen this many pixels wide.
_SCREEN = 1600


def ensure_application() -> None:
    """Start Qt, which fonts need, with no display. An application that is already running is left alone."""
    if QCoreApplication.instance() is None:
        # Qt writes a PDF's fonts in the order of their hashes, and the same map should give the same file.
        QHashSeed.setDeterministicGlobalSeed()
        # Not a QGuiApplication, which would stop this process from ever making a widget.
        # On Windows the offscreen platform finds no system fonts, and the native one needs no display.
        QApplication(["deadground", "-platform", "windows" if sys.platform == "win32" else "offscreen"])


def terrain_png(board: Board, width: int, height: int, progress: Progress = quietly) -> bytes:
    """The table from edge to edge with its attribution, but no grid, zones or units."""
    ensure_application()
    theme = load_theme(DEFAULT_THEME)
    scale = max(width / board.size[0], height / board.size[1])
    viewport = Viewport(0, 0, scale, width, height, ink=max(1, max(width, height) / _SCREEN))
    hidden = ["grid", "edge", *(kind for kind, each in board.types.items() if each.is_zone)]
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_terrain(painter, viewport, board, theme, hidden, progress=progress)
        _paint_credit(painter, viewport, board, theme)
    return png_of(image)


def _paint_credit(painter: QPainter, viewport: Viewport, board: Board, theme: Theme) -> None:
    if board.attribution:
        credit = Lettering(" · ".join(board.attribution), size=11).elided(viewport.width / viewport.ink - 8)
        painter.translate(viewport.width, viewport.height)
        painter.scale(viewport.ink, viewport.ink)
        painter.translate(-credit.width - 4, -credit.height - 2)
        credit.draw(painter, theme.colour("map.ink"), theme.colour("map.card"))
