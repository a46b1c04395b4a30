"""`deadground [MAP]`: the editor."""

import argparse
import os
import sys
from importlib.metadata import version
from pathlib import Path

from deadground.errors import MapError
from deadground.formats.native.dgmap import load


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", nargs="?", help="a .dgmap file to open")
    parser.add_argument("--desktop", action="store_true", help="if MAP cannot be opened, say why in a dialog")
    parser.add_argument("--version", action="version", version=f"Deadground {version('deadground')}")


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.map).absolute() if arguments.map else None
    opened = None
    try:
        opened = (load(arguments.map), path) if path else None
    except MapError:
        # A windowed program on Windows has no standard error at all.
        if sys.stderr and not arguments.desktop:
            raise
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise MapError("the editor needs a display, and there is none; see --help for commands that do not")
    from deadground.editor import application

    return application.run(opened, refused=None if opened else path)
