"""Adds importing, the traced picture's controls and exporting to a window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from deadground.editor.commands import Command
from deadground.editor.dialogs.choosing import file_to_open
from deadground.editor.features.files import files_of
from deadground.editor.importing import backdrop, exporting
from deadground.editor.importing.dialog import ImportDialog
from deadground.editor.importing.plan import Trial
from deadground.editor.importing.wording import cause
from deadground.editor.jobs import Worker
from deadground.editor.session import layer_of
from deadground.editor.widgets.messages import tell
from deadground.editor.workbench import Workbench
from deadground.formats.dgmap import SUFFIX
from deadground.formats.foreign import IMPORTERS, importers_by_ending
from deadground.model.board import Board
from deadground.model.errors import MapError

_GROUP = 2


def _choose(bench: Workbench, worker: Worker) -> None:
    endings = dict.fromkeys(f"*{suffix}" for importer in IMPORTERS for suffix in importer.suffixes)
    filters = (f"All that can be imported ({' '.join(endings)})", *(one.file_filter for one in IMPORTERS))
    path = file_to_open(bench, "Import", ";;".join((*filters, "All files (*)")))
    if path and not _offer(bench, worker, path):
        files_of(bench).open(path)


def _offer(bench: Workbench, worker: Worker, path: Path) -> bool:
    """False for a map, which is opened and not imported."""
    if path.suffix.lower() == SUFFIX:
        return False
    try:
        importers_by_ending(path)
    except MapError as error:
        tell(bench, "That file could not be imported.", cause(error, path))
    else:
        bench.finish_typing()
        ImportDialog(bench, worker, path, partial(_take, bench)).ask()
    return True


def _take(bench: Workbench, trial: Trial) -> bool:
    files, document, session = files_of(bench), bench.document, bench.session
    if not trial.imported or not (trial.plan.adds or files.may_leave()):
        return False
    board, name = trial.imported.board, trial.plan.path.name
    if not trial.plan.adds:
        files.show(Board(size=board.size, sides=tuple(map(board.side, filter(None, board.side_ids)))), None)
    before = document.committed
    document.commit(f"Import {name}", board, select=())
    # What has just come in must be seen.
    fresh = {layer_of(thing) for thing in board.things.values() if not before.find(thing.id)}
    if board.backdrop is not before.backdrop:
        fresh.add("backdrop")
    session.set(hidden=session.options.hidden - fresh)
    # The picture's bar may have taken some of the map's room.
    QTimer.singleShot(0, bench, bench.canvas.fit)
    bench.say(f"Imported {name}.")
    return True


def install(bench: Workbench) -> None:
    worker = bench.new_worker()
    choose = partial(_choose, bench, worker)
    tip = "A picture, a real place, another tool's map or a roster"
    bench.add_command(Command("File", "&Import…", choose, ["Ctrl+I"], "file-import-outline", tip, _GROUP))
    bench.drop_handlers.append(partial(_offer, bench, worker))
    exporting.install(bench, _GROUP)
    backdrop.install(bench)
