"""Lists the keys of the window's commands, and what the mouse does."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.layouts import fill
from deadground.editor.widgets.messages import with_own_keys

# What the tools and the view handle themselves, with no command.
_GESTURES = {
    "Looking about": {
        "Zoom about the pointer": "Wheel, or pinch",
        "Pan": "Middle-drag, Space-drag, or two fingers",
        "Commands for what is there": "Right-click",
    },
    "Selecting": {
        "Select, or select an area": "Click, or drag from open ground",
        "Add to the selection": "Shift-click",
        "Select what lies beneath": "Alt-click",
        "Nudge the selection": "Arrow keys; Shift for ten steps",
        "Add a vertex": "Double-click the outline",
        "Remove a vertex": "Double-click it",
        "Clear the ruler, then the selection": "Esc",
    },
    "Drawing and dragging": {
        "Add a point": "Click",
        "Draw freehand": "Drag",
        "Finish": "Enter, double-click, or click the first point",
        "Drop the last point": "Backspace",
        "Cancel": "Esc",
        "Place a unit and turn it": "Press, and drag out its facing",
        "Steps of 15°, a square, or a circle": "Hold Shift",
        "No snapping": "Hold Ctrl",
    },
}
_KEYS_SHOWN = 2


def _commands_by_menu(bench: Workbench) -> dict[str, dict[str, str]]:
    menus: dict[str, dict[str, str]] = {
        title.text().replace("&", ""): {} for title in bench.menuBar().actions()
    }
    for command, action in sorted(bench.menus.commands, key=lambda entry: entry[0].group):
        # Qt also binds keys past F12, such as "Exit" and "Undo", which few keyboards have.
        usual = [key for key in action.shortcuts() if key[0].key() <= Qt.Key.Key_F12]  # type: ignore[index]
        keys = [key.toString(QKeySequence.SequenceFormat.NativeText) for key in usual]
        if keys:
            menus[command.menu.partition("/")[0]][command.name] = "  or  ".join(keys[:_KEYS_SHOWN])
    return {title: rows for title, rows in menus.items() if rows}


class ShortcutsDialog(Dialog):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "Shortcuts", can_cancel=False)
        self.open_at_size(QSize(600, 640))
        search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        search.setAccessibleName("Search the shortcuts")
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setAccessibleName("Shortcuts")
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setAlternatingRowColors(True)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        fill(self.column, search, self.tree)
        self._groups = _GESTURES | _commands_by_menu(bench)
        search.textChanged.connect(self._list)
        self._list("")
        search.setFocus()

    def _list(self, wanted: str) -> None:
        self.tree.clear()
        for title, rows in self._groups.items():
            found = [row for row in rows.items() if wanted.casefold() in " ".join((title, *row)).casefold()]
            if found:
                group = QTreeWidgetItem(self.tree, [title])
                font = group.font(0)
                font.setBold(True)
                group.setFont(0, font)
                group.addChildren([QTreeWidgetItem([what, with_own_keys(keys)]) for what, keys in found])
        self.tree.expandAll()
