"""Autosaves unsaved work, and offers it again after a crash."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from deadground.editor.background.foreground import FOREGROUND, writing_thread
from deadground.editor.background.timers import single_shot
from deadground.editor.features.files.autosaves import AutosaveFolder, abandoned_folders, new_autosave_folder
from deadground.editor.features.files.recovery_dialog import DISCARD, RecoveryDialog
from deadground.editor.map_files import Files
from deadground.editor.shell.workbench import Workbench
from deadground.errors import MapError
from deadground.formats.native.dgmap import load
from deadground.model.board import Board

AFTER_MS = 2000


class Autosave(QObject):
    _failed = Signal(object)

    def __init__(self, bench: Workbench, files: Files) -> None:
        super().__init__(bench)
        self._bench = bench
        self._document = bench.document
        self._files = files
        self.folder: AutosaveFolder | None = None
        self._has_warned = False
        # One thread, so that writing and clearing happen in order.
        self._thread = writing_thread()
        self._timer = single_shot(self, AFTER_MS, self._when_idle)
        self._failed.connect(self._warn)
        self._document.game_changed.connect(self._soon)
        self._document.status_changed.connect(self._soon)
        self._document.replaced.connect(self._clear)
        bench.closed.connect(self._close)

    def _soon(self) -> None:
        if not self._document.is_modified:
            self._clear()
        if not self._timer.isActive():
            self._timer.start()

    def _when_idle(self) -> None:
        if self._document.is_previewing:
            self._timer.start()
        else:
            self.save()

    def save(self) -> Future[None] | None:
        if not self._document.is_modified:
            return None
        try:
            self.folder = self.folder or new_autosave_folder()
        except OSError as error:
            self._warn(error)
            return None
        document = self._document
        written = self._thread.submit(
            self.folder.put, document.whole_game, document.path, self._files.known_digest
        )
        written.add_done_callback(
            lambda done: self._failed.emit(done.exception()) if done.exception() else None
        )
        return written

    def recover(self, board: Board, folder: AutosaveFolder) -> bool:
        """Open an autosaved map in this window. Returns whether it has been autosaved again."""
        self._files.show(board, folder.origin(), is_modified=True)
        self._files.expect_file(folder.digest())
        self._timer.stop()
        written = self.save()
        with FOREGROUND.waiting():
            return written is not None and not written.exception()

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._bench.notify("autosave", f"Autosave is not working, so save often. {error}")

    def _clear(self) -> None:
        if self.folder:
            self._thread.submit(self.folder.empty)

    def _close(self) -> None:
        self._timer.stop()
        with FOREGROUND.waiting():
            self._thread.shutdown()
        if self.folder:
            self.folder.remove()
            self.folder = None


def _readable(folder: AutosaveFolder) -> list[tuple[Path, Board]]:
    versions = []
    for path in folder.generations():
        with suppress(MapError):
            versions.append((path, load(path)))
    return versions


def _tell_of_damage(bench: Workbench, folder: AutosaveFolder) -> None:
    """The files stay until they are discarded, since a text editor or a newer version may save them."""
    name = origin.name if (origin := folder.origin()) else "an untitled map"
    text = f"The autosaves of {name} are damaged, so its unsaved changes cannot be recovered."
    answers = {"Keep them": lambda: None, "Discard": folder.empty}
    bench.notify(folder.path.name, f"{text} They are in {folder.path}", answers)


def offer_recovery(bench: Workbench, autosave: Autosave, in_new_window: Callable[[], Autosave]) -> None:
    """The first map recovered opens in `bench`, and any others in windows of their own."""
    for folder in abandoned_folders():
        versions = _readable(folder)
        if not versions:
            _tell_of_damage(bench, folder)
        elif (dialog := RecoveryDialog(bench, folder, versions)).ask():
            target = in_new_window() if bench.document.is_modified else autosave
            path, board = versions[dialog.list.currentRow()]
            # The old copies are removed only once there is a new one, and never for an earlier version.
            is_safe = target.recover(board, folder)
            if path != versions[0][0]:
                again = partial(offer_recovery, bench, autosave, in_new_window)
                text = "The later autosaves are kept, and will be offered again at the next start."
                bench.notify("later autosaves", text, {"Show them": again})
            elif is_safe:
                folder.empty()
        elif dialog.result() == DISCARD:
            folder.empty()
        folder.lock.unlock()
