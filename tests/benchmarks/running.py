"""Runs a benchmark in the real window, with settings of its own."""

import os
import tempfile

from PySide6.QtWidgets import QApplication

from deadground.editor.application import prepare, start
from tests.benchmarks.window import Stopwatch, Waiter
from tests.editor.driver import Driver


def in_window(measure):
    """`measure` is given the window's driver and a stopwatch."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["DEADGROUND_HOME"] = home
        prepare(QApplication([]))
        bench = start(None)
        bench.showNormal()
        bench.resize(1600, 1000)
        editor = Driver(Waiter(), bench)
        measure(editor, Stopwatch(editor))
        bench.close_guards.clear()
        bench.close()
