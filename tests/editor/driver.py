"""Works the editor as a user does: through mouse and key events sent to the real window."""

from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMenu, QWidget

from deadground.editor.background.derived import background_work
from deadground.editor.widgets.fold import Fold
from deadground.editor.widgets.messages import Banner
from tests.boards import make_board

LEFT = Qt.MouseButton.LeftButton
MIDDLE = Qt.MouseButton.MiddleButton
RIGHT = Qt.MouseButton.RightButton
NONE = Qt.KeyboardModifier.NoModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
CTRL = Qt.KeyboardModifier.ControlModifier
ALT = Qt.KeyboardModifier.AltModifier


def named(parent, name):
    """The visible widget with that accessible name, or the button with that text. Its fold is opened."""
    flush()
    found = [
        widget
        for widget in parent.findChildren(QWidget)
        if widget.accessibleName() == name
        or (isinstance(widget, QAbstractButton) and widget.text().replace("&", "") == name)
    ]
    if not any(widget.isVisible() for widget in found):
        for fold in parent.findChildren(Fold):
            if fold.isVisible() and any(widget in fold.contents for widget in found):
                QTest.mouseClick(fold, LEFT)
                flush()
    for widget in found:
        if widget.isVisible():
            return widget
    raise LookupError(name)


def flush():
    QCoreApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def is_at_rest(window):
    """An answer may show widgets, and painting them may start more work, so it must stay idle for a while."""
    for _ in range(3):
        flush()
        if not window.canvas.live.is_settled or any(one.is_busy for one in background_work(window)):
            return False
    return True


def push(parent, name):
    button = named(parent, name)
    QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))


def type_into(parent, name, text, *, enter=True):
    box = named(parent, name)
    box.setFocus()
    QTest.keyClick(box, Qt.Key.Key_A, CTRL)
    QTest.keyClick(box, Qt.Key.Key_Delete)
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return if enter else Qt.Key.Key_Tab)


def pick(parent, name, text):
    """Choose from a drop-down list."""
    box = named(parent, name)
    row = box.findText(text)
    assert row >= 0, [box.itemText(index) for index in range(box.count())]
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(row, 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    flush()


def press_button(text):
    """For `Driver.answering`."""
    return lambda dialog: push(dialog, text)


def enter_file(path):
    """For `Driver.answering`."""

    def answer(dialog):
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)

    return answer


class Driver:
    """Places are in map metres."""

    def __init__(self, qtbot, bench):
        self.qtbot = qtbot
        self.bench = bench
        self.document = bench.document
        self.view = bench.view
        self.canvas = bench.canvas
        self._held = Qt.MouseButton.NoButton
        self.activate()

    def activate(self):
        self.qtbot.waitUntil(lambda: self.bench.activateWindow() or self.bench.isActiveWindow())

    @property
    def board(self):
        return self.document.board

    def open(self, board=None, **fields):
        """Start on a map, with nothing selected."""
        self.bench.files.show(board or make_board(**fields), None)
        self.view.select([])
        self.view.set(watched=())
        flush()
        return self

    def pixel(self, at):
        return at if isinstance(at, QPointF) else self.canvas.map_viewport.to_view(at)

    def _mouse(self, kind, at, button, modifiers):
        viewport = self.canvas.viewport()
        pos = self.pixel(at)
        QApplication.sendEvent(
            viewport, QMouseEvent(kind, pos, viewport.mapToGlobal(pos), button, self._held, modifiers)
        )
        QCoreApplication.processEvents()

    def move(self, at, modifiers=NONE):
        self._mouse(QEvent.Type.MouseMove, at, Qt.MouseButton.NoButton, modifiers)

    def press(self, at, modifiers=NONE, button=LEFT, kind=QEvent.Type.MouseButtonPress):
        self.canvas.setFocus()
        self._held |= button
        self._mouse(kind, at, button, modifiers)

    def release(self, at, modifiers=NONE, button=LEFT):
        self._held &= ~button
        self._mouse(QEvent.Type.MouseButtonRelease, at, button, modifiers)

    def click(self, *places, modifiers=NONE, button=LEFT):
        for at in places:
            self.move(at, modifiers)
            self.press(at, modifiers, button)
            self.release(at, modifiers, button)

    def double_click(self, at):
        self.click(at)
        self.press(at, kind=QEvent.Type.MouseButtonDblClick)
        self.release(at)

    def drag(self, start, *path, modifiers=NONE, button=LEFT):
        self.move(start, modifiers)
        self.press(start, modifiers, button)
        for at in path:
            self.move(at, modifiers)
        self.release(path[-1], modifiers, button)

    def wheel(self, at, notches=0, pixels=None):
        """With `pixels`, as a trackpad scrolls."""
        viewport = self.canvas.viewport()
        pos = self.pixel(at)
        phase = Qt.ScrollPhase.ScrollUpdate if pixels else Qt.ScrollPhase.NoScrollPhase
        moved = QPoint(*pixels or (0, 0))
        turned = QPoint(0, 120 * notches)
        event = QWheelEvent(pos, viewport.mapToGlobal(pos), moved, turned, self._held, NONE, phase, False)
        QApplication.sendEvent(viewport, event)

    def keys(self, *sequences):
        """Such as "W", "Return" or "Ctrl+Z", sent to whatever has the focus."""
        for sequence in sequences:
            if not self.bench.isActiveWindow():
                self.activate()
            key = QKeySequence(sequence)[0]
            QTest.keyClick(QApplication.focusWidget() or self.canvas, key.key(), key.keyboardModifiers())
            QCoreApplication.processEvents()

    def menu(self, *path):
        """Go through the menus, such as `menu("Edit", "Merge")`."""
        parent = self.bench.menuBar()
        for text in path:
            action = next(
                each for each in parent.actions() if each.text().replace("&", "").rstrip("…") == text
            )
            assert action.isEnabled(), f"{text} is disabled"
            parent.setActiveAction(action)
            if text is path[-1]:
                # Older versions of Qt ignore a click in a menu over which the pointer has not moved.
                QTest.keyClick(parent, Qt.Key.Key_Return)
            else:
                parent = next(menu for menu in self.bench.findChildren(QMenu) if menu.menuAction() == action)
                self.qtbot.waitUntil(parent.isVisible)
        flush()

    def panel(self, title):
        self.bench.show_panel(title)
        flush()
        return self.bench.panels[title]

    def settle(self):
        """The overlay, once it and all other background work is finished."""
        self.qtbot.waitUntil(lambda: is_at_rest(self.bench), timeout=60_000)
        return self.bench.live.overlay

    def colour_at(self, at):
        return self.canvas.viewport().grab().toImage().pixelColor(self.pixel(at).toPoint())

    @property
    def message(self):
        return self.bench.statusBar().currentMessage()

    @property
    def banners(self):
        flush()
        return [banner.label.text() for banner in self.bench.findChildren(Banner) if banner.isVisible()]

    @contextmanager
    def answering(self, *answers):
        """Each answer is called with the next dialog to open, which it must close. All must be used."""
        waiting = list(answers)
        busy = []
        errors = []

        def attend():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in busy:
                return
            busy.append(dialog)
            # An answer may open another dialog, which needs a timer of its own.
            inner = QTimer(interval=5, timeout=attend)
            inner.start()
            try:
                assert waiting, f"an unexpected dialog opened: {dialog.windowTitle()}"
                dialog.activateWindow()
                QCoreApplication.processEvents()
                waiting.pop(0)(dialog)
                assert not dialog.isVisible(), f"the answer left {dialog.windowTitle()} open"
            except Exception as error:
                errors.append(error)
                dialog.reject()
            finally:
                inner.stop()
                busy.remove(dialog)

        timer = QTimer(interval=5, timeout=attend)
        timer.start()
        try:
            yield
            self.qtbot.waitUntil(lambda: bool(errors) or not (waiting or QApplication.activeModalWidget()))
            QCoreApplication.processEvents()
        finally:
            timer.stop()
        if errors:
            raise errors[0]
