"""The commands that export, copy and print."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from deadground.editor.diagrams.capture import in_view
from deadground.editor.diagrams.export_dialog import ExportDialog
from deadground.editor.diagrams.last_export import LastExport
from deadground.editor.diagrams.order import Order, Output
from deadground.editor.folders import settings
from deadground.editor.widgets.messages import ask
from deadground.editor.widgets.waiting import waiting
from deadground.editor.workbench import Workbench
from deadground.model.figures import Figure
from deadground.model.geometry import Bounds
from deadground.model.lengths import counted
from deadground.render.export.output import figure_paths, write_figures
from deadground.render.export.staging import figure_named

_MOST_LISTED = 6


class Exporting:
    """`store` adds a figure to the map."""

    def __init__(self, bench: Workbench, last: LastExport, store: Callable[[Figure], None]) -> None:
        self._bench, self._document, self._last, self._store = bench, bench.document, last, store
        self._output, self._layout = Output(), "page"

    def export_view(self) -> None:
        self._offer_screen(in_view(self._bench), None)

    def export_frame(self, frame: Bounds | None) -> None:
        self._last.dragged = frame
        # Once the drag is over and done with.
        QTimer.singleShot(0, self._bench, partial(self._offer_screen, frame, None))

    def print_map(self) -> None:
        self._offer_screen(None, self._layout)

    def _offer_screen(self, frame: Bounds | None, layout: str | None) -> None:
        others = {"What is in view": in_view(self._bench), "The dragged frame": self._last.dragged}
        dialog = self._ask(self._last.on_screen(frame), layout, others, self._document.title)
        self._last.keep_style(figure := dialog.figure)
        if dialog.path:
            self._last.repeats_as(partial(self._write, lambda: figure, dialog.output, dialog.path))

    def export_figure(self, figure: Figure) -> None:
        dialog = self._ask(figure, None, {"The figure's frame": figure.frame}, figure.name)
        changes = {name: value for name, value in dialog.figure if value != getattr(figure, name)}

        def latest() -> Figure:
            return figure_named(self._document.committed, figure.name).but(**changes)

        if dialog.path:
            self._last.repeats_as(partial(self._write, latest, dialog.output, dialog.path))

    def _ask(
        self, figure: Figure, layout: str | None, frames: dict[str, Bounds | None], stem: str
    ) -> ExportDialog:
        areas = {"The whole table": None} | {name: frame for name, frame in frames.items() if frame}
        dialog = ExportDialog(self._bench, figure, self._output.but(layout=layout), areas, stem)

        def store() -> None:
            dialog.preview.setFocus()
            self._store(dialog.figure)
            dialog.reject()

        dialog.store_button.clicked.connect(self._bench.guarded(store))
        dialog.ask()
        self._output, self._layout = dialog.output, dialog.output.layout or self._layout
        if dialog.path:
            self._bench.say(f"Wrote {dialog.path}.")
        return dialog

    def _write(self, figure: Callable[[], Figure], output: Output, path: Path) -> None:
        Order(self._document.committed, figure(), output).write(path)
        self._bench.say(f"Wrote {path}.")

    def copy(self) -> None:
        figure = self._last.untitled_view()
        Order(self._document.committed, figure, self._output.but(layout=None)).copy()
        self._bench.say("Copied a picture of the view to the clipboard.")

    def export_all(self, ending: str) -> None:
        start = str(settings().value("folder", Path.home()))
        dialog = QFileDialog(self._bench, "Choose a folder for the figures", start)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        folder = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if folder and self._may_replace(figure_paths(self._document.committed.figures, folder, ending)):
            self._last.repeats_as(partial(self._write_all, folder, ending, self._output))
            self._last.repeat()

    def _may_replace(self, paths: list[Path]) -> bool:
        there = [path.name for path in paths if path.exists()]
        listed = ", ".join(there[:_MOST_LISTED]) + ", …" * (len(there) > _MOST_LISTED)
        return (
            not there
            or ask(self._bench, "Replace the files that are there?", listed, "Replace", "Cancel") == "Replace"
        )

    def _write_all(self, folder: Path, ending: str, output: Output) -> None:
        board = self._document.committed
        with waiting():
            written = write_figures(
                board, board.figures, folder, ending, output.resolution, transparent=output.transparent
            )
        self._bench.say(f"Wrote {counted(len(written), 'figure')} to {folder}.")
