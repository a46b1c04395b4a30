"""Icons for the status of a finding or a requirement."""

import functools

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from deadground.editor.widgets.icons import icon

_ICONS = {
    "error": ("close-octagon", "#d9480f"),
    "warning": ("alert", "#d99a00"),
    "holds": ("check-circle", "#1f7fc4"),
    "dismissed": ("bell-off-outline", "#8a8a8a"),
    "unknown": ("timer-sand", "#8a8a8a"),
    "lane": ("ray-start-arrow", "#8a8a8a"),
}


@functools.cache
def verdict_icon(word: str) -> QIcon:
    name, colour = _ICONS[word]
    picture: QPixmap = icon(name).pixmap(48, 48)
    with QPainter(picture) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(picture.rect(), QColor(colour))
        if word in ("error", "holds"):
            # A white centre keeps it legible on a selected row.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
            painter.fillRect(QRect(11, 11, 26, 26), Qt.GlobalColor.white)
    return QIcon(picture)
