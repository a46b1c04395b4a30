"""Builds the menus from commands."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from deadground.editor.document.document import Document
from deadground.editor.shell.commands import Command
from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.messages import plain_tip, with_own_keys

_TITLES = ("&File", "&Edit", "&View", "&Tools", "&Map", "&Plan", "T&urns", "&Check", "&Diagram", "&Help")


class Menus:
    def __init__(self, window: QMainWindow, document: Document) -> None:
        self._document = document
        self._window = window
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in _TITLES}
        self._groups: dict[str, list[tuple[int, QAction]]] = {}
        self.commands: list[tuple[Command, QAction]] = []
        for menu in self._menus.values():
            menu.menuAction().setVisible(False)

    def add(self, command: Command, run: Callable[[], None]) -> QAction:
        action = QAction(command.text, self._window)
        action.setCheckable(command.checked is not None)
        action.setShortcuts(command.shortcuts())
        if command.icon:
            action.setIcon(icon(command.icon))
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        lines = f"{command.name} ({key})" if key else command.name, with_own_keys(command.tip)
        action.setToolTip(plain_tip("\n".join(filter(None, lines))))
        action.triggered.connect(lambda: run())
        self._window.addAction(action)
        self.place(command.menu, command.group, action)
        self.commands.append((command, action))
        return action

    def remove(self, action: QAction) -> None:
        self.commands = [entry for entry in self.commands if entry[1] is not action]
        for path, placed in self._groups.items():
            if any(entry[1] is action for entry in placed):
                placed[:] = [entry for entry in placed if entry[1] is not action]
                self._menus[path].removeAction(action)
                self._menus[path].menuAction().setVisible(not all(each.isSeparator() for _, each in placed))
        self._window.removeAction(action)
        action.deleteLater()

    def menu(self, path: str, group: int = 0) -> QMenu:
        """The menu at a path such as "Edit/Arrange". A new one goes in that `group` of its parent."""
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = QMenu(title, self._window)
            self.place(parent, group, self._menus[path].menuAction())
        return self._menus[path]

    def place(self, path: str, group: int, action: QAction) -> None:
        menu = self.menu(path, group)
        placed = self._groups.setdefault(path, [])
        menu.menuAction().setVisible(True)
        later = min((entry for entry in placed if entry[0] > group), key=lambda entry: entry[0], default=None)
        is_new_group = all(entry[0] != group for entry in placed)
        separator = QAction(menu)
        separator.setSeparator(True)
        for added in [separator, action] if is_new_group else [action]:
            placed.append((group, added))
            if later:
                menu.insertAction(later[1], added)
            else:
                menu.addAction(added)

    def refresh(self) -> None:
        for command, action in self.commands:
            command.refresh(action, is_referee=self._document.side is None)

    def fill_context_menu(self, menu: QMenu) -> None:
        """Commands from a submenu stay in it, which keeps this menu short."""
        last = None
        for command, action in self.commands:
            if command.in_context_menu and action.isEnabled():
                top, _, inner = command.menu.partition("/")
                if last != (last := (top, command.group)):
                    menu.addSeparator()
                entry = self._menus[command.menu].menuAction() if inner else action
                if entry not in menu.actions():
                    menu.addAction(entry)
