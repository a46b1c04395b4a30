"""Reading and writing files safely, whatever their format."""

import codecs
import math
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import charset_normalizer

from deadground.errors import MapError, located
from deadground.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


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
    except FileNotFoundError:
        raise MapError("no such file") from None
    except OSError as error:
        raise MapError(f"cannot be read: {error.strerror or error}") from None


def decode_text(content: bytes) -> str:
    """Text in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    # Only the opening is scored: scoring names as prose takes some valid UTF-8 for Windows-1252.
    match = charset_normalizer.from_bytes(
        content.removeprefix(codecs.BOM_UTF8),
        steps=1,
        chunk_size=14,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match)[:4096]:
        raise MapError("is not a text file, or is cut short")
    return str(match)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yields a temporary file to write, which atomically replaces `path` when the block ends."""
    with located(path):
        # Write through a link, not over it.
        target = Path(os.path.realpath(_named(path)))
    draft = target.parent / f".{target.stem[:40]}.{secrets.token_hex(4)}.part"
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
        raise MapError(f"{path}: cannot be written: {cause or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_bytes(path: PathLike, content: bytes) -> None:
    """Write a whole file, or leave the old one as it was."""
    with replacing(path) as draft:
        draft.write_bytes(content)
