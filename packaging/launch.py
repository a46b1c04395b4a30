#!/usr/bin/env python3
"""Runs Deadground from a checkout, first installing what it needs into the checkout's `.venv`.

    python3 packaging/launch.py [ARGUMENTS]         deadground with these arguments; none opens the editor
    python3 packaging/launch.py test [ARGUMENTS]    pytest, on every core, with these arguments

It uses only the standard library, and only syntax that Python 3.6 reads, so that an old Python gets advice.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# What was installed, and from what. It says "unfinished" while an install runs.
RECEIPT = ENVIRONMENT / "deadground-receipt.json"
INTERRUPTED = 130
PROGRESS_WIDTH = 50

INSTALL_COMMANDS = ("sudo apt install", "sudo dnf install", "sudo pacman -S")
# Each library that Qt takes from the system, and its package under each of those commands.
SYSTEM_PACKAGES = {
    "libdbus-1": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libEGL": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libfontconfig": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libfreetype": ("libfreetype6", "freetype", "freetype2"),
    "libGL": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libglib-2.0": ("libglib2.0-0", "glib2", "glib2"),
    "libgthread-2.0": ("libglib2.0-0", "glib2", "glib2"),
    "libX11": ("libx11-6", "libX11", "libx11"),
    "libX11-xcb": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxcb": ("libxcb1", "libxcb", "libxcb"),
    "libxcb-cursor": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render": ("libxcb-render0", "libxcb", "libxcb"),
    "libxcb-render-util": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-shape": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-shm": ("libxcb-shm0", "libxcb", "libxcb"),
    "libxcb-sync": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-util": ("libxcb-util1", "xcb-util", "xcb-util"),
    "libxcb-xfixes": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxcb-xkb": ("libxcb-xkb1", "libxcb", "libxcb"),
    "libxkbcommon": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    "libxkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libz": ("zlib1g", "zlib", "zlib"),
    "libzstd": ("libzstd1", "libzstd", "zstd"),
}
NO_VENV = (
    "This Python came without {}, which is needed to set up Deadground. On Debian or Ubuntu, run\n"
    "    sudo apt install python{}.{}-venv\n"
    "and start again. Elsewhere, install your system's pip package, or Python from python.org."
)


class LaunchError(Exception):
    """Something that the user has to put right. The message says how."""


def say(message: str) -> None:
    # Standard output belongs to the command, which may be printing JSON.
    print(message, file=sys.stderr, flush=True)


def works(*command: "str | Path") -> bool:
    try:
        return (
            subprocess.call(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            == 0
        )
    except OSError:
        return False


def is_new_enough(python: "str | Path") -> bool:
    return works(python, "-c", f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})")


def newer_python() -> str:
    """A Python on the search path that is new enough."""
    for minor in range(OLDEST_PYTHON[1] + 9, OLDEST_PYTHON[1] - 1, -1):
        found = shutil.which(f"python3.{minor}")
        if found and is_new_enough(found):
            return found
    raise LaunchError(
        "Deadground needs Python {}.{} or later, and this is {}.{}. ".format(
            *OLDEST_PYTHON, *sys.version_info[:2]
        )
        + "Install a newer one from python.org or your system's packages, and start again with that."
    )


def make_environment() -> None:
    try:
        import venv
    except ImportError:
        raise LaunchError(NO_VENV.format("venv", *sys.version_info[:2])) from None
    say(f"Making a Python environment in {ENVIRONMENT}")
    # Only ever empty a folder that really is an environment.
    is_environment = (ENVIRONMENT / "pyvenv.cfg").is_file()
    venv.create(ENVIRONMENT, clear=is_environment, symlinks=os.name != "nt")


def add_pip() -> None:
    """Give the environment pip: from Python's own copy, or else through a pip that the system has."""
    if not (
        works(PYTHON, "-m", "pip", "--version")
        or works(PYTHON, "-m", "ensurepip")
        or works(sys.executable, "-m", "pip", "--python", PYTHON, "install", "--no-user", "pip")
    ):
        raise LaunchError(NO_VENV.format("ensurepip", *sys.version_info[:2]))


def pip_install(*, for_tests: bool) -> None:
    """Shows how far it has got, and pip's own output only if it fails."""
    options = ["--no-user", "--no-input", "--prefer-binary", "--disable-pip-version-check"]
    command = [str(PYTHON), "-m", "pip", "install", *options, "--editable", ".[test]" if for_tests else "."]
    log = []
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as pip:
        for line in pip.stdout or ():
            log.append(line)
            show_progress(line)
    if pip.returncode:
        raise LaunchError(
            "".join(log) + "\nThe install failed; pip says why above. Check the network, then start again."
        )


def show_progress(pip_line: str) -> None:
    library = re.match(r"Collecting ([\w.-]+)", pip_line)
    if library and sys.stderr.isatty():
        # Each name is written over the last.
        print(f"  Fetching {library[1]}".ljust(PROGRESS_WIDTH), end="\r", file=sys.stderr, flush=True)
    elif pip_line.startswith("Installing collected packages"):
        say("  Unpacking the libraries".ljust(PROGRESS_WIDTH))
    elif "Retrying (" in pip_line:
        say("  No answer from the network; trying again".ljust(PROGRESS_WIDTH))


def escape_path_files() -> None:
    """Rewrite in ASCII the `.pth` file that leads to the checkout.

    It is written in UTF-8, but Python 3.11 reads it in the locale's code page, which on Windows differs.
    """
    pattern = "Lib/site-packages/*.pth" if os.name == "nt" else "lib/*/site-packages/*.pth"
    for file in ENVIRONMENT.glob(pattern):
        if not file.read_bytes().isascii():
            folders = file.read_text(encoding="utf-8").splitlines()
            file.write_text(f"import sys; sys.path += {folders!a}\n", encoding="ascii")


def read_receipt() -> "dict[str, object]":
    try:
        return dict(json.loads(RECEIPT.read_text(encoding="utf-8")))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError):
        return {"unfinished": True}


def fingerprint() -> str:
    """Changes when the requirements do, the checkout moves, or a system upgrade swaps the Python."""
    parts = [(ROOT / "pyproject.toml").read_bytes(), os.fsencode(ROOT), os.fsencode(PYTHON.resolve())]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def prepare(*, for_tests: bool) -> None:
    """Bring the environment up to date. When it is, this costs next to nothing and needs no network."""
    receipt = read_receipt()
    # pip takes a half-unpacked package for a whole one, so an interrupted install starts from nothing.
    if receipt.get("unfinished") or not is_new_enough(PYTHON):
        make_environment()
    elif receipt.get("fingerprint") == fingerprint() and (receipt.get("tests") or not for_tests):
        return
    RECEIPT.write_text(json.dumps({"unfinished": True}), encoding="utf-8")
    add_pip()
    say("Installing Deadground and its libraries. The first time, this takes a few minutes.")
    try:
        pip_install(for_tests=for_tests)
    except LaunchError:
        # pip ended in good order, so what it has installed can stay.
        RECEIPT.write_text(json.dumps({}), encoding="utf-8")
        raise
    escape_path_files()
    RECEIPT.write_text(json.dumps({"fingerprint": fingerprint(), "tests": for_tests}), encoding="utf-8")


def missing_libraries(*, for_window: bool) -> "list[str]":
    """The system libraries that Qt needs and cannot find. Only on Linux does it need any."""
    parts = [
        "lib/libQt6Widgets.so.6",
        "plugins/platforms/" + ("libqxcb.so" if for_window else "libqoffscreen.so"),
    ]
    files = [str(qt / part) for qt in ENVIRONMENT.glob("lib/*/site-packages/PySide6/Qt") for part in parts]
    if not files or not shutil.which("ldd"):
        return []
    report = subprocess.run(["ldd", *files], capture_output=True, env={**os.environ, "LC_ALL": "C"}).stdout
    return sorted(set(re.findall(r"(\S+) => not found", os.fsdecode(report))))


def library_advice(libraries: "list[str]") -> str:
    stems = {library: library.partition(".so")[0] for library in libraries}
    known = [SYSTEM_PACKAGES[stem] for stem in stems.values() if stem in SYSTEM_PACKAGES]
    unknown = [library for library, stem in stems.items() if stem not in SYSTEM_PACKAGES]
    lines = [f"Qt cannot start without these system libraries: {', '.join(libraries)}"]
    if known:
        lines.append("Install them with whichever of these your system has, and start again:")
        for column, command in enumerate(INSTALL_COMMANDS):
            lines.append(f"    {command} {' '.join(sorted({packages[column] for packages in known}))}")
    if unknown:
        lines.append(f"Search your system's packages for: {', '.join(unknown)}")
    return "\n".join(lines)


def run(arguments: "list[str]") -> int:
    if sys.version_info[:2] < OLDEST_PYTHON:
        return subprocess.call([newer_python(), __file__, *arguments])
    for_tests = arguments[:1] == ["test"]
    prepare(for_tests=for_tests)
    # -P keeps files in the current folder from being imported in place of libraries.
    module = [str(PYTHON), "-P", "-m"]
    if for_tests:
        offscreen = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
        status = subprocess.call([*module, "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT, env=offscreen)
    else:
        status = subprocess.call([*module, "deadground", *arguments])
    # Qt aborts the process when it cannot open a window, and a signal shows as a negative status.
    libraries = missing_libraries(for_window=status < 0 and not for_tests) if status else []
    if libraries:
        say("\n" + library_advice(libraries))
    return status if status >= 0 else 128 - status


def main() -> int:
    try:
        return run(sys.argv[1:])
    except LaunchError as error:
        say(str(error))
    except (OSError, ValueError) as error:
        say(f"Deadground could not be set up in {ROOT}: {error}")
    except KeyboardInterrupt:
        return INTERRUPTED
    return 1


if __name__ == "__main__":
    sys.exit(main())
