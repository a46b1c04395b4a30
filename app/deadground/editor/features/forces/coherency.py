"""Warns, on the map, of models that have strayed from their groups."""

import math
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QPainter

from deadground.editor.document.view_state import UNITS
from deadground.editor.features.forces.warnings import paint_warning
from deadground.editor.scene.items import Z
from deadground.editor.shell.workbench import Workbench
from deadground.model.forces.units import Unit
from deadground.render.primitives.viewport import Viewport
from deadground.rules.cache import ResultCache
from deadground.rules.coherency import coherency_of, strays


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
        for model, nearest, gap in self._strays():
            text = f"Out of coherency: {self._view.board.scale.closely(gap)}"
            paint_warning(painter, self._bench.canvas, model, text, nearest)
