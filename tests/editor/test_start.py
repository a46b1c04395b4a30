import subprocess
import sys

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
LIBRARIES = ("PIL", "PySide6.QtPrintSupport", "contourpy", "fontTools", "pyproj", "rasterio")
OUR_OWN = (
    *("analysis.check", "analysis.heat", "analysis.musts", "analysis.survey"),
    *("editor.checking.checker", "editor.checking.pages", "editor.importing.dialog"),
    *("editor.diagrams.exporting", "editor.diagrams.figure_window"),
    *("editor.help.about", "editor.help.manual", "editor.help.shortcuts"),
    *("render.export.page", "render.report", "render.snapshot"),
)


def test_a_window_starts_without_what_its_first_picture_does_not_need():
    done = subprocess.run([sys.executable, "-c", START], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "deadground.editor.window" in loaded
    assert loaded & {*LIBRARIES, *(f"deadground.{name}" for name in OUR_OWN)} == set()
