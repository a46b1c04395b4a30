"""From a figure to a file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deadground.analysis.progress import Progress, between, quietly, stages, tracked
from deadground.errors import MapError, located
from deadground.formats.file_names import is_device
from deadground.formats.files import PathLike, write_files
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.model.ids import IdMaker
from deadground.render.export import FORMATS
from deadground.render.export.composing import compose
from deadground.render.export.page import MM_PER_INCH, POINTS_PER_INCH, Page
from deadground.render.export.staging import stage
from deadground.render.export.writers.pdf import pdf_of
from deadground.render.export.writers.png import image_of, pixel_size, png_of
from deadground.render.fonts import is_in_a_font
from deadground.render.primitives.resolution import DEFAULT_DPI, pictures_at
from deadground.text.lengths import counted
from deadground.text.words import quoted, some_of

_LONGEST_STEM = 60
_MOST_NAMED = 12


@dataclass(frozen=True)
class Resolution:
    """How fine a PNG is, or painted ground in a PDF or an SVG: `width` in pixels if given, or else `dpi`."""

    width: int | None = None
    dpi: float | None = None

    def size_of(self, page: Page) -> tuple[int, int]:
        return pixel_size(page, width=self.width, dpi=self.dpi)

    def dpi_of(self, page: Page) -> float:
        dpi = DEFAULT_DPI if self.dpi is None else self.dpi
        dpi = dpi if self.width is None else self.width / page.size_mm[0] * MM_PER_INCH
        if not dpi > 0:
            raise MapError("the resolution must be more than 0")
        return dpi


def format_of(path: PathLike) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise MapError(f"{path}: the name must end in .png, .svg or .pdf")
    return ending


def content_of(
    pages: Sequence[Page], ending: str, resolution: Resolution, progress: Progress = quietly
) -> bytes:
    if ending == "pdf":
        with pictures_at(resolution.dpi_of(pages[0])):
            return pdf_of(pages, progress)
    if len(pages) > 1:
        raise MapError(f"{len(pages)} pages need a PDF")
    if ending == "png":
        return png_of(image_of(pages[0], resolution.size_of(pages[0]), progress))
    # Its font tools are slow to load.
    from deadground.render.export.writers.svg import svg_of

    # Qt takes an SVG's dots for points.
    with pictures_at(resolution.dpi_of(pages[0]) * pages[0].dot_mm / MM_PER_INCH * POINTS_PER_INCH):
        return svg_of(pages[0], progress)


def write_pages(
    files: Mapping[Path, Sequence[Page]],
    resolution: Resolution,
    progress: Progress = quietly,
    folder: Path | None = None,
) -> None:
    """Each file in the format of its ending. `folder` is made first, if need be."""

    def contents() -> Iterator[tuple[Path, bytes]]:
        for (path, pages), its_progress in stages(list(files.items()), progress):
            ending = format_of(path)
            with located(path):
                content = content_of(pages, ending, resolution, its_progress)
            yield path, content

    write_files(contents(), folder)


def write_figures(
    board: Board,
    figures: Sequence[Figure],
    folder: Path,
    ending: str,
    resolution: Resolution,
    *,
    transparent: bool = False,
    progress: Progress = quietly,
) -> dict[Path, list[Page]]:
    """Each figure in a file named after it. The folder is made if need be."""
    files: dict[Path, list[Page]] = {}
    paths = figure_paths(figures, folder, ending)
    for figure, path in zip(tracked(figures, between(progress, 0, 0.2)), paths, strict=True):
        with located(f"figure {quoted(figure.name)}"):
            page = compose(stage(board, figure), transparent=transparent)
            if ending == "png":
                resolution.size_of(page)
        files[path] = [page]
    write_pages(files, resolution, between(progress, 0.2, 1), folder)
    return files


def left_out_in_words(pages: Sequence[Page]) -> str:
    """What is missing from pages that have been painted, for a warning. Empty if nothing is."""
    written = [text for page in pages for text in list(page.written)]
    return "; ".join(filter(None, (no_font_in_words(written), no_room_in_words(pages))))


def no_room_in_words(pages: Sequence[Page]) -> str:
    labels = list(dict.fromkeys(label for page in pages for label in page.left_out()))
    return f"no room for {counted(len(labels), 'label')}: {_listed(labels)}" if labels else ""


def no_font_in_words(texts: Iterable[str]) -> str:
    lacking = [text for text in dict.fromkeys(texts) if not all(map(is_in_a_font, text))]
    letters = {letter for text in lacking for letter in text if not is_in_a_font(letter)}
    return f"no installed font has {counted(len(letters), 'letter')} in {_listed(lacking)}" if lacking else ""


def _listed(texts: list[str]) -> str:
    return some_of([quoted(text) for text in texts], _MOST_NAMED)


def figure_paths(figures: Sequence[Figure], folder: Path, ending: str) -> list[Path]:
    stems = IdMaker(())
    return [folder / f"{stems.claim(file_stem(figure.name))}.{ending}" for figure in figures]


def file_stem(name: str) -> str:
    """A name that is safe on any file system."""
    stem = re.sub(r"\W+", "-", name.lower())[:_LONGEST_STEM].strip("-") or "figure"
    return f"figure-{stem}" if is_device(stem) else stem
