"""The manual's window: its contents beside the open page."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor, QTextDocumentFragment
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from deadground.bundled import MANUAL
from deadground.editor.features.help.reader import Reader
from deadground.editor.widgets.buttons import flat_button
from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.layouts import container, hbox, vbox
from deadground.editor.widgets.messages import plain_label

# The order of the contents. A page that matches none of these comes last.
_ORDER = (
    *("first-map.md", "planning.md", "advice.md", "miniatures.md", "turns.md", "by-message.md", "units.md"),
    *("checking.md", "layout.md", "diagrams.md", "importing.md"),
    *("rules/README.md", "rules/*.md", "house-rules.md", "map-format.md", "command-line.md", "python.md"),
    *("limits.md", "performance.md", "installing.md", "**/*.md"),
)
_USUAL_SIZE = QSize(1060, 760)
_CONTENTS_WIDTH = 230


def pages() -> list[Path]:
    found = (page.resolve() for pattern in _ORDER for page in sorted(MANUAL.glob(pattern)))
    return list(dict.fromkeys(found))


def _entry(page: Path) -> str:
    title = page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ").replace("`", "")
    is_inner = page.parent != MANUAL.resolve() and page.stem != "README"
    return "     " * is_inner + title


def _words_of(page: Path) -> str:
    return QTextDocumentFragment.fromMarkdown(page.read_text(encoding="utf-8")).toPlainText()


class Manual(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Deadground manual")
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() * 0.92))
        self._pages = pages()
        self.reader = Reader(self._pages[0])
        self.contents = QListWidget()
        self.contents.setSpacing(2)
        self.contents.setAccessibleName("Contents")
        self.contents.addItems([_entry(page) for page in self._pages])
        self._back = flat_button("Back", icon("arrow-left"), self.reader.go_back, "Back")
        self._search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self._search.setAccessibleName("Search the manual")
        self._nothing = plain_label("Nothing found")
        self._nothing.setAccessibleName("Nothing found")
        self._nothing.hide()
        side = container(vbox(hbox(self._back, self._search), self._nothing, self.contents))
        side.setFixedWidth(_CONTENTS_WIDTH)
        self.setLayout(hbox(side, (self.reader, 1), margins=0, spacing=0))

        self.contents.currentRowChanged.connect(lambda row: self.reader.go_to(self._pages[row]))
        self.reader.turned.connect(self._follow_reader)
        self._search.returnPressed.connect(self._find_next)
        self._search.textChanged.connect(self._nothing.hide)
        key = QKeySequence.StandardKey
        QShortcut(key.Back, self, self.reader.go_back)
        QShortcut(key.Find, self, self._search.setFocus)
        for closing in (key.Close, key.Cancel):
            QShortcut(closing, self, self.close)
        self._follow_reader()
        self.reader.setFocus()

    def _follow_reader(self) -> None:
        self._back.setEnabled(bool(self.reader.trail))
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._pages.index(self.reader.page))

    def _find_next(self) -> None:
        """Find the next match on this page, then on later pages, wrapping round."""
        words = self._search.text().strip()
        if not words or self.reader.find(words):
            return
        after = self._pages.index(self.reader.page) + 1
        for page in self._pages[after:] + self._pages[:after]:
            if words.casefold() in _words_of(page).casefold():
                if page != self.reader.page:
                    self.reader.go_to(page)
                self.reader.moveCursor(QTextCursor.MoveOperation.Start)
                self.reader.find(words)
                return
        self._nothing.show()
