"""Gathers the licences of what a bundle holds, from the installed libraries and from the system."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from deadground.editor.features.help.libraries import libraries

# Names a folder of licence texts, for a system that has none.
VARIABLE = "DEADGROUND_LICENCES"
SYSTEM_FOLDERS = (Path("/usr/share/common-licenses"), Path("/usr/share/licenses"))
# What needs each text, and how it begins and ends. Qt's packages carry none.
GNU_TEXTS = {
    "LGPL-3": (
        "Qt and PySide",
        r"GNU LESSER GENERAL PUBLIC LICENSE\s+Version 3,.*?version for the\s+Library\.",
    ),
    "GPL-3": ("the LGPL 3", r"GNU GENERAL PUBLIC LICENSE\s+Version 3,.*?why-not-lgpl\.html>\."),
    "LGPL-2.1": ("GEOS", r"GNU LESSER GENERAL PUBLIC LICENSE\s+Version 2\.1,.*?all there is to it!"),
}


def write_for_libraries(folder: Path) -> None:
    """Exits, saying what to do, if a text that must go with the bundle cannot be found."""
    notices = {library.package.name: library.notice() for library in libraries()}
    own = [Path(os.environ[VARIABLE])] if os.environ.get(VARIABLE) else []
    texts = gnu_texts([*_texts_in([*own, *SYSTEM_FOLDERS]), *notices.values()])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {**notices, **texts, "Python": _python_licence()}.items():
        (folder / f"{name}.txt").write_text(text + "\n", encoding="utf-8")


def gnu_texts(sources: Sequence[str]) -> dict[str, str]:
    """Each is cut whole from the first source that has it."""
    texts = {}
    for name, (user, pattern) in GNU_TEXTS.items():
        found = next(filter(None, (re.search(pattern, text, re.DOTALL) for text in sources)), None)
        if not found:
            sys.exit(
                f"The text of the GNU {name}, which must go with {user}, is not on this system. "
                f"Save it from gnu.org as plain text in a folder, and name that folder in {VARIABLE}."
            )
        texts[name] = found[0]
    return texts


def _texts_in(folders: Iterable[Path]) -> Iterator[str]:
    files = (file for folder in folders for file in sorted(folder.rglob("*")) if file.is_file())
    return (file.read_text(encoding="utf-8", errors="replace") for file in files)


def _python_licence() -> str:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (file := Path(folder, "LICENSE.txt")).is_file():
            return file.read_text(encoding="utf-8")
    sys.exit(f"Python's LICENSE.txt is not in {sys.base_prefix}; build with a Python that has it.")


def write_for_system(folder: Path, binaries: Iterable[Path]) -> None:
    """The notice of each Debian package that a library was copied from. Any other is named in a warning."""
    unknown = []
    for binary in binaries:
        if binary.parts[1:2] not in (("lib",), ("lib64",), ("usr",)) or "site-packages" in binary.parts:
            continue
        notice = Path("/usr/share/doc", package := _package_of(binary), "copyright")
        if package and notice.is_file():
            (folder / "system").mkdir(exist_ok=True)
            shutil.copyfile(notice, folder / "system" / f"{package}.txt")
        else:
            unknown.append(binary.name)
    if (folder / "system").is_dir():
        # The notices refer to these.
        shutil.copytree(SYSTEM_FOLDERS[0], folder / "system/common-licenses", dirs_exist_ok=True)
    if unknown:
        print(f"WARNING: add the licences of these system libraries: {', '.join(unknown)}", file=sys.stderr)


def _package_of(binary: Path) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    # It may know the file under /lib or /usr/lib, whichever it was found in.
    pattern = f"*/{binary.parent.name}/{binary.name}"
    found = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True)
    return found.stdout.partition(":")[0]
