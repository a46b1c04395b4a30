"""A window on one figure's own version of the map. What is done there changes that figure alone."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QPushButton

from deadground.editor.features.advice.feature import add_routes
from deadground.editor.features.annotations import feature as annotations
from deadground.editor.features.editing.commands import add_edit_commands
from deadground.editor.features.editing.inspector import Inspector
from deadground.editor.features.figures.capture import arranged, as_shown, show_figure
from deadground.editor.features.figures.editing_panels import FigurePanel, PreviewPanel
from deadground.editor.features.figures.framing import FigureFrame, FrameTool, framed
from deadground.editor.features.perspective import feature as perspective
from deadground.editor.features.planning.feature import PlanningCommands, add_sight_tools
from deadground.editor.features.planning.sight_line_panel import SightLinePanel
from deadground.editor.features.setup.weather_panel import WeatherPanel
from deadground.editor.features.viewing.layers_panel import LayersPanel
from deadground.editor.features.viewing.overlay_toggles import add_overlay_toggles
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.select import SelectTool
from deadground.editor.widgets.messages import plain_label
from deadground.model.diagrams.figures import Figure
from deadground.render.export.staging import board_for

_ADVICE = "Move, turn or delete units, change the weather, annotate: all for this figure alone."
_REFUSAL = "A figure can move units and leave things out. Draw, add and rename them on the map itself."
_PREVIEW_WIDTH = 420


class FigureWindow(Workbench):
    """Its document is the figure's map, with the figure's own annotations and the figure as its only one."""

    def __init__(
        self, parent: Workbench, figure: Figure, keep: Callable[[Figure], None], export: Callable[[], None]
    ) -> None:
        """`keep` is called with the figure after each change, and `export` offers to export what was kept."""
        self.map = parent.document.timeline.board(figure.turn or 0)
        # This window's map is already that turn's.
        self._turn = figure.turn
        figure = figure.replace(turn=None)
        own = board_for(self.map, figure).replace(annotations=figure.annotations, figures=(figure,))
        super().__init__(own)
        self.setParent(parent, Qt.WindowType.Window)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(False)
        self._as_opened: Figure | None = None
        self._keep = keep
        self._export = export
        self.closed.connect(lambda: keep(self.figure))
        self._install()
        self.document.open(own, None)
        self.view.set(locked=frozenset(own.types), hidden=frozenset({"legend", "scale"}))
        self.document.committed_changed.connect(lambda: QTimer.singleShot(0, self, self._refuse_map_edits))
        self.view.changed.connect(self._keep_watching)
        self.resize(parent.size())
        self.show()
        self.resizeDocks([self.docks["Preview"]], [_PREVIEW_WIDTH], Qt.Orientation.Horizontal)
        if layout := self.layout():
            # The frame is fitted to the room that the panels leave.
            layout.activate()
        show_figure(self, figure)
        self._as_opened = as_shown(figure, self.view)
        self.activateWindow()
        self.canvas.setFocus()

    def _install(self) -> None:
        done = Command("File", "&Done", self.close, [QKeySequence.StandardKey.Close, "Ctrl+Return"])
        export = Command("File", "Done, and &export…", self._close_and_export, ["Ctrl+E"])
        for text, command in (("Export…", export), ("Done", done)):
            button = QPushButton(text)
            button.clicked.connect(self.add_command(command).trigger)
            self.toolbar.addWidget(button)
        add_edit_commands(self)
        self.add_command(
            Command(
                "View",
                "&Fit to window",
                self.canvas.fit,
                ["Ctrl+0", "0", "Home"],
                "fit-to-screen-outline",
                on_toolbar=True,
            )
        )
        self.planning = PlanningCommands(self)
        add_overlay_toggles(self)
        perspective.install(self, self.map.annotations)
        self.toolbox.add(SelectTool(self))
        add_sight_tools(self)
        add_routes(self)
        self.add_panel(FigurePanel(self, self.map))
        self.add_panel(Inspector(self))
        self.add_panel(PreviewPanel(self, self.map, lambda: self.figure))
        for panel in (LayersPanel, WeatherPanel, SightLinePanel):
            self.add_panel(panel(self))
        self.annotations = annotations.install(self, self.map.annotations)
        self.toolbox.add(
            FrameTool(
                self,
                lambda window: self.view.commit("Change frame", framed(self.document.committed, window)),
            )
        )
        FigureFrame(self)
        advice = plain_label(_ADVICE, wraps=True)
        advice.setContentsMargins(8, 5, 8, 5)
        self.add_above_map(advice)
        self.toolbox.choose_first()

    def _close_and_export(self) -> None:
        """The map's window exports it, since a figure's panels may be other figures."""
        parent = self.parent()
        if parent and self.close():
            QTimer.singleShot(0, parent, self._export)

    def _keep_watching(self) -> None:
        """The overlay stays the figure's own, so that other units can be moved about in it."""
        self.view.options = replace(self.view.options, watched=self.document.board.figures[0].units)

    def _show_title(self) -> None:
        self.setWindowTitle(f"Figure: {self.document.committed.figures[0].name.replace('[*]', '[*][*]')}")

    @property
    def figure(self) -> Figure:
        """The figure as it now stands. What was not touched on screen stays as it was written."""
        board = self.document.committed
        shown = as_shown(board.figures[0], self.view)
        opened = self._as_opened or shown
        names = ("theme", "focus", "target", "quarry", "layers", "hide")
        touched = {name: value for name in names if (value := getattr(shown, name)) != getattr(opened, name)}
        return arranged(board.figures[0].replace(**touched), self.map, board).replace(turn=self._turn)

    def _refuse_map_edits(self) -> None:
        board = self.document.committed
        if not all(self.map.find(piece.id) is piece for piece in board.terrain) or not all(
            self.map.find(unit.id) for unit in board.units
        ):
            history = self.document.history
            # Qt discards an obsolete step instead of redoing it, so none is left for Redo.
            history.undo()
            history.command(history.index()).setObsolete(True)
            history.redo()
            self.say(_REFUSAL)
        else:
            self._keep(self.figure)
