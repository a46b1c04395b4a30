"""The user's kit, and the files that hold it. One file is remembered for each usual scale."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QWidget

from deadground.editor.folders import settings
from deadground.editor.widgets.file_dialogs import file_to_open, file_to_save, suggested_stem
from deadground.editor.widgets.form import Field
from deadground.errors import MapError
from deadground.formats.native.kits import BUNDLED, SUFFIX, bundled_kit, bundled_name, load_kit, save_kit
from deadground.model.board import Board
from deadground.model.terrain.kits import Kit

_FILTER = f"Terrain kit (*{SUFFIX})"
_A_FILE = "a file"


def own_kit(board: Board) -> Kit:
    """The map's; else the file last opened or saved at about this scale; else the one that ships."""
    if board.kit:
        return board.kit
    if path := settings().value(_setting(board)):
        # It may have been moved since, or be on a drive that is not there today.
        with suppress(MapError):
            return load_kit(str(path))
    return bundled_kit(bundled_name(board))


def _setting(board: Board) -> str:
    return f"kits/{bundled_name(board)}"


def save_own_kit(parent: QWidget, board: Board, kit: Kit) -> Path | None:
    if path := file_to_save(parent, "Save kit", _FILTER, Path(suggested_stem(kit.name, "my kit") + SUFFIX)):
        save_kit(kit, path)
        settings().setValue(_setting(board), str(path))
    return path


def kit_field(parent: QWidget, board: Board, kit: Kit, put: Callable[[Kit], object]) -> Field:
    """Offers `kit`, those that ship, and a file. `put` gives the record with the one chosen."""

    def choose(chosen: Kit | str) -> object:
        if isinstance(chosen, Kit):
            return put(chosen)
        if not (path := file_to_open(parent, "Open kit", _FILTER)):
            return put(kit)
        opened = load_kit(path)
        settings().setValue(_setting(board), str(path))
        return put(opened.replace(name=opened.name or path.stem))

    shipped = [bundled_kit(name) for name in BUNDLED]
    is_changed = any(one.name == kit.name for one in shipped)
    own = [] if kit in shipped else [(kit, f"{kit.name}, changed" if is_changed else kit.name or "My kit")]
    choices = [*own, *((one, one.name) for one in shipped), (_A_FILE, "Open a kit file…")]
    return Field("Kit", "choice", lambda _: kit, lambda _, chosen: choose(chosen), choices)
