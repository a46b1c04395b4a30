"""Open and save, recent files, and noticing that the file has changed on disk."""

import hashlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, Signal

from deadground.editor.background.derived import CANCELLED, Derived
from deadground.editor.background.foreground import FOREGROUND, writing_thread
from deadground.editor.background.timers import single_shot
from deadground.editor.folders import settings
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import file_to_open, file_to_save, start_beside, suggested_stem
from deadground.editor.widgets.messages import ask, menu_text, tell
from deadground.errors import MapError
from deadground.formats.files import read_bytes
from deadground.formats.native.dgmap import SUFFIX, load, save
from deadground.limits import MAX_TURNS
from deadground.model.board import Board
from deadground.model.forces.units import ground_point
from deadground.rules.context import RulesContext
from deadground.rules.wording.positions import position_in_words

MAP_FILTER = f"Deadground maps (*{SUFFIX});;All files (*)"
_MOST_RECENT = 10
# Other programs write in several steps, so look only once they have paused.
_SETTLE_MS = 300
_CHANGED = "changed on disk"
# Anything larger is read or written in the background.
MOST_BYTES_AT_ONCE = 150_000
MOST_POINTS_AT_ONCE = 10_000
_POINTS_TO_A_THING = 10

Stamp = tuple[int, int] | None


def recent_files() -> list[Path]:
    stored = settings().value("recent", [])
    return [
        Path(name)
        for name in (stored if isinstance(stored, list) else [stored])
        if isinstance(name, str) and name
    ]


def _turns_left_at() -> dict[str, int]:
    """By file, the turn that was last shown."""
    stored = settings().value("turns", {})
    entries = stored.items() if isinstance(stored, dict) else ()
    return {name: turn for name, turn in entries if isinstance(turn, int)}


def _stamp(path: Path | None) -> Stamp:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size) if status else None


def _digest(path: Path | None) -> str:
    try:
        return hashlib.sha256(read_bytes(path)).hexdigest() if path else ""
    except MapError:
        return ""


def _holds(path: Path, board: Board) -> bool:
    try:
        return load(path) == board
    except MapError:
        return False


def _is_large(board: Board) -> bool:
    things = len(board.units) + len(board.annotations) + sum(len(turn.moves) for turn in board.turns)
    return (
        sum(len(piece.points) for piece in board.terrain) + _POINTS_TO_A_THING * things > MOST_POINTS_AT_ONCE
    )


def _loaded(path: Path) -> Board:
    board = load(path)
    # The panels need this as soon as it is shown, and it takes the terrain's index.
    position_in_words(RulesContext(board), ground_point())
    return board


class _Saving(NamedTuple):
    game: Board
    path: Path
    outcome: Future[None]
    writer: ThreadPoolExecutor


class Files(QObject):
    _written = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._document = bench.document
        # The file as it was when last read, written or accepted.
        self._known: Stamp = None
        self.known_digest = ""
        # The map that the file then held, unless that is in doubt.
        self._held: Board | None = None
        self._watcher = QFileSystemWatcher(self)
        self._settle = single_shot(self, _SETTLE_MS, self._look_at_disk)
        self._watcher.fileChanged.connect(lambda: self._settle.start())
        self._watcher.directoryChanged.connect(lambda: self._settle.start())
        self._document.replaced.connect(self._watch)
        self._noted: tuple[Path | None, int] = None, 0
        self._document.committed_changed.connect(self._note_turn)
        self._reading = Derived[Board](self, outlives_view=True)
        bench.task_bar.watch(self._reading)
        self._on_read: Callable[[], None] = lambda: None
        self._reading.arrived.connect(self._interrupt)
        self._saving: _Saving | None = None
        self._written.connect(self._notice_written, Qt.ConnectionType.QueuedConnection)

    def may_leave(self) -> bool:
        """Whether the open map may be closed. Asks about unsaved changes."""
        self._finish_saving()
        # The watcher waits for a pause, and hears nothing from some network drives.
        self._look_at_disk()
        if not self._document.is_modified:
            return True
        question = f"Save the changes to “{self._document.title}”?"
        is_as_left = _stamp(self._document.path) == self._known
        detail = "" if is_as_left else "Another program has changed its file, which no longer holds this map."
        answer = ask(self._bench, question, detail, "Save", "Discard", "Cancel")
        return self.save() and self._finish_saving() if answer == "Save" else answer == "Discard"

    def show(self, board: Board, path: Path | None, *, is_modified: bool = False) -> None:
        """Open a map on the turn where it was left, with a unit selected, to have something to see."""
        self._reading.clear()
        self._finish_saving()
        turn = _turns_left_at().get(str(path), 0)
        self._document.open(board, path, is_modified=is_modified)
        self._document.show_turn(turn)
        self._bench.view.select(unit.id for unit in self._document.committed.units[:1])
        if path:
            self._remember(path)
            start_beside(path)

    def expect_file(self, digest: str) -> None:
        """Unless the file still has that content, treat it as changed, so that saving over it asks first."""
        if self._known and not (digest and digest == self.known_digest):
            self._known = (0, 0)
            self.known_digest = digest
            self._held = None
            self._look_at_disk()

    def choose_and_open(self) -> None:
        if path := file_to_open(self._bench, "Open a map", MAP_FILTER):
            self.open(path)

    def open(self, path: Path, *, as_copy: bool = False) -> bool:
        """The file is read first, so a bad one leaves the open map as it is."""
        stamp = _stamp(path)

        def take(board: Board) -> None:
            if self.may_leave():
                # The answer may have been to save over this very file.
                if _stamp(path) == stamp:
                    show(board)
                else:
                    self._read(path, show, failure)

        show = partial(self.show, path=None if as_copy else path.absolute())
        self._read(path, take, failure := "That map could not be opened.")
        return True

    def _read(self, path: Path, take: Callable[[Board], None], failure: str) -> None:
        def arrive() -> None:
            board = self._reading.value
            error = self._reading.error
            self._reading.clear()
            if board:
                take(board)
            elif error and error is not CANCELLED:
                tell(self._bench, failure, error)

        is_small = not (stamp := _stamp(path)) or stamp[1] <= MOST_BYTES_AT_ONCE
        self._on_read = arrive
        self._reading.doing = f"Opening {path.name}"
        self._reading.ask(object(), lambda _: _loaded(path), at_once=is_small)
        if is_small:
            arrive()

    def _interrupt(self) -> None:
        """The user has gone on working while a large file was read."""
        self._bench.interrupt()
        self._on_read()

    def save(self) -> bool:
        """Whether it was saved, or for a large map is being saved."""
        self._finish_saving()
        path = self._document.path
        if not path:
            return self.save_as()
        self._look_at_disk()
        if _stamp(path) not in (self._known, None):
            question = f"“{path.name}” has been changed by another program."
            answer = ask(
                self._bench, question, "Saving will replace those changes.", "Save as…", "Replace", "Cancel"
            )
            if answer != "Replace":
                return answer != "Cancel" and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        suggested = self._document.path or Path(suggested_stem(self._document.title) + SUFFIX)
        path = file_to_save(self._bench, "Save the map", MAP_FILTER, suggested)
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        self._finish_saving()
        game = self._document.whole_game
        writer = writing_thread()
        self._saving = _Saving(game, path, writer.submit(save, game, path), writer)
        if not _is_large(game):
            return self._finish_saving()
        self._bench.say(f"Saving {path.name}…")
        self._saving.outcome.add_done_callback(lambda _: self._written.emit())
        return True

    def _notice_written(self) -> None:
        if self._saving and self._saving.outcome.done():
            self._finish_saving()

    def _finish_saving(self) -> bool:
        """Wait for the save that is under way, if there is one. False if it failed."""
        if not self._saving:
            return True
        game, path, outcome, writer = self._saving
        self._saving = None
        with FOREGROUND.waiting():
            writer.shutdown()
        try:
            outcome.result()
        except MapError as error:
            tell(self._bench, "The map was not saved. It is still open, so try Save as.", error)
            return False
        self._document.mark_saved(path, game)
        self._remember(path)
        self._watch()
        self._held = game
        self._bench.say(f"Saved {path.name}.")
        return True

    def _remember(self, path: Path) -> None:
        names = dict.fromkeys(str(recent) for recent in (path, *recent_files()))
        settings().setValue("recent", list(names)[:_MOST_RECENT])
        self._note_turn()

    def _note_turn(self) -> None:
        """At once, so that it outlives a crash. The last turn stays the last, if more are added."""
        document = self._document
        is_last = document.turn == document.last_turn
        path, turn = shown = document.path, MAX_TURNS if is_last else document.turn
        if path and shown != self._noted:
            self._noted = shown
            recent = set(map(str, recent_files()))
            others = {name: left for name, left in _turns_left_at().items() if name in recent}
            settings().setValue("turns", others | {str(path): turn})

    def fill_recent_menu(self) -> None:
        menu = self._bench.menus.menu("File/Open recent")
        menu.clear()
        for path in recent_files():
            menu.addAction(menu_text(f"{path.name}  ({path.parent})"), partial(self._open_recent, path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _open_recent(self, path: Path) -> None:
        self._bench.finish_typing()
        self.open(path)

    def _watch(self) -> None:
        """Watch the file and its folder, since saving by renaming ends the watch on the file."""
        path = self._document.path
        self._known = _stamp(path)
        self.known_digest = _digest(path)
        self._held = None if self._document.is_modified else self._document.whole_game
        self._bench.withdraw(_CHANGED)
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        if path and self._known:
            self._watcher.addPaths([str(path), str(path.parent)])

    def _look_at_disk(self) -> None:
        """A map counts as saved only while its file holds it."""
        path = self._document.path
        if not path or self._saving or (stamp := _stamp(path)) == self._known:
            return
        if stamp and self._held and _holds(path, self._held):
            # A sync tool or a checkout wrote the same map again.
            self._known = stamp
            self.known_digest = _digest(path)
            self._watcher.addPath(str(path))
            self._bench.withdraw(_CHANGED)
            self._document.mark_saved(path, self._held)
            return
        self._document.history.resetClean()
        if stamp is None:
            self._known = None
            self._bench.notify(_CHANGED, f"{path.name} has been moved or deleted. Save to write it again.")
        else:
            self._watcher.addPath(str(path))
            answers = {"Reload": self._reload, "Keep mine": self._watch}
            self._bench.notify(_CHANGED, f"{path.name} has been changed by another program.", answers)

    def _reload(self) -> None:
        """Reload as an undo step, so that the earlier map can be restored."""
        if not (path := self._document.path):
            return

        def take(board: Board) -> None:
            self._bench.view.commit_game("Reload", lambda _: board)
            self._document.mark_saved(path, board)
            self._watch()

        self._read(path, take, "The changed file could not be read. Your map is still open, and unsaved.")
