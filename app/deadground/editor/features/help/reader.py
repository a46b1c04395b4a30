"""Shows one page of the manual, and follows its links."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QImage, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from deadground.editor.features.help.typesetting import MARGIN, anchor_of, blocks_of, runs_of, typeset


class Reader(QTextBrowser):
    """It keeps its own history, since Qt's would lose its place in a page that is typeset after loading."""

    turned = Signal()

    def __init__(self, page: Path) -> None:
        super().__init__(openLinks=False)
        self.page = page
        # The pages left, each with how far it was scrolled.
        self.trail: list[tuple[Path, int]] = []
        self._pictures: list[tuple[QTextCursor, str, QImage]] = []
        self.setAccessibleName("Page")
        self.setFrameShape(QFrame.Shape.NoFrame)
        # Otherwise fitting the pictures could show and hide the scroll bar in an endless loop.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.anchorClicked.connect(self._follow)
        self._load(page)

    def go_to(self, page: Path, anchor: str = "") -> None:
        self.trail.append((self.page, self.verticalScrollBar().value()))
        self._load(page)
        for block in blocks_of(self.document()):
            if anchor and block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                self.setTextCursor(QTextCursor(block))
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top) - MARGIN // 2)
                break

    def go_back(self) -> None:
        if self.trail:
            self._load(*self.trail.pop())

    def _follow(self, link: QUrl) -> None:
        page = (self.page.parent / link.path()).resolve() if link.path() else self.page
        if link.scheme():
            QDesktopServices.openUrl(link)
        elif page.suffix == ".md" and page.is_file():
            self.go_to(page, link.fragment())

    def _load(self, page: Path, scrolled: int = 0) -> None:
        self.page = page
        self._pictures = []
        document = self.document()
        self.setSearchPaths([str(page.parent)])
        document.clear()
        document.setMarkdown(page.read_text(encoding="utf-8"))
        typeset(document, self.palette())
        self._pictures = [
            (cursor, name := style.toImageFormat().name(), QImage(str(page.parent / name)))
            for block in blocks_of(document)
            for cursor, style in runs_of(block)
            if style.isImageFormat()
        ]
        self._fit_pictures()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        # Qt lays a long page out bit by bit, and cannot scroll to what it has not reached.
        self.verticalScrollBar().setMaximum(round(document.size().height()) - self.viewport().height())
        self.verticalScrollBar().setValue(scrolled)
        self.turned.emit()

    def _fit_pictures(self) -> None:
        room = max(self.viewport().width() - 2 * MARGIN - 2, 1)
        ratio = self.devicePixelRatioF()
        for cursor, name, picture in self._pictures:
            width = min(picture.width(), room)
            style = cursor.charFormat().toImageFormat()
            # Qt's own scaling is coarse.
            fitted = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), fitted)
            style.setWidth(width)
            style.setHeight(fitted.height() / ratio)
            cursor.setCharFormat(style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            typeset(self.document(), self.palette())
