"""What a referee sends each side after a turn: its page, its picture and its text."""

from collections.abc import Iterator
from pathlib import Path

from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import report_text
from deadground.analysis.progress import Progress, quietly, stages
from deadground.errors import MapError
from deadground.formats.files import write_files
from deadground.model.board import Board
from deadground.model.ids import IdMaker
from deadground.render.export.battle_report import REPORT_RESOLUTION, turn_page
from deadground.render.export.output import content_of, file_stem
from deadground.render.export.web.document import web_page


def write_dispatches(
    game: Board, turn: int, folder: Path, theme: str, progress: Progress = quietly
) -> list[Path]:
    """Named such as `raiders-turn-3.html`. None is written unless all can be."""
    log = ContactLog(game)
    board = log.timeline.board(turn)
    if not board.side_ids:
        raise MapError("the map has no sides")
    stems = IdMaker(())
    paths = []

    def files() -> Iterator[tuple[Path, bytes]]:
        for side, own_progress in stages(list(board.side_ids), progress):
            stem = f"{stems.claim(file_stem(board.side(side).name))}-turn-{turn}"
            contents = {
                "html": web_page(log, side, turn, theme, own_progress),
                "png": content_of([turn_page(log, side, turn, theme)], "png", REPORT_RESOLUTION),
                "txt": f"{report_text(log, side, turn)}\n".encode(),
            }
            for ending, content in contents.items():
                paths.append(folder / f"{stem}.{ending}")
                yield paths[-1], content

    write_files(files(), folder)
    return paths
