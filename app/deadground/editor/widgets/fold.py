"""A heading that opens and shuts the widgets under it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from deadground.editor.widgets.icons import icon


class Fold(QToolButton):
    def __init__(self, title: str, *, is_open: bool = False) -> None:
        super().__init__()
        self.title = title
        self.contents: list[QWidget] = []
        self._note = ""
        self.setProperty("role", "fold")
        self.setAccessibleName(title)
        self.setCheckable(True)
        self.setChecked(is_open)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setIcon(icon("chevron-right", when_on="chevron-down"))
        self.setIconSize(QSize(16, 16))
        self.toggled.connect(self._follow)
        self._follow()

    def hold(self, widget: QWidget) -> None:
        """Take charge of whether a widget is shown. It must be in a layout already."""
        self.contents.append(widget)
        if not self.isChecked():
            widget.hide()

    def set_note(self, note: str) -> None:
        """What to say after the title while it is shut, so that nothing that matters is out of sight."""
        if note != self._note:
            self._note = note
            self._follow()

    def _follow(self) -> None:
        is_open = self.isChecked()
        self.setText(f"{self.title}: {self._note}" if self._note and not is_open else self.title)
        for widget in self.contents:
            widget.setVisible(is_open)
