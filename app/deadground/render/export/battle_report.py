"""A game's turns as a PDF, an animation or text, for the referee or for one side."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import each_sides_report, report_text, side_turn
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.errors import MapError, located
from deadground.formats.files import write_bytes
from deadground.limits import MAX_ANIMATED_TURNS
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.model.turns.timeline import Timeline, turn_title
from deadground.render.export.composing import compose
from deadground.render.export.output import Resolution, write_pages
from deadground.render.export.page import Page
from deadground.render.export.staging import stage
from deadground.render.export.web.document import web_page
from deadground.render.export.writers.png import image_of, pixel_size
from deadground.render.theme import DEFAULT_THEME

REPORT_RESOLUTION = Resolution(dpi=150)

_WIDTH_MM = 270
_LABEL_PT = 8
_FRAME_PIXELS = 1100
_FRAME_MS = 2000


def turn_page(log: ContactLog, side: str | None, turn: int, theme: str) -> Page:
    """That turn's picture, with the contact report under it. With no side, the referee's."""
    figure = Figure(
        name="Turn",
        width_mm=_WIDTH_MM,
        label_pt=_LABEL_PT,
        theme=theme,
        hide=("terrain-legend", "unit-legend"),
    )
    if side is None:
        board = log.game
        title = turn_title(board, turn)
        report = each_sides_report(log, turn)
        figure = figure.replace(turn=turn)
    else:
        board, title, report = side_turn(log, side, turn)
    whose = ", ".join(filter(None, (board.name, "" if side is None else board.side(side).name)))
    return compose(
        stage(
            board, figure.replace(title=f"{title} ({whose})" if whose else title, caption="\n".join(report))
        )
    )


def write_battle_report(
    game: Board,
    side: str | None,
    turns: Sequence[int],
    path: Path,
    theme: str = DEFAULT_THEME,
    progress: Progress = quietly,
) -> list[Page]:
    """By the path's ending: a web page, a sheet for each turn, a frame for each, or just their words."""
    ending = path.suffix.lower()
    if ending not in (".pdf", ".gif", ".txt", ".html", ".htm", ".png", ".svg"):
        raise MapError(f"{path}: the name must end in .html, .pdf, .gif or .txt")
    if ending == ".gif" and len(turns) > MAX_ANIMATED_TURNS + 1:
        raise MapError(f"{path}: an animation holds at most {MAX_ANIMATED_TURNS} turns; write a PDF")
    log = ContactLog(game)
    turns = [Timeline.of(game).checked(turn) for turn in turns]
    if ending in (".html", ".htm"):
        write_bytes(path, web_page(log, side, turns[-1], theme, progress))
        return []
    if ending == ".txt":
        texts = (report_text(log, side, turn) for turn in tracked(turns, progress))
        write_bytes(path, ("\n\n".join(texts) + "\n").encode())
        return []
    pages = [turn_page(log, side, turn, theme) for turn in tracked(turns, between(progress, 0, 0.5))]
    if ending == ".gif":
        with located(path):
            animation = _animation(pages, between(progress, 0.5, 1))
        write_bytes(path, animation)
    else:
        write_pages({Path(path): pages}, REPORT_RESOLUTION, between(progress, 0.5, 1))
    return pages


def _animation(pages: Sequence[Page], progress: Progress) -> bytes:
    tallest = max(page.height for page in pages)
    frames = []
    for page in tracked(pages, progress):
        whole = page.mounted(page.width, tallest, QPointF())
        size = pixel_size(whole, width=_FRAME_PIXELS)
        image = image_of(whole, size).convertToFormat(QImage.Format.Format_RGB888)
        frame = Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "RGB", image.bytesPerLine())
        # Unlike the default method, this keeps colours that cover few pixels, such as the units'.
        frames.append(frame.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))
    durations = [*[_FRAME_MS] * (len(frames) - 1), 2 * _FRAME_MS]
    content = io.BytesIO()
    duration = durations if len(frames) > 1 else _FRAME_MS
    frames[0].save(content, "GIF", save_all=True, append_images=frames[1:], duration=duration, loop=0)
    return content.getvalue()
