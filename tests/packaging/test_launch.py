"""The launcher, in a toy checkout whose path has spaces and accents."""

import ast
import json
import os
import runpy
import shutil
import subprocess
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

LAUNCHER = Path(__file__).parents[2] / "packaging" / "launch.py"
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "toy_backend"\nbackend-path = ["."]\n'
# Stands in for both deadground and pytest.
ECHO = """import json, os, sys
name = os.path.basename(__file__)
print(json.dumps([name, sys.argv[1:], os.getcwd(), os.environ.get("QT_QPA_PLATFORM")]))
sys.exit(2 if "bad" in sys.argv else 0)
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    # It could put the real package in the toy's place.
    monkeypatch.delenv("PYTHONPATH", raising=False)
    root = tmp_path.resolve() / "ch ä Łódź [2]"
    for folder in ("packaging", "app"):
        (root / folder).mkdir(parents=True)
    shutil.copy(LAUNCHER, root / "packaging")
    shutil.copy(Path(__file__).with_name("toy_backend.py"), root)
    (root / "pyproject.toml").write_text(PYPROJECT)
    for name in ("deadground.py", "pytest.py"):
        (root / "app" / name).write_text(ECHO)
    return root


@pytest.fixture
def launch(checkout, monkeypatch):
    """The launcher as a module that makes real environments, but only notes its installs in `installs`."""
    spec = spec_from_file_location("launch", checkout / "packaging" / "launch.py")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.installs = []
    module.real_pip_install = module.pip_install
    module.real_add_pip = module.add_pip
    monkeypatch.setattr(module, "add_pip", lambda: None)
    monkeypatch.setattr(module, "pip_install", lambda for_tests: module.installs.append(for_tests))
    return module


def test_it_installs_once_quietly_and_passes_arguments_on(checkout):
    def start(*arguments):
        command = [sys.executable, checkout / "packaging" / "launch.py", *arguments]
        env = {**os.environ, "PIP_NO_INDEX": "1", "QT_QPA_PLATFORM": "xcb"}
        return subprocess.run(command, cwd=checkout.parent, env=env, capture_output=True, errors="replace")

    first = start("test", "-k", "a or b")
    assert first.returncode == 0, first.stderr
    assert json.loads(first.stdout) == [
        "pytest.py",
        ["-n", "auto", "-k", "a or b"],
        str(checkout),
        "offscreen",
    ]
    assert [line.split()[0] for line in first.stderr.splitlines()] == ["Making", "Installing", "Unpacking"]
    assert [file.read_bytes().isascii() for file in checkout.rglob("toy.pth")] == [True]

    second = start("look", "my map.dgmap", "bad")
    assert json.loads(second.stdout) == [
        "deadground.py",
        ["look", "my map.dgmap", "bad"],
        str(checkout.parent),
        "xcb",
    ]
    assert (second.returncode, second.stderr) == (2, "")


def test_a_terminal_is_shown_each_library_on_one_line(launch, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    for line in ("Collecting numpy>=2.0 (from deadground)", "  Downloading numpy.whl", "Collecting tomli-w"):
        launch.show_progress(line)
    shown = capsys.readouterr().err.split("\r")
    assert [words.strip(" ") for words in shown] == ["Fetching numpy", "Fetching tomli-w", ""]


def test_the_test_tools_are_installed_only_when_first_needed(launch):
    for for_tests in (False, False, True, True, False):
        launch.prepare(for_tests=for_tests)
    assert launch.installs == [False, True]


def test_a_change_to_the_requirements_installs_again_into_the_same_environment(launch, checkout):
    launch.prepare(for_tests=False)
    (launch.ENVIRONMENT / "kept").touch()
    (checkout / "pyproject.toml").write_text(PYPROJECT + "# changed\n")
    launch.prepare(for_tests=False)
    assert len(launch.installs) == 2
    assert (launch.ENVIRONMENT / "kept").exists()


def test_an_interrupted_install_starts_again_from_nothing(launch, monkeypatch):
    def interrupted(for_tests):
        (launch.ENVIRONMENT / "half-unpacked").touch()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(launch, "pip_install", interrupted)
        patch.setattr(sys, "argv", ["launch.py"])
        assert launch.main() == 130
    launch.prepare(for_tests=False)
    assert launch.installs == [False]
    assert not (launch.ENVIRONMENT / "half-unpacked").exists()


def test_a_failed_install_shows_its_log_and_is_tried_again(launch, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        # The environment has been given no pip.
        patch.setattr(launch, "pip_install", launch.real_pip_install)
        patch.setattr(sys, "argv", ["launch.py"])
        assert launch.main() == 1
    assert "No module named pip\n\nThe install failed" in capsys.readouterr().err
    launch.prepare(for_tests=False)
    assert launch.installs == [False]


@pytest.mark.parametrize("damage", [lambda it: it.PYTHON.unlink(), lambda it: it.RECEIPT.write_text('{"fin')])
def test_a_damaged_environment_is_made_again(launch, damage):
    launch.prepare(for_tests=False)
    damage(launch)
    launch.prepare(for_tests=False)
    assert len(launch.installs) == 2
    assert launch.PYTHON.exists()


def test_a_folder_that_is_not_an_environment_is_not_emptied(launch):
    launch.ENVIRONMENT.mkdir()
    (launch.ENVIRONMENT / "notes.txt").write_text("mine")
    launch.prepare(for_tests=False)
    assert (launch.ENVIRONMENT / "notes.txt").read_text() == "mine"


def test_a_python_without_venv_is_told_which_package_has_it(launch, monkeypatch):
    monkeypatch.setitem(sys.modules, "venv", None)
    with pytest.raises(launch.LaunchError, match=rf"apt install python3\.{sys.version_info[1]}-venv"):
        launch.prepare(for_tests=False)


def test_a_python_without_ensurepip_borrows_the_systems_pip_or_says_what_to_install(launch, monkeypatch):
    tried = []
    monkeypatch.setattr(launch, "works", lambda *command: tried.append(command) or "--python" in command)
    launch.real_add_pip()
    assert tried[-1][:5] == (sys.executable, "-m", "pip", "--python", launch.PYTHON)
    monkeypatch.setattr(launch, "works", lambda *command: False)
    with pytest.raises(launch.LaunchError, match=r"without ensurepip(.|\n)*apt install"):
        launch.real_add_pip()


def test_an_old_python_can_read_the_launcher_and_is_told_what_it_needs(checkout, monkeypatch, capsys):
    ast.parse(LAUNCHER.read_text(encoding="utf-8"), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="1"):
        patch.setenv("PATH", str(checkout))
        patch.setattr(sys, "version_info", (3, 9, 18))
        runpy.run_path(str(checkout / "packaging" / "launch.py"), run_name="__main__")
    assert "needs Python 3.11 or later, and this is 3.9" in capsys.readouterr().err
    assert not (checkout / ".venv").exists()


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(LAUNCHER.read_text(encoding="utf-8"))))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert imported <= sys.stdlib_module_names


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux does Qt need system libraries")
def test_when_qt_aborts_it_names_the_missing_system_packages(launch, checkout, monkeypatch, capsys):
    launch.prepare(for_tests=False)
    packages = next(launch.ENVIRONMENT.glob("lib/*/site-packages"))
    (packages / "PySide6" / "Qt").mkdir(parents=True)
    (packages / "deadground.py").write_text("import os; os.kill(os.getpid(), 15)")
    report = ["libxcb-cursor.so.0 => not found", "libEGL.so.1 => not found", "libodd.so.7 => not found"]
    report += ["libGL.so.1 => /lib/libGL.so.1 (0x7f)"]
    (checkout / "ldd").write_text("#!/bin/sh\n" + "".join(f"echo '\t{line}'\n" for line in report))
    (checkout / "ldd").chmod(0o755)
    monkeypatch.setenv("PATH", str(checkout))
    assert launch.run([]) == 128 + 15
    assert capsys.readouterr().err.splitlines()[-4:] == [
        "    sudo apt install libegl1 libxcb-cursor0",
        "    sudo dnf install libglvnd-egl xcb-util-cursor",
        "    sudo pacman -S libglvnd xcb-util-cursor",
        "Search your system's packages for: libodd.so.7",
    ]
