"""Gathers the licences of what a bundle holds, from the installed libraries and from the system."""

import json
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

import spdx

from deadground.editor.features.help.libraries import libraries

COMMON_LICENCES = Path("/usr/share/common-licenses")
# Qt and PySide need the first, which builds on the second, and GEOS the third. Qt's packages carry none.
GNU_LICENCES = ("LGPL-3.0", "GPL-3.0", "LGPL-2.1")


def write_for_libraries(folder: Path) -> None:
    texts = {library.package.name: library.notice() for library in libraries()}
    for record in spdx.licenses():
        if record["id"] in GNU_LICENCES:
            texts[record["id"]] = spdx.License(record).template
    texts["Python"] = _python_licence()
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text + "\n", encoding="utf-8")


def _python_licence() -> str:
    base = Path(sys.base_prefix)
    # The last is conda's.
    places = (
        Path(sysconfig.get_path("stdlib"), "LICENSE.txt"),
        base / "LICENSE.txt",
        base / "LICENSE_PYTHON.txt",
    )
    for file in places:
        if file.is_file():
            return file.read_text(encoding="utf-8")
    sys.exit(f"Python's LICENSE.txt is not in {base}; build with a Python that has it.")


def write_for_conda(folder: Path, binaries: Iterable[Path]) -> None:
    """The licences of each conda package that a library was copied from. Python's own file covers none."""
    base = Path(sys.base_prefix)
    copied = set(binaries)
    for record in base.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if copied.isdisjoint(base / file for file in package["files"]):
            continue
        texts = Path(package["link"]["source"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / "conda" / package["name"], dirs_exist_ok=True)
        else:
            print(f"WARNING: add the licence of {package['name']}: {package['license']}", file=sys.stderr)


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
        shutil.copytree(COMMON_LICENCES, folder / "system/common-licenses", dirs_exist_ok=True)
    if unknown:
        print(f"WARNING: add the licences of these system libraries: {', '.join(unknown)}", file=sys.stderr)


def _package_of(binary: Path) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    # It may know the file under /lib or /usr/lib, whichever it was found in.
    pattern = f"*/{binary.parent.name}/{binary.name}"
    found = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True)
    return found.stdout.partition(":")[0]
