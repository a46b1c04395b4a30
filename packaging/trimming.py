"""Leaves out of a bundle what PyInstaller collects but Deadground never uses."""

import re
import subprocess
import sys
from pathlib import Path

from deadground.render.fonts import FONT_FILES

# As PyInstaller lists a file: its place in the bundle, its source and its kind.
Entry = tuple[str, str, str]

UNUSED_MODULES = [
    *("readline", "tkinter", "setuptools", "pydoc_data", "PySide6.QtNetwork"),
    *("PIL.AvifImagePlugin", "PIL._avif", "PIL.ImageTk", "PIL._imagingtk", "PIL._imagingft"),
]
# Qt's software OpenGL, its translations, and its plugins for networks and for screens with no desktop.
# The GTK theme would bring all of GTK; the desktop portal's gives the same file dialogs.
_UNUSED = re.compile(
    r"PySide6/(Qt/)?(opengl32sw|translations/|plugins/("
    r"tls/|network|generic/|egldeviceintegrations/|platformthemes/libqgtk3|imageformats/(lib)?qpdf"
    r"|platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)))"
)
# Every Windows that Qt runs on has this C runtime, and ignores a program's own copy.
_PART_OF_WINDOWS = re.compile(r"(ucrtbase|api-ms-win-.*)\.dll", re.IGNORECASE)
# These carry debugging symbols. Others must not be stripped, which spoils a library that a wheel has patched.
_STRIPPED = re.compile(r"libpython|fontTools/|(python[\d.]+/)?lib-dynload/")


def trimmed(binaries: list[Entry], data: list[Entry], scratch: Path) -> tuple[list[Entry], list[Entry]]:
    binaries, data = ([entry for entry in entries if _is_used(entry)] for entries in (binaries, data))
    if sys.platform == "linux":
        binaries = [_stripped(entry, scratch) for entry in _linked(binaries)]
    kept = {name for name, _, _ in binaries + data}

    def unbroken(entries: list[Entry]) -> list[Entry]:
        return [
            (name, source, kind)
            for name, source, kind in entries
            if kind != "SYMLINK" or Path(name).parent != Path() or source in kept
        ]

    return unbroken(binaries), unbroken(data)


def _is_used(entry: Entry) -> bool:
    path = Path(entry[0])
    if path.parts[0] == "font_source_sans_pro" and path.suffix in (".otf", ".ttf", ".woff", ".woff2"):
        return path.name in {Path(file).name for file in FONT_FILES}
    return not (_UNUSED.match(path.as_posix()) or _PART_OF_WINDOWS.fullmatch(path.name))


def _linked(binaries: list[Entry]) -> list[Entry]:
    """Without the shared libraries that only what was left out had needed."""
    libraries = {
        Path(name).name: source
        for name, source, kind in binaries
        if kind == "BINARY" and not re.search(r"libpython|/plugins/|\.(abi3|cpython-[^.]+)\.so$", name)
    }
    waiting = [
        source for name, source, kind in binaries if kind != "SYMLINK" and Path(name).name not in libraries
    ]
    while waiting:
        header = subprocess.run(["objdump", "-p", waiting.pop()], capture_output=True, text=True, check=True)
        needed = re.findall(r"NEEDED\s+(\S+)", header.stdout)
        waiting += [libraries.pop(name) for name in needed if name in libraries]
    return [entry for entry in binaries if Path(entry[0]).name not in libraries]


def _stripped(entry: Entry, scratch: Path) -> Entry:
    name, source, kind = entry
    if kind == "SYMLINK" or not _STRIPPED.match(name):
        return entry
    copy = scratch / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-debug", "-o", copy, source], check=True)
    return name, str(copy), kind
