"""Checks that the installed Deadground is whole and opens on its own: `python check_install.py CHECKOUT`."""

import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

import deadground
from deadground import bundled
from deadground.editor import application
from deadground.editor.features.help.libraries import libraries
from deadground.editor.features.help.manual import Manual

# These only rebuild the manual's pictures.
NOT_SHIPPED = Path("docs/rules/maps")


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"The installed Deadground is faulty: {fault}")


def files_under(folder: Path) -> set[Path]:
    return {file.relative_to(folder.parent) for file in folder.rglob("*") if file.is_file()}


def check_files(checkout: Path) -> None:
    folders = (bundled.RESOURCES, bundled.MAPS, bundled.MANUAL)
    for path in (Path(deadground.__file__), *folders):
        require(not path.resolve().is_relative_to(checkout), f"it uses the checkout's {path}")
    for folder in folders:
        wanted = {file for file in files_under(checkout / folder.name) if file.parent != NOT_SHIPPED}
        odd = wanted ^ files_under(folder)
        require(not odd, f"it differs from the checkout in {', '.join(sorted(map(str, odd)))}")


def check_window() -> None:
    qt = QApplication([])
    application.prepare(qt)
    bench = application.start(None)
    bench.commands["Manual"].trigger()
    qt.processEvents()
    require(bench.document.board.units, "it does not open on an example")
    for icon in (qt.windowIcon(), bench.commands["Woods"].icon()):
        require(not icon.pixmap(32).isNull(), "an icon is blank")
    (manual,) = (window for window in qt.topLevelWidgets() if isinstance(window, Manual))
    require(manual.reader.toPlainText(), "its manual is blank")
    require(libraries(), "its About box lists no libraries")
    bench.close()


def main(checkout: Path) -> None:
    check_files(checkout)
    # With no extras installed, this also finds an import that the requirements leave out.
    for module in pkgutil.walk_packages(deadground.__path__, "deadground."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    examples = [deadground.load(file) for file in bundled.MAPS.glob("*.dgmap")]
    with tempfile.TemporaryDirectory() as home:
        os.environ["DEADGROUND_HOME"] = home
        check_window()
    print(f"The installed Deadground opens, with its manual and {len(examples)} example maps.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
