"""Works the import dialog as a user does."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from tests.editor.driver import LEFT, NONE, flush, named, push
from tests.formats.exchange.sources import area, geojson, square

UP = Qt.MouseButton.NoButton


def drop(editor, file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file))])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            editor.bench, kind(QPoint(300, 300), Qt.DropAction.CopyAction, data, LEFT, NONE)
        )
    flush()


def importing(editor, file, steps=lambda dialog: None, *later_answers, button="Import"):
    """Drop the file, take the steps once its preview is there, and press the button."""

    def answer(dialog):
        editor.settle()
        steps(dialog)
        push(dialog, button)
        editor.settle()

    with editor.answering(answer, *later_answers):
        drop(editor, file)


def mouse(pane, kind, at, button, held):
    pos = pane.map_viewport.to_view(at)
    QApplication.sendEvent(
        pane.viewport(), QMouseEvent(kind, pos, pane.mapToGlobal(QPointF(pos)), button, held, NONE)
    )


def drag(pane, start, *path):
    """In the pane's own units. With no path, it is a click."""
    mouse(pane, QEvent.Type.MouseButtonPress, start, LEFT, LEFT)
    for at in path:
        mouse(pane, QEvent.Type.MouseMove, at, UP, LEFT)
    mouse(pane, QEvent.Type.MouseButtonRelease, (start, *path)[-1], LEFT, UP)


def colour_on(pane, at):
    return pane.grab().toImage().pixelColor(pane.map_viewport.to_view(at).toPoint())


def summary(dialog):
    return named(dialog, "Summary").toPlainText()


def two_woods(folder, **members):
    """200 m woods in the south-west and north-east corners of a square kilometre."""
    woods = (area({"natural": "wood"}, square(corner, corner, 200)) for corner in (0, 800))
    return geojson(folder, *woods, **members)
