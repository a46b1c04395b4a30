"""The About box."""

import platform
from importlib.metadata import metadata

from PySide6.QtCore import QSize, qVersion
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from deadground.editor.features.help.libraries import libraries
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.icons import app_icon
from deadground.editor.widgets.messages import heading, plain_label


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About Deadground", can_cancel=False)
        self.open_at_size(QSize(700, 620))
        self._add_title()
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
        self.column.addWidget(self.list, 1)
        self.column.addWidget(self.notice, 1)

    def _add_title(self) -> None:
        about = metadata("deadground")
        words = QVBoxLayout()
        self.title = heading(f"Deadground {about['Version']}")
        words.addWidget(self.title)
        words.addWidget(plain_label(f"{about['Summary']}.", wraps=True))
        words.addWidget(
            plain_label(
                f"It runs on Python {platform.python_version()} (PSF licence), Qt {qVersion()} (LGPL 3) "
                "and the libraries below. Its icons are Material Design Icons (Apache 2.0), "
                "one of the fonts whose licences are under QtAwesome.",
                wraps=True,
            )
        )
        row = QHBoxLayout()
        row.setSpacing(12)
        row.addWidget(QLabel(pixmap=app_icon().pixmap(80, 80)))
        row.addLayout(words, 1)
        self.column.addLayout(row)
