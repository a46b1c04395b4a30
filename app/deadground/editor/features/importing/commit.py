"""Offers a file for import, and puts the result on the map."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from deadground.editor.document.view_state import layer_of
from deadground.editor.features.importing.dialog import ImportDialog
from deadground.editor.features.importing.plan import Trial
from deadground.editor.features.importing.wording import cause
from deadground.editor.map_files import Files
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.messages import tell
from deadground.errors import MapError
from deadground.formats.exchange import importers_by_ending
from deadground.model.board import Board

_TOO_MANY_TO_BUILD = 100


def offer(bench: Workbench, files: Files, path: Path) -> None:
    try:
        importers_by_ending(path)
    except MapError as error:
        tell(bench, "That file could not be imported.", cause(error, path))
    else:
        bench.finish_typing()
        ImportDialog(bench, path, partial(_take, bench, files)).ask()


def _take(bench: Workbench, files: Files, trial: Trial) -> bool:
    view = bench.view
    if not trial.imported or not (trial.plan.adds or files.may_leave()):
        return False
    board = trial.imported.board
    name = trial.plan.path.name
    if not trial.plan.adds:
        files.show(Board(size=board.size, sides=tuple(map(board.side, filter(None, board.side_ids)))), None)
    before = bench.document.committed
    view.commit(f"Import {name}", board, select=())
    fresh = {layer_of(thing) for thing in board.things.values() if not before.find(thing.id)}
    if board.backdrop is not before.backdrop:
        fresh.add("backdrop")
    view.unhide(*fresh)
    # The picture's bar may have taken some of the map's room.
    QTimer.singleShot(0, bench, bench.canvas.fit)
    bench.say(f"Imported {name}.")
    if board.place and len(board.terrain) - len(before.terrain) > _TOO_MANY_TO_BUILD:
        _offer_buildable(bench, len(board.terrain))
    return True


def _offer_buildable(bench: Workbench, count: int) -> None:
    """The offer lasts until the map next changes."""
    if (command := bench.commands["Make buildable"]).isEnabled():
        text = f"This place has {count:,} pieces. To play it on a table, reduce it to a few dozen."
        bench.notify("buildable", text, {"Make buildable…": command.trigger, "Not now": lambda: None})
        bench.document.committed_changed.connect(
            lambda: bench.withdraw("buildable"), Qt.ConnectionType.SingleShotConnection
        )
