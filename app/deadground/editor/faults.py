"""An unexpected error is logged, the work is kept, and the user is told once."""

import logging
import traceback
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal

from deadground.editor.folders import data_folder
from deadground.editor.window import open_windows

_LOG_BYTES = 500_000


class Faults(QObject):
    """Make `report` the `sys.excepthook`."""

    _happened = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.log_file = data_folder() / "errors.log"
        self._seen: set[object] = set()
        # Queued, because the error may come from painting or another thread, where no widget may be made.
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        place = (
            kind,
            tuple((call.filename, call.lineno) for call in traceback.extract_tb(trace)[-1:]),
        )
        if place in self._seen:
            return
        self._seen.add(place)
        record = logging.makeLogRecord({"msg": "Unexpected error", "exc_info": (kind, error, trace)})
        log = RotatingFileHandler(
            self.log_file, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", delay=True
        )
        for handler in (log, logging.StreamHandler()):
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.handle(record)
            handler.close()
        self._happened.emit(f"{kind.__name__}: {str(error)[:200]}")

    def _tell(self, summary: str) -> None:
        for bench in open_windows:
            bench.toolbox.interrupt()
            bench.autosave.save()
            bench.notify(
                "fault",
                f"Something went wrong ({summary}). Your work is still here. Details are in {self.log_file}.",
            )
