"""The options of the tools that draw terrain."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from deadground.editor.document.sides import side_choices
from deadground.editor.scene.snapping import snaps_to_grid
from deadground.editor.shell.commands import Command
from deadground.editor.shell.options_bar import bar_button
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.outline import OutlineTool, Shape
from deadground.editor.tools.terrain import TerrainTool
from deadground.editor.widgets.inputs import BarChoice
from deadground.editor.widgets.messages import caption
from deadground.model.edits.shaping import boundary_types

_SHAPES: dict[Shape, tuple[str, str]] = {
    "cells": ("Cell by cell", "brush"),
    "outline": ("Points or freehand", "vector-polyline"),
    "rectangle": ("Rectangle", "rectangle-outline"),
    "ellipse": ("Ellipse", "ellipse-outline"),
    "row": ("A row along a line", "home-group"),
}
_SNAP_ICONS = {"grid": "grid", "vertices": "vector-point", "edges": "vector-line"}


class ToolOptions(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._view = bench.view
        self.zone = BarChoice(
            "Zone to draw", lambda side: bench.view.set(zone_side=side), "Defenders deployment"
        )
        bar = bench.options_bar
        bar.add("zone", [self.zone])
        self._shapes = {shape: self._shape_button(shape) for shape in _SHAPES}
        bar.add("shape", self._shapes.values())
        self.edge = BarChoice("Edge to put round it", self._choose_edge, "Ruined wall")
        bar.add("edge", [caption("Edge"), self.edge])
        # Only the grid gets a button, since snapping to vertices and edges is seldom switched off.
        snaps = {what: self._snap_action(what) for what in _SNAP_ICONS}
        bar.add("snap", [bar_button(snaps["grid"], "Grid")], ["Draw"])
        for signal in (bench.toolbox.chosen, bench.view.rested):
            signal.connect(self._refresh)

    @property
    def _outline_tool(self) -> OutlineTool | None:
        tool = self._bench.toolbox.tool
        return tool if isinstance(tool, OutlineTool) and "shape" in tool.options else None

    def _shape_button(self, shape: Shape) -> QToolButton:
        def choose() -> None:
            if tool := self._outline_tool:
                tool.shape = shape
                self._bench.show_hint(tool.current_hint)

        text, picture = _SHAPES[shape]
        command = Command(
            "Tools/Shape",
            text,
            choose,
            icon=picture,
            group=8,
            enabled=lambda: self._outline_tool and shape in self._outline_tool.shapes,
            checked=lambda: self._outline_tool is not None and self._outline_tool.shape == shape,
            interrupts=False,
        )
        return bar_button(self._bench.add_command(command), "Row" if shape == "row" else "")

    def _choose_edge(self, kind: str | None) -> None:
        if isinstance(tool := self._bench.toolbox.tool, TerrainTool):
            tool.edge = kind

    def _snap_action(self, what: str) -> QAction:
        command = Command(
            "View/Snapping",
            f"Snap to {what}",
            partial(self._switch_snapping, what),
            icon=_SNAP_ICONS[what],
            tip="Hold Ctrl to place something without snapping",
            group=2,
            checked=partial(self._snaps_to, what),
            interrupts=False,
        )
        return self._bench.add_command(command)

    def _snaps_to(self, what: str) -> bool:
        return snaps_to_grid(self._view) if what == "grid" else what in self._view.options.snap_to

    def _switch_snapping(self, what: str) -> None:
        """Asking to snap to the grid shows it, and gives a square one to a map that has none."""
        view = self._view
        on = not self._snaps_to(what)
        if on and what == "grid":
            view.unhide("grid")
            if (board := view.document.committed).grid_style == "none":
                view.commit("Add a grid", board.replace(grid_style="square"))
                self._bench.say(
                    f"Added a grid of {board.scale.show(board.grid)}. Map > Table and scale changes it."
                )
        view.switch("snap_to", what, on)

    def _refresh(self) -> None:
        tool = self._bench.toolbox.tool
        options = self._view.options
        if isinstance(tool, OutlineTool):
            for shape, button in self._shapes.items():
                button.setVisible(shape in tool.shapes)
        if isinstance(tool, TerrainTool):
            lines = [(line.kind, line.name) for line in boundary_types(self._view.board)]
            self.edge.offer([(None, "None"), *lines])
            self.edge.display(tool.edge if tool.edge in dict(lines) else None)
        if "zone" in tool.options:
            owned = [(side, f"{name} deployment") for side, name in side_choices(self._view.board) if side]
            self.zone.offer([(None, "Zone to suit"), ("", "An objective"), *owned])
            self.zone.display(options.zone_side)
