"""The About box."""

import platform
from importlib.metadata import metadata

from PySide6.QtCore import QSize, qVersion
from PySide6.QtWidgets import (
    QHeaderView,
    QLabel,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from deadground.editor.features.help.libraries import libraries
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.icons import app_icon
from deadground.editor.widgets.layouts import fill, hbox, vbox
from deadground.editor.widgets.messages import heading, plain_label

_RUNS_ON = (
    f"It runs on Python {platform.python_version()} (PSF licence), Qt {qVersion()} (LGPL 3) "
    "and the libraries below. Its icons are Material Design Icons (Apache 2.0), "
    "one of the fonts whose licences are under QtAwesome."
)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About Deadground", can_cancel=False)
        self.open_at_size(QSize(700, 620))
        self.title = heading(f"Deadground {metadata('deadground')['Version']}")
        found = libraries()
        self.list = QTreeWidget()
        self.list.setAccessibleName("Libraries")
        self.list.setRootIsDecorated(False)
        self.list.setHeaderLabels(["Library", "Version", "Licence"])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for library in found:
            QTreeWidgetItem(self.list, [library.package.name, library.package.version, library.licence])
        self.notice = QPlainTextEdit(readOnly=True, placeholderText="Click a library to read its licence.")
        self.notice.setAccessibleName("Licence")
        self.list.currentItemChanged.connect(
            lambda row: self.notice.setPlainText(found[self.list.indexOfTopLevelItem(row)].notice())
        )
        summary = plain_label(f"{metadata('deadground')['Summary']}.", wraps=True)
        words = vbox(self.title, summary, plain_label(_RUNS_ON, wraps=True))
        top = hbox(QLabel(pixmap=app_icon().pixmap(80, 80)), (words, 1), spacing=12)
        fill(self.column, top, (self.list, 1), (self.notice, 1))
