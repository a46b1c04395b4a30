"""A map in inches shows no metres."""

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QDockWidget,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
)

from tests.render.export.exports import YARD
from tests.render.export.test_rulebook import METRES


def texts_in(window):
    for kind in (QLabel, QAbstractButton, QLineEdit):
        yield from (widget.text() for widget in window.findChildren(kind) if widget.isVisible())
    yield from (widget.placeholderText() for widget in window.findChildren(QLineEdit))
    yield from (widget.toPlainText() for widget in window.findChildren(QPlainTextEdit))
    for model in filter(None, (view.model() for view in window.findChildren(QAbstractItemView))):
        for row in range(model.rowCount()):
            yield from (str(model.index(row, column).data()) for column in range(6))


def test_no_panel_shows_metres(editor):
    editor.open(**YARD, length_unit="inches", metres_per_inch=1.5)
    editor.view.set(ruler=("scout", "sniper"))
    texts = set()
    for dock in editor.bench.findChildren(QDockWidget):
        dock.show()
        dock.raise_()
        for thing in ("barn", "scout"):
            editor.view.select([thing])
            editor.settle()
            texts |= set(texts_in(editor.bench))
    # The barn is 10 m high.
    assert '6.67"' in texts
    assert not list(filter(METRES.search, texts))
