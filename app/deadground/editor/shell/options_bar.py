"""The middle of the top bar: the options of the active tool, or else those of the mode."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from deadground.editor.shell.commands import bare_name
from deadground.editor.shell.modes import Mode, ModeSwitch
from deadground.editor.shell.toolbox import Toolbox
from deadground.editor.widgets.buttons import action_button
from deadground.editor.widgets.layouts import STRETCH, container, hbox


def bar_button(action: QAction, text: str = "") -> QToolButton:
    """An `action_button` for a command, which never takes the keyboard from the map."""
    button = action_button(action, bare_name(action.text()), text)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setIconSize(QSize(18, 18))
    return button


class OptionsBar(QWidget):
    def __init__(self, toolbox: Toolbox, modes: ModeSwitch) -> None:
        super().__init__()
        self._toolbox = toolbox
        self._modes = modes
        self._groups: dict[str, tuple[QWidget, Collection[Mode]]] = {}
        self.setAccessibleName("Tool options")
        # It takes the room that is left, and never widens the window.
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._row = hbox(STRETCH, margins=(8, 0, 8, 0), spacing=14)
        self.setLayout(self._row)
        for signal in (toolbox.chosen, modes.changed):
            signal.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(0, 26)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def add(self, name: str, widgets: Iterable[QWidget], modes: Collection[Mode] = ()) -> None:
        """A group is shown for tools that list `name` in their `options`, and in `modes` for the rest."""
        group = container(hbox(*widgets, STRETCH, margins=0, spacing=4))
        self._row.insertWidget(self._row.count() - 1, group)
        self._groups[name] = group, modes
        self._refresh()

    def _refresh(self) -> None:
        wanted = self._toolbox.tool.options
        for name, (group, modes) in self._groups.items():
            group.setVisible(name in wanted if wanted else self._modes.shows(modes))
