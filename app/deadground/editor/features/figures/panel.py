"""The map's stored figures."""

import itertools
from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QGridLayout, QListWidget, QListWidgetItem, QPushButton

from deadground.editor.features.figures.capture import as_shown, pinned, show_figure, without_missing
from deadground.editor.features.figures.last_export import LastExport
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.layouts import fill
from deadground.editor.widgets.messages import ErrorLabel, heading, plain_label
from deadground.errors import MapError
from deadground.model.diagrams.figures import MAX_FIGURES, Figure
from deadground.model.geometry import Bounds
from deadground.render.export.panels import figure_named
from deadground.render.export.staging import board_for, require_drawable
from deadground.render.primitives.viewport import Viewport
from deadground.text.words import choose, quoted

_COLUMNS = 3
_ITS_OWN = ("units", "terrain", "conditions", "rules")
_NONE_YET = "A figure remembers a picture, to draw it again after any edit. Set up the view, then press New."


# Opens a window on one figure, with what to call after each change, and what to call to export it.
OpenEditor = Callable[[Workbench, Figure, Callable[[Figure], None], Callable[[], None]], Workbench]


class FiguresPanel(Panel):
    title = "Figures"
    place = "upper"
    modes = ("Diagram",)

    def __init__(self, bench: Workbench, last: LastExport, open_editor: OpenEditor) -> None:
        super().__init__(bench)
        self._open_editor = open_editor
        # Set by `add_export_commands`.
        self.export: Callable[[Figure], None] = lambda figure: None
        self._shown_through: tuple[Viewport | None, Bounds | None] = None, None
        self.list = QListWidget()
        self.list.setAccessibleName("Stored figures")
        self.list.setToolTip("Double-click to edit. F2 renames.")
        triggers = QAbstractItemView.EditTrigger
        self.list.setEditTriggers(triggers.EditKeyPressed | triggers.SelectedClicked)
        self.list.itemActivated.connect(lambda: self.buttons["Edit…"].click())
        self.list.currentRowChanged.connect(lambda: self._enable_buttons())
        self.list.itemChanged.connect(lambda item: self._attempt(partial(self._rename, item.text().strip())))
        self._empty = plain_label(_NONE_YET, wraps=True)
        self.error_label = ErrorLabel()
        self.buttons: dict[str, QPushButton] = {}
        grid = QGridLayout()
        for text, tip, run in (
            ("New", "Store what the screen shows", lambda: self.store(last.untitled_view())),
            ("Show", "Look at the map with its frame, layers, units and theme", self._show),
            ("Update", "Give it the frame, layers, units and theme that are on screen", self._update),
            ("Edit…", "Move units, change the weather and annotate, for this figure alone", self._edit),
            ("Export…", "As PNG, SVG or PDF, or to a printer", lambda: self.export(self._figure)),
            ("Delete", "Remove it from the map", lambda: self._put("Delete figure")),
        ):
            button = self.buttons[text] = QPushButton(text)
            button.setToolTip(tip)
            button.clicked.connect(lambda _=False, run=run: self._attempt(run))
            grid.addWidget(button, *divmod(grid.count(), _COLUMNS))
        fill(self.column, heading("Figures kept in the map"), self._empty, self.list, self.error_label, grid)

    def refresh(self) -> None:
        names = [figure.name for figure in self.document.committed.figures]
        row = min(max(self.list.currentRow(), 0), len(names) - 1)
        with QSignalBlocker(self.list):
            while self.list.count() > len(names):
                self.list.takeItem(len(names))
            for number, name in enumerate(names):
                item = self.list.item(number) or QListWidgetItem(self.list)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setText(name)
        self.list.setCurrentRow(row)
        self._empty.setVisible(not names)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        is_chosen = self.list.currentRow() >= 0
        for text, button in self.buttons.items():
            button.setEnabled(text == "New" or is_chosen)
        self.buttons["Edit…"].setEnabled(is_chosen and self.document.side is None)

    def _attempt(self, run: Callable[[], object]) -> None:
        self.error_label.say(None)
        self.bench.toolbox.interrupt()
        try:
            run()
        except MapError as error:
            self.error_label.say(error)
        self.refresh()

    @property
    def _figure(self) -> Figure:
        return self.document.committed.figures[self.list.currentRow()]

    def _put(self, label: str, *figures: Figure, run: Hashable = None) -> None:
        """Replace the selected figure with one or none. Panels that show it follow."""
        board = self.document.committed
        row = self.list.currentRow()
        old = self._figure.name
        names = {old: figures[0].name if figures else None}

        kept = (*board.figures[:row], *figures, *board.figures[row + 1 :])
        self.view.commit(
            label, board.replace(figures=tuple(one.with_panels_renamed(names) for one in kept)), run=run
        )

    def store(self, figure: Figure) -> None:
        board = self.document.committed
        if len(board.figures) >= MAX_FIGURES:
            raise MapError(f"a map holds at most {MAX_FIGURES:,} figures")
        taken = {other.name for other in board.figures}
        # A side's are numbered apart from those that it cannot see.
        stem = "Figure" if self.document.side is None else f"{board.side(self.document.side).name} figure"
        numbered = (f"{stem} {number}" for number in itertools.count(len(taken) + 1))
        name = next(name for name in itertools.chain([figure.title], numbered) if name and name not in taken)
        self.view.commit(
            "Add figure", board.replace(figures=(*board.figures, pinned(figure, board).replace(name=name)))
        )
        self.bench.show_panel(self.title)
        self.refresh()
        self.list.setCurrentRow(self.list.count() - 1)
        # Focus the list, so that F2 renames the new figure.
        self.list.setFocus()

    def _rename(self, name: str) -> None:
        if name != self._figure.name and any(other.name == name for other in self.document.committed.figures):
            raise MapError(f"another figure is called {quoted(name)}")
        self._put("Rename figure", self._figure.checked(name=name))

    def _show(self) -> None:
        document = self.document
        figure = self._figure
        if document.side is None:
            document.show_turn(figure.turn or 0)
            if figure.as_side is not None:
                document.view_as(choose(figure.as_side, document.committed.side_ids, "side"))
                figure = figure_named(document.committed, figure.name)
                self.refresh()
                self.list.setCurrentRow(document.committed.figures.index(figure))
        show_figure(self.bench, figure)
        board = document.committed
        self._shown_through = self.bench.canvas.map_viewport, figure.frame
        own = board_for(board, figure.replace(turn=None))
        if figure.annotations or any(getattr(own, name) != getattr(board, name) for name in _ITS_OWN):
            self.bench.say("This figure has moves, conditions or annotations of its own. Edit… shows them.")

    def _update(self) -> None:
        looked_through, frame = self._shown_through
        # The view is wider than the frame that it was fitted to, so only a view that has moved replaces it.
        if self.bench.canvas.map_viewport != looked_through or frame != self._figure.frame:
            frame = self.bench.canvas.table_in_view
        self._put("Update figure", as_shown(self._figure, self.view).replace(frame=frame))
        self.bench.say(f"{quoted(self._figure.name)} now shows what the screen does.")

    def _edit(self) -> None:
        board = self.document.game
        figure = without_missing(self._figure, self.document.timeline.board(self._figure.turn or 0))
        # A fault is reported here, before there is a window.
        require_drawable(board, figure, board_for(board, figure))
        # Each change goes into the map at once, where it is autosaved, and all of them make one step.
        keep = partial(self._put, "Edit figure", run=object())
        window = self._open_editor(self.bench, figure, keep, self.buttons["Export…"].click)
        if figure != self._figure:
            window.notify(
                "missing", "This figure named units or terrain that the map no longer has. They are left out."
            )
