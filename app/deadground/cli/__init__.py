"""The command line. Each command is a module with `describe(parser)` and `run(arguments)`."""

import argparse
import atexit
import errno
import gc
import importlib
import io
import os
import stat
import sys
from collections.abc import Sequence
from typing import TextIO

from deadground.cli.keeping import keeping_replaced
from deadground.errors import MapError

__all__ = ["desktop", "main"]

BAD_INPUT = 2
_INTERRUPTED = 130
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
OBJECTS_BETWEEN_COLLECTIONS = 200_000

# Name and summary. A module is imported only when its command runs, so each starts quickly.
_COMMANDS = {
    "look": "say whether one unit sees a unit or a point",
    "matrix": "list who sees whom, or what changes under other rules or conditions",
    "check": "check scenario maps for slips, unmet requirements and fairness",
    "route": "find a unit's way, as quick or as covered as you like",
    "site": "put units where they are hidden and see the most",
    "screen": "lay smoke where it best hides a unit's route",
    "balance": "move terrain until a map is fair",
    "generate": "lay out a kit of terrain as a fair table",
    "buildable": "reduce an imported place to a table that can be built",
    "pack": "write a briefing for each side, and one for the referee",
    "render": "draw a map or its figures as PNG, SVG or PDF",
    "report": "write a game turn by turn, for the referee or for one side",
    "orders": "add a turn from the sides' written orders",
    "import": "make a map from a picture, a real place or a file from another tool",
    "export": "write a map for a virtual tabletop or for mapping software",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run `deadground` with these arguments, and return its exit status."""
    # Our matrices are small, and idle BLAS threads spin on the cores that the window and its workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Garbage collection finds little, and would take a fifth of a short run.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe a code page that lacks most letters, and the minus sign.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    if words and words[0] in _COMMANDS:
        name = words.pop(0)
        parser = argparse.ArgumentParser(
            prog=f"deadground {name}", description=f"{_COMMANDS[name].capitalize()}."
        )
    else:
        name = "edit"
        parser = _main_parser()
    command = importlib.import_module(f"{__name__}.{'import_' if name == 'import' else name}")
    command.describe(parser)
    try:
        try:
            arguments = parser.parse_args(words)
            with keeping_replaced(name, arguments):
                return int(command.run(arguments))
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except MapError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            _discard(sys.stdout)
            return 0
        if error.filename:
            return _fail(f"{error.filename}: {error.strerror}")
        if error.errno not in _NO_ROOM:
            raise
        _discard(sys.stdout)
        return _fail(f"the output cannot be written: {error.strerror}")


def desktop() -> int:
    """The entry point of `deadground-editor`, which has no console."""
    return main(["--desktop", *sys.argv[1:]])


def _is_closed_pipe(error: OSError) -> bool:
    """Whether the reader, such as `head`, has gone. Windows reports that as an invalid argument."""
    if error.errno == errno.EINVAL and not error.filename:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _fail(message: str) -> int:
    try:
        print(f"deadground: {message}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    return BAD_INPUT


def _discard(stream: TextIO) -> None:
    """Sends a broken stream nowhere, so that Python's last flush does not fail too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _main_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:9} {summary}" for name, summary in _COMMANDS.items())
    return argparse.ArgumentParser(
        prog="deadground",
        usage="deadground [MAP]\n       deadground COMMAND ...",
        description="Open the map editor, or run a command.",
        epilog=f"commands (each takes --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
