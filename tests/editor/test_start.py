import subprocess
import sys
from importlib.util import find_spec

# In a process of its own, since other tests have imported everything.
START = """
import sys
from PySide6.QtWidgets import QApplication
from deadground.editor import application

application.prepare(QApplication([]))
bench = application.start(None)
print(*sys.modules)
bench.close()
"""
LIBRARIES = ("PIL", "PySide6.QtPrintSupport", "contourpy", "fontTools", "pyproj", "rasterio", "scipy")
OUR_OWN = (
    *("analysis.checks.scenario", "analysis.checks.heat", "analysis.checks.requirements"),
    *("analysis.sampling.survey", "editor.features.checking.checker", "editor.features.checking.pages"),
    *("editor.features.importing.dialog", "editor.features.figures.exporting.commands"),
    *("editor.figure_window", "editor.features.help.about", "editor.features.help.manual"),
    *("editor.features.help.shortcuts", "render.export.page", "render.export.sheets.report"),
    "render.export.snapshot",
)
DEFERRED = (*LIBRARIES, *(f"deadground.{name}" for name in OUR_OWN))


def test_every_deferred_module_exists():
    """Otherwise a rename would let the next test pass for nothing."""
    assert [name for name in DEFERRED if not find_spec(name)] == []


def test_a_window_starts_without_what_its_first_picture_does_not_need():
    done = subprocess.run([sys.executable, "-c", START], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "deadground.editor.window" in loaded
    assert loaded & set(DEFERRED) == set()
