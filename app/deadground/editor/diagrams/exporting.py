"""The commands that export, copy and print."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog

from deadground.editor.diagrams.capture import on_screen, on_table, pinned
from deadground.editor.diagrams.export_dialog import ExportDialog
from deadground.editor.diagrams.order import Order, Output
from deadground.editor.folders import settings
from deadground.editor.widgets.messages import ask
from deadground.editor.widgets.waiting import waiting
from deadground.editor.workbench import Workbench
from deadground.model.diagrams import MAX_FIGURES, Diagram, Window
from deadground.model.errors import MapError
from deadground.model.lengths import counted
from deadground.render.export.output import figure_paths, write_figures
from deadground.render.export.staging import figure_named

_MOST_LISTED = 6


class Exporting(QObject):
    """Remembers the last settings, to offer them again."""

    # A figure has been added to the map, as its last.
    stored = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._document = bench, bench.document
        self._style = Diagram(name="Picture")
        self._output, self._layout = Output(), "page"
        # The theme last chosen for pictures, and the screen's at the time.
        self._themes = ("", "")
        self._dragged: Window | None = None
        # The last export, by the side that the map was viewed as: the referee's must not be had by a player.
        self._again: dict[str | None, Callable[[], None]] = {}
        self._document.replaced.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._style, self._dragged, self._again = self._style.but(title="", caption=""), None, {}

    @property
    def again(self) -> Callable[[], None] | None:
        return self._again.get(self._bench.session.options.as_side)

    def view(self) -> Window | None:
        return on_table(self._document.board, self._bench.canvas.frame.bounds)

    def on_screen(self, frame: Window | None) -> Diagram:
        figure = on_screen(self._style.but(frame=frame), self._bench.session)
        return figure.but(theme=self._themes[0]) if figure.theme == self._themes[1] else figure

    def export_view(self) -> None:
        self._offer_screen(self.view(), None)

    def export_frame(self, frame: Window | None) -> None:
        self._dragged = frame
        # Once the drag is over and done with.
        QTimer.singleShot(0, self, partial(self._offer_screen, frame, None))

    def print_map(self) -> None:
        self._offer_screen(None, self._layout)

    def _offer_screen(self, frame: Window | None, layout: str | None) -> None:
        others = {"What is in view": self.view(), "The dragged frame": self._dragged}
        dialog = self._ask(self.on_screen(frame), layout, others, self._document.title)
        figure = self._style = dialog.figure
        self._themes = figure.theme, self._bench.session.options.theme
        if dialog.path:
            self._repeats(partial(self._write, lambda: figure, dialog.output, dialog.path))

    def export_figure(self, figure: Diagram) -> None:
        dialog = self._ask(figure, None, {"The figure's frame": figure.frame}, figure.name)
        changes = {name: value for name, value in dialog.figure if value != getattr(figure, name)}

        def latest() -> Diagram:
            return figure_named(self._document.committed, figure.name).but(**changes)

        if dialog.path:
            self._repeats(partial(self._write, latest, dialog.output, dialog.path))

    def _ask(
        self, figure: Diagram, layout: str | None, frames: dict[str, Window | None], stem: str
    ) -> ExportDialog:
        areas = {"The whole table": None} | {name: frame for name, frame in frames.items() if frame}
        dialog = ExportDialog(self._bench, figure, self._output.but(layout=layout), areas, stem)

        def store() -> None:
            dialog.preview.setFocus()
            self.store(dialog.figure)
            dialog.reject()

        dialog.store_button.clicked.connect(self._bench.guarded(store))
        dialog.ask()
        self._output, self._layout = dialog.output, dialog.output.layout or self._layout
        if dialog.path:
            self._bench.say(f"Wrote {dialog.path}.")
        return dialog

    def _repeats(self, again: Callable[[], None]) -> None:
        self._again[self._bench.session.options.as_side] = again
        self._bench.menus.refresh()

    def _write(self, figure: Callable[[], Diagram], output: Output, path: Path) -> None:
        Order(self._document.committed, figure(), output).write(path)
        self._bench.say(f"Wrote {path}.")

    def repeat(self) -> None:
        """The same picture of the map as it is now, to the same file."""
        if self.again:
            self.again()

    def copy(self) -> None:
        figure = self.on_screen(self.view()).but(title="", caption="")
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
            self._repeats(partial(self._write_all, folder, ending, self._output))
            self.repeat()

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

    def store(self, figure: Diagram) -> None:
        board = self._document.committed
        if len(board.figures) >= MAX_FIGURES:
            raise MapError(f"a map holds at most {MAX_FIGURES:,} figures")
        taken = {other.name for other in board.figures}
        numbered = (f"Figure {number}" for number in itertools.count(len(taken) + 1))
        name = next(name for name in itertools.chain([figure.title], numbered) if name and name not in taken)
        self._document.commit(
            "Add figure", board.but(figures=(*board.figures, pinned(figure, board).but(name=name)))
        )
        self.stored.emit()
