"""Which names a file may have, and which files a wildcard stands for."""

import glob
import os
import re
import sys
from collections.abc import Iterable
from pathlib import PureWindowsPath

from deadground.errors import MapError

_DEVICE = re.compile(
    r"(con|conin\$|conout\$|prn|aux|nul|com\d|lpt\d|com[¹²³]|lpt[¹²³]) *(\..*)?", re.IGNORECASE
)
# A colon would not fail: it names a hidden stream inside another file.
_FORBIDDEN = re.compile(r'[<>:"|?*]')


def is_device(name: str) -> bool:
    """Whether Windows keeps this name for a device, as it does `con` and `aux.png`."""
    return bool(_DEVICE.fullmatch(name))


def check_output_name(path: str | os.PathLike[str]) -> None:
    """Refuses a file or folder that this system would not store under that name."""
    if sys.platform != "win32":
        return
    whole = PureWindowsPath(path)
    for name in whole.parts[1:] if whole.anchor else whole.parts:
        if found := _FORBIDDEN.search(name):
            raise MapError(f"{path}: cannot be written: Windows does not allow {found[0]} in a name")
        if is_device(name):
            raise MapError(f"{path}: cannot be written: Windows keeps the name {name} for a device")


def expand_wildcards(names: Iterable[str]) -> list[str]:
    """The files that `*` and `?` match, since a Windows shell leaves that to the program.

    A name that matches nothing stays, so that reading it reports it.
    """
    return [match for name in names for match in _matches(name) or [name]]


def _matches(name: str) -> list[str]:
    if os.path.lexists(name):
        return [name]
    # On Windows a bracket is only a letter.
    return sorted(glob.glob(name.replace("[", "[[]")))  # noqa: PTH207
