"""Reading and writing files safely, whatever their format."""

import codecs
import errno
import filecmp
import glob
import itertools
import math
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import charset_normalizer

from deadground.errors import MapError, located
from deadground.formats.file_names import check_output_name
from deadground.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]

_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252")
# Only this many bytes are scored: scoring names as prose takes some valid UTF-8 for Windows-1252.
_OPENING = 14
# A younger draft may belong to a write that is still running.
_STALE_SECONDS = 60
# Windows refuses to replace an open file with "access denied" or "sharing violation".
_IN_USE = (5, 32)


def _named(path: PathLike) -> Path:
    if not os.fspath(path) or "\0" in os.fspath(path):
        raise MapError("is not a file name")
    return Path(path)


def read_bytes(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's content. Errors do not name the file; the caller adds that with `located`."""
    file = _named(path)
    try:
        if file.exists() and not file.is_file():
            raise MapError("is a folder, not a file" if file.is_dir() else "is not an ordinary file")
        if file.stat().st_size > limit:
            raise MapError(f"is too large (the limit is {limit / 2**20:g} MB)")
        return file.read_bytes()
    except OSError as error:
        # Windows calls a name with a wildcard invalid.
        if error.errno in (errno.ENOENT, errno.EINVAL):
            raise MapError("no such file") from None
        raise MapError(f"cannot be read: {error.strerror or error}") from None


def read_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> str:
    return decode_text(read_bytes(path, limit))


def decode_text(content: bytes) -> str:
    """Text in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    return decode_with_encoding(content)[0]


def decode_with_encoding(
    content: bytes, encodings: Sequence[str] = _ENCODINGS, scored_bytes: int = _OPENING
) -> tuple[str, str]:
    """The text, and which of the encodings it is in."""
    match = charset_normalizer.from_bytes(
        content.removeprefix(codecs.BOM_UTF8),
        steps=1,
        chunk_size=scored_bytes,
        threshold=math.inf,
        cp_isolation=list(encodings),
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match)[:4096]:
        raise MapError("is not a text file, or is cut short")
    return str(match), match.encoding


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yields a temporary file to write, which atomically replaces `path` when the block ends."""
    check_output_name(path)
    with located(path):
        # Write through a link, not over it.
        target = Path(os.path.realpath(_named(path)))
    prefix = f".{target.stem[:40]}."
    _remove_stale_drafts(target.parent, prefix)
    draft = target.parent / f"{prefix}{secrets.token_hex(4)}.part"
    try:
        if target.exists() and not target.is_file():
            raise MapError(f"{path}: cannot be written: it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise MapError(f"{path}: cannot be written: it is read-only")
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        if getattr(error, "winerror", None) in _IN_USE and error.filename2:
            cause = "it is open in another program, such as Excel or Acrobat; close it there and try again"
        raise MapError(f"{path}: cannot be written: {cause or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_stale_drafts(folder: Path, prefix: str) -> None:
    """A program that is killed while it writes leaves its draft behind."""
    with suppress(OSError):
        for draft in folder.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 8}.part"):
            if time.time() - draft.stat().st_mtime > _STALE_SECONDS:
                draft.unlink()


@contextmanager
def backed_up(path: Path) -> Iterator[Path]:
    """Yields a new copy of a file, such as `map.old.dgmap`. It is removed if the block changes nothing."""
    marks = itertools.chain([".old"], (f".old-{number}" for number in itertools.count(2)))
    copy = next(name for mark in marks if not os.path.lexists(name := path.with_stem(path.stem + mark)))
    with replacing(copy) as draft:
        shutil.copyfile(path, draft)
    try:
        yield copy
    finally:
        if path.is_file() and filecmp.cmp(path, copy, shallow=False):
            copy.unlink()


def write_bytes(path: PathLike, content: bytes) -> None:
    """Write a whole file, or leave the old one as it was."""
    write_files([(path, content)])


def write_files(files: Iterable[tuple[PathLike, bytes]], folder: Path | None = None) -> None:
    """No old file is replaced until every new one is written. `folder` is made first, if need be."""
    if folder:
        check_output_name(folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise MapError(f"{folder}: cannot be written: {cause}") from None
    with ExitStack() as stack:
        for path, content in files:
            stack.enter_context(replacing(path)).write_bytes(content)
