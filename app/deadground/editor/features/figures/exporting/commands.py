"""The commands that export, copy and print."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QImage

from deadground.analysis.progress import Progress
from deadground.editor.features.figures.export_job import Destination, ExportJob, Output
from deadground.editor.features.figures.exporting.dialog import ExportDialog
from deadground.editor.features.figures.last_export import LastExport
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import folder_to_fill
from deadground.editor.widgets.messages import ask, with_warning
from deadground.model.diagrams.figures import Figure
from deadground.model.geometry import Bounds
from deadground.render.export.output import figure_paths, left_out_in_words, write_figures
from deadground.render.export.page import Page
from deadground.render.export.panels import figure_named
from deadground.text.lengths import counted

_MOST_LISTED = 6


class ExportCommands:
    """`store` adds a figure to the map."""

    def __init__(self, bench: Workbench, last: LastExport, store: Callable[[Figure], None]) -> None:
        self._bench = bench
        self._document = bench.document
        self._last = last
        self._store = store
        self._output = Output()
        self._layout = "page"
        # It may name units that the next viewer does not know of.
        bench.document.switched.connect(partial(bench.withdraw, "left out"))

    def export_view(self) -> None:
        self._offer_screen(self._bench.canvas.table_in_view, None)

    def export_frame(self, frame: Bounds | None) -> None:
        self._last.dragged = frame
        # Open the dialog after the drag's own event has been handled.
        QTimer.singleShot(0, self._bench, partial(self._offer_screen, frame, None))

    def print_map(self) -> None:
        self._offer_screen(None, self._layout)

    def _offer_screen(self, frame: Bounds | None, layout: str | None) -> None:
        others = {
            "What is in view": self._bench.canvas.table_in_view,
            "The dragged frame": self._last.dragged,
        }
        dialog = self._ask(self._last.on_screen(frame), layout, others, self._document.title)
        self._last.keep_style(figure := dialog.figure)
        if isinstance(dialog.destination, Path):
            self._last.repeats_as(partial(self._write, lambda: figure, dialog.output, dialog.destination))

    def export_figure(self, figure: Figure) -> None:
        dialog = self._ask(figure, None, {"The figure's frame": figure.frame}, figure.name)
        changes = {name: value for name, value in dialog.figure if value != getattr(figure, name)}

        def latest() -> Figure:
            return figure_named(self._document.committed, figure.name).replace(**changes)

        if isinstance(dialog.destination, Path):
            self._last.repeats_as(partial(self._write, latest, dialog.output, dialog.destination))

    def _ask(
        self, figure: Figure, layout: str | None, frames: dict[str, Bounds | None], stem: str
    ) -> ExportDialog:
        areas = {"The whole table": None} | {name: frame for name, frame in frames.items() if frame}
        dialog = ExportDialog(
            self._bench, figure, self._output.replace(layout=layout), areas, stem, self._store
        )
        dialog.ask()
        self._output = dialog.output
        self._layout = dialog.output.layout or self._layout
        if dialog.destination is not None:
            self._send(dialog.export, dialog.destination)
        return dialog

    def _write(self, figure: Callable[[], Figure], output: Output, path: Path) -> None:
        self._send(ExportJob.of(self._document, figure(), output), path)

    def copy(self) -> None:
        figure = self._last.untitled_view()
        output = self._output.replace(layout=None)
        self._send(ExportJob.of(self._document, figure, output), "clipboard")

    def _send(self, export: ExportJob, destination: Destination) -> None:
        bench = self._bench
        if isinstance(destination, Path):
            done = partial(self._say, f"Wrote {destination}.")
            bench.jobs.add(f"Writing {destination.name}", partial(export.write, destination), done)
        elif destination == "clipboard":
            bench.jobs.add("Copying the picture", export.image, lambda drawn: self._clip(*drawn))
        else:
            bench.jobs.add("Printing", partial(export.print_on, destination), partial(self._say, "Printed."))

    def _clip(self, image: QImage, pages: list[Page]) -> None:
        QGuiApplication.clipboard().setImage(image)
        self._say("Copied the picture to the clipboard.", pages)

    def _say(self, done: str, pages: list[Page]) -> None:
        self._bench.say(with_warning(done, left_out_in_words(pages)))

    def export_all(self, ending: str) -> None:
        folder = folder_to_fill(self._bench, "Choose a folder for the figures")
        if folder and self._may_replace(figure_paths(self._document.committed.figures, folder, ending)):
            self._last.repeats_as(write := partial(self._write_all, folder, ending, self._output))
            write()

    def _may_replace(self, paths: list[Path]) -> bool:
        there = [path.name for path in paths if os.path.lexists(path)]
        listed = ", ".join(there[:_MOST_LISTED]) + ", …" * (len(there) > _MOST_LISTED)
        return (
            not there
            or ask(self._bench, "Replace the files that are there?", listed, "Replace", "Cancel") == "Replace"
        )

    def _write_all(self, folder: Path, ending: str, output: Output) -> None:
        board = self._document.game

        def write(progress: Progress) -> dict[Path, list[Page]]:
            resolution = output.resolution
            transparent = output.transparent
            return write_figures(
                board, board.figures, folder, ending, resolution, transparent=transparent, progress=progress
            )

        self._bench.jobs.add("Writing the figures", write, partial(self._say_all, folder))

    def _say_all(self, folder: Path, written: dict[Path, list[Page]]) -> None:
        self._bench.say(f"Wrote {counted(len(written), 'figure')} to {folder}.")
        gaps = [
            f"{path.name}: {words}." for path, pages in written.items() if (words := left_out_in_words(pages))
        ]
        self._bench.withdraw("left out")
        if gaps:
            more = [f"And so in {counted(len(gaps) - _MOST_LISTED, 'other')}."] * (len(gaps) > _MOST_LISTED)
            self._bench.notify("left out", "\n".join(gaps[:_MOST_LISTED] + more))
