#!/usr/bin/env python3
"""Builds the desktop bundle for this system into `dist/`: `python3 packaging/bundle.py`."""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"
# An environment of its own, so that the bundle holds the installed package and nothing that is lying about.
ENVIRONMENT = BUILD / "environment"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str | Path) -> None:
    # A checkout on PYTHONPATH would be frozen in place of the installed package, and without its data.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([PYTHON, *arguments], check=True, cwd=BUILD, env=variables)


def freeze() -> None:
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    python("-m", "pip", "install", "--prefer-binary", "--disable-pip-version-check", f"{ROOT}[bundle]")
    folders = ["--distpath", str(DIST), "--workpath", str(BUILD)]
    python("-m", "PyInstaller", "--noconfirm", "--clean", *folders, PACKAGING / "deadground.spec")


def finish() -> tuple[Path, Path]:
    """Add what tells the desktop about it. Returns the bundle, and the program in it that takes commands."""
    if sys.platform == "darwin":
        return DIST / "Deadground.app", DIST / "Deadground.app/Contents/MacOS/deadground"
    bundle = DIST / "deadground"
    shutil.move(bundle / "_internal/licences", bundle)
    if sys.platform == "win32":
        shutil.copytree(PACKAGING / "windows", bundle, dirs_exist_ok=True)
        return bundle, bundle / "deadground.exe"
    shutil.copytree(PACKAGING / "linux", bundle, dirs_exist_ok=True)
    shutil.copy(ROOT / "resources/icons/deadground.svg", bundle)
    return bundle, bundle / "deadground"


def main() -> None:
    freeze()
    bundle, program = finish()
    python(PACKAGING / "check_commands.py", program)
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    name = f"deadground-{version}-{platform.system()}-{platform.machine()}".lower()
    # Python's zip files would not keep the links inside a Linux or macOS bundle.
    archive = shutil.make_archive(str(DIST / name), "zip" if os.name == "nt" else "gztar", DIST, bundle.name)
    print(f"Built {bundle}, and packed it as {archive}")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError:
        sys.exit("The bundle could not be built; the cause is above.")
