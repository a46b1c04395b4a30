"""Tables and progress for a terminal."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from deadground.analysis.progress import Progress


def printable(text: str) -> str:
    """On one line, with no control codes from a name."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


def warn(path: object, words: str) -> None:
    """About a file that was written all the same. With no words, there is nothing to warn of."""
    if words:
        print(printable(f"deadground: warning: {path}: {words}"), file=sys.stderr)


def columns(rows: Sequence[Sequence[str]], indent: str = "") -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


@contextmanager
def status_line() -> Iterator[Callable[[float, str], None]]:
    """One line of standard error that rewrites itself and is then wiped, on a terminal only."""
    shown = ""
    on_terminal = sys.stderr.isatty()

    def write(line: str) -> None:
        nonlocal shown
        if on_terminal and line != shown:
            print(f"\r{line:{len(shown)}}\r", end="", file=sys.stderr, flush=True)
            shown = line

    room = shutil.get_terminal_size().columns - 6
    try:
        yield lambda fraction, doing: write(f"{fraction:4.0%} {printable(doing)[:room]}")
    finally:
        write("")


@contextmanager
def progress_line(title: str) -> Iterator[Progress]:
    """A status line with a fixed title."""
    with status_line() as show:
        yield lambda fraction: show(fraction, title)
