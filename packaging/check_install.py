"""Checks that the installed Deadground is whole and runs on its own: `python check_install.py CHECKOUT`."""

import importlib
import json
import pkgutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import deadground
from deadground import bundled

MAP = {
    "format": "deadground",
    "version": 1,
    "size": [400, 200],
    "terrain": [{"id": "barn", "kind": "building", "points": [[190, 90], [210, 90], [210, 110], [190, 110]]}],
    "units": [{"id": "a", "at": [100, 100]}, {"id": "b", "at": [300, 100]}],
}


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"The installed Deadground is faulty: {fault}")


def files_under(folder: Path) -> set[Path]:
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}


def main(checkout: Path) -> None:
    for path in (Path(deadground.__file__), bundled.RESOURCES, bundled.MAPS):
        require(not path.resolve().is_relative_to(checkout), f"it uses the checkout's {path}")
    for folder in (bundled.RESOURCES, bundled.MAPS):
        missing = files_under(checkout / folder.name) - files_under(folder)
        require(not missing, f"its {folder.name} lack {', '.join(sorted(map(str, missing)))}")

    # With no extras installed, this also finds an import that the requirements leave out.
    for module in pkgutil.walk_packages(deadground.__path__, "deadground."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)

    examples = [deadground.load(file) for file in bundled.MAPS.glob("*.dgmap")]
    require(examples, "it has no example maps")

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "barn.dgmap").write_text(json.dumps(MAP), encoding="utf-8")
        command = [
            str(Path(sysconfig.get_path("scripts"), "deadground")),
            "look",
            "barn.dgmap",
            "a",
            "b",
            "--json",
        ]
        verdict = json.loads(subprocess.check_output(command, cwd=folder))
    require(verdict["blocker"] == "barn", f"it gave the verdict {verdict}")
    print(f"The installed Deadground runs, with {len(examples)} example maps.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
