"""Copies of unsaved work, kept away from the user's own file."""

import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from deadground.editor.folders import data_folder
from deadground.formats.files import write_bytes
from deadground.formats.native.dgmap import SUFFIX, to_text
from deadground.model.board import Board

_NEWEST_KEPT = 3
_OLDER_KEPT = 5
_OLDER_APART_SECONDS = 120
_ORIGIN = "origin.txt"
_DIGEST = "digest.txt"


@dataclass(frozen=True)
class AutosaveFolder:
    """One window's folder of autosaves. Whoever holds its lock is still running."""

    path: Path
    lock: QLockFile

    @classmethod
    def at(cls, path: Path) -> "AutosaveFolder":
        lock = QLockFile(str(path.with_suffix(".lock")))
        # A lock is stale only if its process has ended, however old it is.
        lock.setStaleLockTime(0)
        return cls(path, lock)

    def generations(self) -> list[Path]:
        """The newest first."""
        return sorted((path for path in self.path.glob(f"*{SUFFIX}") if path.stem.isdecimal()), reverse=True)

    def origin(self) -> Path | None:
        """The file that the work belongs to, if it has one."""
        try:
            name = (self.path / _ORIGIN).read_bytes().decode(errors="surrogateescape")
        except OSError:
            return None
        return Path(name) if name else None

    def digest(self) -> str:
        """Of the version of that file on which the work was done. Empty if that is not known."""
        try:
            return (self.path / _DIGEST).read_bytes().decode(errors="replace")
        except OSError:
            return ""

    def put(self, board: Board, origin: Path | None, digest: str = "") -> None:
        older = self.generations()
        self.path.mkdir(parents=True, exist_ok=True)
        write_bytes(self.path / _ORIGIN, str(origin or "").encode(errors="surrogateescape"))
        write_bytes(self.path / _DIGEST, digest.encode())
        number = int(older[0].stem) + 1 if older else 1
        write_bytes(self.path / f"{number:08}{SUFFIX}", to_text(board).encode(errors="backslashreplace"))
        # The last few edits are kept, and before them a few that lie minutes apart.
        spaced: list[Path] = []
        for path in reversed(older[_NEWEST_KEPT - 1 :]):
            if spaced and path.stat().st_mtime - spaced[-1].stat().st_mtime < _OLDER_APART_SECONDS:
                path.unlink()
            else:
                spaced.append(path)
        for path in spaced[:-_OLDER_KEPT]:
            path.unlink()

    def empty(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def remove(self) -> None:
        self.empty()
        self.lock.unlock()


def _root() -> Path:
    return data_folder() / "autosaves"


def new_autosave_folder() -> AutosaveFolder:
    _root().mkdir(exist_ok=True)
    folder = AutosaveFolder.at(_root() / uuid.uuid4().hex)
    folder.lock.tryLock(0)
    return folder


def abandoned_folders() -> list[AutosaveFolder]:
    """Lock and return the autosave folders that a crashed program left with work in them."""
    paths = sorted({path.with_suffix("") for path in _root().glob("*")})
    found = []
    for folder in map(AutosaveFolder.at, paths):
        if folder.lock.tryLock(0):
            if folder.generations():
                found.append(folder)
            else:
                folder.remove()
    return found
