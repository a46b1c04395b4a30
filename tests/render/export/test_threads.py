"""An export on a worker must not lock up with the window. A failure would hang, so it runs apart."""

import os
import subprocess
import sys

import pytest

# Qt tells a sender of a disconnection while it holds one of a small pool of locks.
SCRIPT = """
import sys, threading, time
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtWidgets import QApplication
from deadground.render.export.output import Resolution, content_of
from deadground.render.export.page import PageLayer, Page

class Sender(QTimer):
    def disconnectNotify(self, signal):
        time.sleep(0.001)

class Receiver:
    def slot(self):
        pass

def export():
    layers = [PageLayer("line", lambda painter: painter.drawLine(0, 0, 5, 5), QRectF(0, 0, 9, 9))] * 30
    while not done.is_set():
        made.append(content_of([Page(90, 90, 1, None, lambda: layers)], sys.argv[1], Resolution(90, 96)))

application, receiver, done, made = QApplication([]), Receiver(), threading.Event(), []
sys.setswitchinterval(0.001)
worker = threading.Thread(target=export, daemon=True)
worker.start()
while worker.is_alive() and not made:
    time.sleep(0.01)
for sender in [Sender() for _ in range(800)]:
    sender.timeout.connect(receiver.slot)
    sender.timeout.disconnect(receiver.slot)
done.set()
worker.join()
print(len(made) > 1, len(set(made)))
"""


@pytest.mark.parametrize("ending", ["svg", "pdf", "png"])
def test_a_worker_exports_while_the_window_disconnects_signals(ending):
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT, ending],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert run.stdout == "True 1\n", run.stderr
