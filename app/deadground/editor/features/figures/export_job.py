"""One export as the user has set it up, and carrying it out: to a file, the clipboard or a printer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPageLayout, QPageSize
from PySide6.QtPrintSupport import QPrinter

from deadground.analysis.progress import Progress
from deadground.editor.document.document import Document
from deadground.editor.features.figures.capture import without_missing
from deadground.errors import MapError
from deadground.formats.files import replacing
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.model.records import Flag, Number, Record, Whole
from deadground.render.export.composing import compose
from deadground.render.export.output import Resolution, write_pages
from deadground.render.export.page import Page
from deadground.render.export.sheets.layouts import pages_for
from deadground.render.export.sheets.paper import PAPERS, Millimetres
from deadground.render.export.staging import stage
from deadground.render.export.writers.pdf import paint_pages
from deadground.render.export.writers.png import FEWEST_PIXELS, MOST_PIXELS, image_of
from deadground.render.primitives.resolution import DEFAULT_DPI
from deadground.rules.cache import ResultCache

_MOST_DPI = 10_000

Destination = Path | QPrinter | Literal["clipboard"]


class Output(Record):
    """`layout` is None for a bare picture. A `width` in pixels wins over `dpi`."""

    format: str = "png"
    dpi: Annotated[Number, Field(ge=1, le=_MOST_DPI)] = DEFAULT_DPI
    width: Annotated[Whole, Field(ge=FEWEST_PIXELS, le=MOST_PIXELS)] | None = None
    transparent: Flag = False
    layout: str | None = None
    paper: str = "a4"

    @property
    def resolution(self) -> Resolution:
        return Resolution(self.width, self.dpi)


@dataclass(frozen=True)
class ExportJob:
    """An export that can run on any thread. Each method returns the pages that it drew."""

    board: Board
    figure: Figure
    output: Output

    @classmethod
    def of(cls, document: Document, figure: Figure, output: Output) -> "ExportJob":
        """A side's figure is drawn from that side's map alone, so none of its settings can show more."""
        board = document.exportable()
        if document.side is not None:
            figure = without_missing(figure, board).replace(as_side=None, turn=None)
        return cls(board, figure, output)

    def pages(self, paper: Millimetres | None = None, cache: ResultCache | None = None) -> list[Page]:
        staged = stage(self.board, self.figure, cache)
        output = self.output
        if output.layout:
            return pages_for(staged, output.layout, paper or PAPERS[output.paper])
        return [compose(staged, transparent=output.transparent)]

    def write(self, path: Path, progress: Progress) -> list[Page]:
        pages = self.pages()
        write_pages({path: pages}, self.output.resolution, progress)
        return pages

    def image(self, progress: Progress) -> tuple[QImage, list[Page]]:
        pages = self.pages()
        return image_of(pages[0], self.output.resolution.size_of(pages[0]), progress), pages

    def printer(self) -> QPrinter:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(self.figure.title or self.board.name or "Deadground")
        printer.setPageSize(QPageSize(QSizeF(*PAPERS[self.output.paper]), QPageSize.Unit.Millimeter))
        return printer

    def print_on(self, printer: QPrinter, progress: Progress) -> list[Page]:
        """On whatever paper the printer has been given, which may not be the one that was previewed."""
        paper = printer.pageLayout().pageSize().size(QPageSize.Unit.Millimeter)
        pages = self.pages((paper.width(), paper.height()))
        ways = QPageLayout.Orientation
        printer.setPageOrientation(ways.Landscape if pages[0].width > pages[0].height else ways.Portrait)
        printer.setFullPage(True)
        if not (wanted := pages[max(printer.fromPage(), 1) - 1 : printer.toPage() or None]):
            raise MapError(f"there is no page {printer.fromPage()}")
        with _whole_or_not_at_all(printer):
            paint_pages(printer, wanted, progress)
        return wanted


@contextmanager
def _whole_or_not_at_all(printer: QPrinter) -> Iterator[None]:
    """A print to a file that fails or is cancelled leaves any old file as it was."""
    path = printer.outputFileName()
    # Windows gives the name "FILE:", and its spooler asks for the real one and writes the file later.
    if path in ("", "FILE:") or printer.outputFormat() != QPrinter.OutputFormat.PdfFormat:
        yield
        return
    with replacing(path) as draft:
        printer.setOutputFileName(str(draft))
        yield
