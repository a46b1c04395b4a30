"""Standard output and error as redirection, a full disk and a windowed Windows program leave them."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from deadground import cli
from deadground.formats.native import dgmap
from deadground.render.export import snapshot
from tests.boards import make_board

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(cli.__file__).parents[2]), "PYTHONUNBUFFERED": ""}


@pytest.fixture
def file(tmp_path):
    units = [{"id": "a", "name": "Пехота − 1", "at": [1, 1]}, {"id": "b", "side": "red", "at": [9, 9]}]
    dgmap.save(make_board(size=[100, 100], units=units), tmp_path / "map.dgmap")
    return str(tmp_path / "map.dgmap")


def test_redirected_output_is_utf8_whatever_the_code_page(file, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    assert cli.main(["look", file, "a", "b"]) == 0
    assert "Пехота − 1" in written.getvalue().decode()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["look MAP a b", "matrix MAP --csv", "check MAP", "look --help"])
def test_a_full_disk_is_one_line_of_standard_error(file, command):
    words = [file if word == "MAP" else word for word in command.split()]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "deadground", *words], stdout=full, stderr=subprocess.PIPE, env=ENVIRONMENT
        )
    assert done.stderr.splitlines() == [b"deadground: the output cannot be written: No space left on device"]
    assert done.returncode == 2


@pytest.mark.parametrize("command", ["look MAP a b", "matrix MAP --csv"])
def test_a_reader_that_closes_the_pipe_ends_the_command_quietly(file, command):
    words = [file if word == "MAP" else word for word in command.split()]
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        done = subprocess.run(
            [sys.executable, "-m", "deadground", *words], stdout=pipe, stderr=subprocess.PIPE, env=ENVIRONMENT
        )
    assert (done.returncode, done.stderr) == (0, b"")


WATCH_FOR_A_DIALOG = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from deadground import cli
from deadground.editor import application

def report():
    for box in QApplication.topLevelWidgets():
        if isinstance(box, QMessageBox) and box.isVisible():
            os.write(1, (box.text() + box.informativeText()).encode())
            os._exit(0)
    QTimer.singleShot(20, report)

prepare = application.prepare
application.prepare = lambda app: (prepare(app), report())
"""


@pytest.mark.parametrize("start", ["cli.desktop()", "sys.stdout = sys.stderr = None; cli.main()"])
def test_a_double_clicked_map_that_cannot_be_read_gets_a_dialog(tmp_path, start):
    (tmp_path / "newer.dgmap").write_text('{"format": "deadground", "version": 9}')
    command = [sys.executable, "-c", WATCH_FOR_A_DIALOG + start, tmp_path / "newer.dgmap"]
    environment = ENVIRONMENT | {"DEADGROUND_HOME": str(tmp_path)}
    assert (
        b"update Deadground"
        in subprocess.run(command, capture_output=True, env=environment, timeout=60).stdout
    )


def test_on_windows_pictures_are_drawn_on_the_platform_that_has_the_system_fonts(monkeypatch):
    started = []
    monkeypatch.setattr(snapshot.QCoreApplication, "instance", lambda: None)
    monkeypatch.setattr(snapshot, "QHashSeed", type("Seed", (), {"setDeterministicGlobalSeed": list}))
    monkeypatch.setattr(snapshot, "QApplication", started.extend)
    monkeypatch.setattr(sys, "platform", "win32")
    snapshot.ensure_application()
    monkeypatch.undo()
    assert started[1:] == ["-platform", "windows"]


# Does what Qt's Cocoa plugin does while the program launches.
AS_ON_MACOS = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from deadground import cli
from deadground.editor import application
from deadground.editor.map_files import Files

def launch(app):
    for name in [*sys.orig_argv[1:], "double-clicked.dgmap"]:
        if name not in app.arguments():
            app.sendEvent(app, QFileOpenEvent(name))
    os._exit(0)

Files.open = lambda self, path: bool(os.write(1, path.name.encode()))
application.prepare = lambda app: QTimer.singleShot(0, lambda: launch(app))
cli.main()
"""


def test_on_macos_the_launcher_s_own_arguments_are_not_opened_as_maps(tmp_path, file):
    (tmp_path / "launcher.py").write_text(AS_ON_MACOS)
    environment = ENVIRONMENT | {"DEADGROUND_HOME": str(tmp_path)}
    command = [sys.executable, "-m", "launcher", file]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path, env=environment, timeout=60)
    assert done.stdout == b"double-clicked.dgmap"
