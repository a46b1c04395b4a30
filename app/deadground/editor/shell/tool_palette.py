"""The column beside the map: named groups of tools and toggles, those of the current mode only."""

from dataclasses import dataclass, field

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QSizePolicy, QToolButton, QWidget

from deadground.editor.shell.commands import bare_name
from deadground.editor.shell.modes import Mode, ModeSwitch
from deadground.editor.widgets.buttons import action_button
from deadground.editor.widgets.fold import Fold
from deadground.editor.widgets.layouts import STRETCH, container, vbox
from deadground.editor.widgets.messages import caption

TILE_ICON = QSize(44, 20)
_WIDTH = 168
_COLUMNS = 3
_TILE_HEIGHT = 39
_ROW_HEIGHT = 24
# The widest text that a tile has room for beside the scroll bar.
_TILE_TEXT = 50


@dataclass
class _ToolGroup:
    box: QWidget
    grid: QGridLayout
    buttons: dict[QToolButton, tuple[Mode, ...]] = field(default_factory=dict)
    fold: Fold | None = None


class ToolPalette(QScrollArea):
    """Groups of tiles and choices come before groups of rows, each in the order of their first naming."""

    def __init__(self, modes: ModeSwitch) -> None:
        super().__init__(widgetResizable=True)
        self._modes = modes
        self._groups: dict[str, _ToolGroup] = {}
        self._leading_groups = 0
        self._folded: set[str] = set()
        self._idle: set[QToolButton] = set()
        self.setAccessibleName("Tools")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setFixedWidth(_WIDTH)
        self._column = vbox(STRETCH, margins=(2, 4, 2, 2), spacing=3)
        self.setWidget(container(self._column))
        modes.changed.connect(self._follow_mode)

    def add_tile(self, action: QAction, name: str, group: str, modes: tuple[Mode, ...]) -> QToolButton:
        """An icon over the action's `iconText`, three to a row. Words that do not fit take a second line."""
        button = action_button(action, name)
        # Before it is polished, since the style sheet gives a tile its font.
        button.setProperty("role", "tile")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setIconSize(TILE_ICON)
        button.ensurePolished()
        metrics = button.fontMetrics()
        first, _, rest = action.iconText().partition(" ")
        is_wrapped = bool(rest) and metrics.horizontalAdvance(action.iconText()) > _TILE_TEXT
        if is_wrapped:
            action.setIconText(f"{first}\n{rest}")
        button.setFixedHeight(_TILE_HEIGHT + metrics.lineSpacing() * is_wrapped)
        return self._add(button, group, modes)

    def add_row(self, action: QAction, group: str, modes: tuple[Mode, ...]) -> QToolButton:
        """A command or a toggle on a row of its own."""
        return self._add_line(action, bare_name(action.text()), "row", group, modes)

    def add_choice(self, action: QAction, name: str, group: str, modes: tuple[Mode, ...]) -> QToolButton:
        """A row that is lit while it is the one chosen."""
        return self._add_line(action, name, "choice", group, modes)

    def _add_line(
        self, action: QAction, name: str, role: str, group: str, modes: tuple[Mode, ...]
    ) -> QToolButton:
        button = action_button(action, name, f" {name}")
        button.setProperty("role", role)
        button.setIconSize(QSize(22, 18))
        button.setFixedHeight(_ROW_HEIGHT)
        return self._add(button, group, modes)

    def fold(self, group: str) -> None:
        """Have a group start shut. Call this before adding to it."""
        self._folded.add(group)

    def set_applies(self, button: QToolButton, applies: bool) -> None:
        """A button that could do nothing on this map is left out."""
        if applies == (button in self._idle):
            self._idle ^= {button}
            self._follow_mode()

    def remove(self, action: QAction) -> None:
        for group in self._groups.values():
            for button in [button for button in group.buttons if button.defaultAction() is action]:
                del group.buttons[button]
                group.grid.removeWidget(button)
                button.hide()
                button.deleteLater()
                self._arrange(group)

    def _add(self, button: QToolButton, title: str, modes: tuple[Mode, ...]) -> QToolButton:
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        if title not in self._groups:
            box = QWidget()
            leads = button.property("role") != "row"
            grid = QGridLayout(box)
            grid.setContentsMargins(0, 0, 0, 0)
            grid.setSpacing(0)
            for column in range(_COLUMNS):
                grid.setColumnStretch(column, 1)
            fold = Fold(title) if title in self._folded else None
            if fold:
                grid.addWidget(fold, 0, 0, 1, _COLUMNS)
                fold.toggled.connect(self._follow_mode)
            elif title:
                grid.addWidget(label := caption(title), 0, 0, 1, _COLUMNS)
                label.setContentsMargins(5, 2, 0, 1)
            self._column.insertWidget(self._leading_groups if leads else len(self._groups), box)
            self._leading_groups += leads
            self._groups[title] = _ToolGroup(box, grid, fold=fold)
        group = self._groups[title]
        button.setParent(group.box)
        group.buttons[button] = modes
        self._arrange(group)
        return button

    def _follow_mode(self) -> None:
        for group in self._groups.values():
            self._arrange(group)

    def _arrange(self, group: _ToolGroup) -> None:
        cell = _COLUMNS
        for button, modes in group.buttons.items():
            group.grid.removeWidget(button)
            if is_shown := self._modes.shows(modes) and button not in self._idle:
                span = 1 if button.property("role") == "tile" else _COLUMNS
                cell += -cell % span
                group.grid.addWidget(button, *divmod(cell, _COLUMNS), 1, span, Qt.AlignmentFlag.AlignTop)
                cell += span
            button.setVisible(is_shown and (not group.fold or group.fold.isChecked()))
        group.box.setVisible(cell > _COLUMNS)
