import threading

import pytest

from deadground.editor.application import prepare
from deadground.editor.folders import settings
from deadground.editor.window import new_window, open_windows
from tests.editor.driver import Driver, flush


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's settings or autosaves."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DEADGROUND_HOME", str(folder))
    return folder


@pytest.fixture
def theme():
    """The theme last chosen. A flat one is quick, and has exact colours. None is a new user's."""
    return "colour"


@pytest.fixture
def editor(qtbot, qapp, home, theme):
    """A window on an empty table. The test fails if it leaves a widget or a thread behind."""
    prepare(qapp)
    if theme:
        settings().setValue("theme", theme)
    threads = set(threading.enumerate())
    widgets = set(qapp.topLevelWidgets())
    bench = new_window()
    bench.showNormal()
    bench.resize(1366, 768)
    yield Driver(qtbot, bench).open()
    for window in list(open_windows):
        window.close_guards.clear()
        window.close()
    flush()
    assert set(threading.enumerate()) <= threads
    assert not [widget for widget in qapp.topLevelWidgets() if widget not in widgets and widget.isVisible()]
