"""Other tools' files: `import_file` and `export_file`, for the formats in `registry`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deadground.checkpoints import checkpoint
from deadground.errors import MapError, located
from deadground.formats.exchange.job import Fit, ImportJob, ImportProgress
from deadground.formats.exchange.omissions import one_turn
from deadground.formats.exchange.options import FOR_ADDITIONS, FOR_NEW_MAPS, ImportOptions, flag
from deadground.formats.exchange.registry import EXPORTERS, IMPORTERS, Format
from deadground.formats.exchange.summary import Summary
from deadground.formats.exchange.unsupported import refusal_by_content, refusal_by_ending
from deadground.formats.files import PathLike, write_bytes
from deadground.formats.native import dgmap
from deadground.limits import MAX_FILE_BYTES
from deadground.model.board import Board
from deadground.text.words import choose, quoted

__all__ = [
    "EXPORTERS",
    "IMPORTERS",
    "Format",
    "ImportOptions",
    "Imported",
    "Painter",
    "Summary",
    "export_file",
    "import_file",
    "importer_for",
    "importers_by_ending",
]

# Takes a width and height in pixels, and gives a PNG of the whole table.
Painter = Callable[[int, int], bytes]


@dataclass(frozen=True)
class Imported:
    board: Board
    summary: Summary
    fit: Fit


def import_file(
    path: PathLike,
    into: Board | None = None,
    options: ImportOptions | None = None,
    progress: ImportProgress | None = None,
    *,
    kind: str | None = None,
) -> Imported:
    """A new map from a file, or `into` with the file's content added. Nothing is written.

    `kind` is an importer's id, where the file should not decide. What `progress` raises passes through.
    """
    job = ImportJob(Path(path), into, options or ImportOptions(), progress or (lambda fraction, text: None))
    with located(path):
        job.options.check()
        job.progress(0, "Reading the file")
        importer = _importer(job.path, job.options, kind)
        if unused := [name for name in job.options.given() if name not in importer.options]:
            raise MapError(f"{flag(unused[0])} does not apply to this kind of file ({importer.name})")
        job.fit.idle |= FOR_NEW_MAPS if into else FOR_ADDITIONS
        if misplaced := job.options.given().keys() & job.fit.idle:
            wanted = "a new map" if into else "an addition to a map (--into)"
            raise MapError(f"{flag(min(misplaced))} applies only to {wanted}")
        try:
            board: Board = importer.module.read(job)
        except MapError as error:
            raise MapError(refusal_by_content(job.path) or str(error)) from None
        job.summary.credit(job.options.credit)
        credits = (line for line in job.summary.credits if line not in board.attribution)
        board = board.replace(attribution=(*board.attribution, *credits))
        job.progress(0.9, "Checking the map")
        _require_loadable(board)
        job.progress(1, "Done")
    return Imported(board, job.summary, job.fit)


def importer_for(path: PathLike) -> Format:
    """The importer that `import_file` would choose, by the file's ending and content."""
    with located(path):
        return _importer(Path(path), ImportOptions(), None)


def importers_by_ending(path: PathLike) -> list[Format]:
    """The importers that the file might be for, by its ending alone."""
    with located(path):
        return _by_ending(Path(path), IMPORTERS, "import")


def export_file(
    board: Board,
    path: PathLike,
    picture: Painter | None = None,
    turn: int | None = None,
) -> Summary:
    """Write the format that the ending names, or leave any old file whole. Universal VTT needs `picture`.

    With no `turn` the whole game is written, or its start if the format holds no turns.
    """
    summary = Summary(credits=list(board.attribution))
    with located(path):
        exporter = _by_ending(Path(path), EXPORTERS, "export")[0]
        if turn is not None or not exporter.holds_turns:
            board = one_turn(board, turn or 0, summary)
        content = exporter.module.write(board, summary, picture)
    checkpoint()
    write_bytes(path, content)
    return summary


def _importer(path: Path, options: ImportOptions, kind: str | None) -> Format:
    if kind is not None:
        by_id = {importer.id: importer for importer in IMPORTERS}
        return by_id[choose(kind, by_id, "kind of file")]
    matching = _by_ending(path, IMPORTERS, "import")
    *others, last = [one for one in matching if set(options.given()) <= set(one.options)] or matching
    with suppress(MapError):
        return next((importer for importer in others if importer.module.recognises(path)), last)
    # A file that cannot be read is explained by the importer.
    return last


def _by_ending(path: Path, formats: Sequence[Format], verb: str) -> list[Format]:
    suffix = path.suffix.lower()
    if matching := [one for one in formats if suffix in one.suffixes]:
        return matching
    if verb == "import" and (refusal := refusal_by_ending(suffix) or refusal_by_content(path)):
        raise MapError(refusal)
    known = ", ".join(dict.fromkeys(suffix for one in formats for suffix in one.suffixes))
    raise MapError(f"cannot {verb} a file ending in {quoted(suffix)}; use one of {known}")


def _require_loadable(board: Board) -> None:
    text = dgmap.to_text(board)
    with located("would not make a valid map"):
        if len(text.encode(errors="backslashreplace")) > MAX_FILE_BYTES:
            raise MapError(f"it would be over {MAX_FILE_BYTES // 2**20} MB; import a smaller part")
        dgmap.from_text(text)
