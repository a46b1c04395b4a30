"""Warns, on the map, of models that have strayed from their groups."""

import math
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QPainter

from deadground.editor.document.view_state import UNITS
from deadground.editor.scene.items import Z
from deadground.editor.shell.workbench import Workbench
from deadground.model.forces.units import Unit
from deadground.render.overlays.painting import line_in_view
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.extents import unit_box
from deadground.rules.cache import ResultCache
from deadground.rules.coherency import coherency_of, strays

_LABEL_SIZE = 11.5


class _Stray(NamedTuple):
    model: Unit
    # The nearest of the main body, and the gap between their bases.
    nearest: Unit
    gap: float


class CoherencyLayer:
    """Rings each stray, and ties it to the rest of its group with a dashed line that gives the gap."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._view = bench.view
        self._cache = ResultCache()
        bench.canvas.add_layer(Z.LINES, self._paint)

    def _strays(self) -> list[_Stray]:
        board = self._view.board
        if not board.members or UNITS in self._view.options.hidden:
            return []
        found = []
        for group, members in board.members.items():
            key = members, coherency_of(board, group)
            found += self._cache.get(group, key, partial(self._strays_of, group))
        return found

    def _strays_of(self, group: str) -> list[_Stray]:
        board = self._view.board
        found = strays(board, group)
        away = {model.id for model, _ in found}
        body = [unit for unit in board.members[group] if unit.id not in away]
        return [
            _Stray(one, min(body, key=lambda unit: math.dist(unit.at, one.at)), gap) for one, gap in found
        ]

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        board = self._view.board
        theme = self._view.theme
        colour = theme.colour("overlay.exposed")
        dashed = pen(colour, 2, flat=True)
        dashed.setDashPattern([2.5, 1.5])
        for model, nearest, gap in self._strays():
            box = unit_box(viewport, board, model)
            path = line_in_view(viewport, (model.at, nearest.at))
            reach = max(box.width(), box.height()) / 2 + 7
            path.addEllipse(box.center(), reach, reach)
            with saved_state(painter):
                painter.strokePath(path, pen(theme.colour("map.halo"), 4.5))
                painter.strokePath(path, dashed)
            text = f"Out of coherency: {board.scale.closely(gap)}"
            size = label_size(viewport, text, size=_LABEL_SIZE, bold=True)
            away = 1 if model.at[1] > nearest.at[1] else -1
            places = (
                box.translated(0, way * (reach + size.height() * 0.7)).center() for way in (away, -away)
            )
            if place := self._bench.canvas.labels.place(size, places):
                draw_label(
                    painter, viewport, theme, place.center(), text, colour=colour, size=_LABEL_SIZE, bold=True
                )
