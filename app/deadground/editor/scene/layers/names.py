"""The terrain's names and levels, over the shading so that they can be read wherever they lie."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.editor.background.derived import Derived
from deadground.editor.document.view_state import UNITS, ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.items import MapItem, Z
from deadground.editor.scene.layers.crowd import MOST_AT_ONCE
from deadground.editor.scene.layers.layer_picture import PaintedLayer
from deadground.editor.scene.layers.terrain import is_large
from deadground.model.board import Board
from deadground.model.edits.transforms import centre_of
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import fitted_lettering, shun_landmarks
from deadground.render.terrain.names import Name, paint_names
from deadground.render.theme import Theme
from deadground.render.units.painting import placed_labels, reserve_units

_HALO = 3


class _Names(NamedTuple):
    board: Board
    names: list[Name]
    levels: list[Name]


def _placed(viewport: Viewport, board: Board, theme: Theme, hidden: frozenset[str]) -> _Names:
    """As in an export: in the room that the units and their names leave."""
    space = LabelPlacer()
    shun_landmarks(space, viewport, board, hidden)
    # So many would leave no room, and take long to reserve it.
    if UNITS not in hidden and len(board.units) <= MOST_AT_ONCE:
        reserve_units(space, viewport, board, theme, {})
        placed_labels(viewport, board, theme, {}, space)
    lettering = fitted_lettering(space, viewport, board, theme, hidden)
    return _Names(board, lettering["names"], lettering["levels"])


class NamesItem(MapItem):
    """Names are placed again once a drag or a zoom is over. Until then each keeps its place on its piece."""

    def __init__(self, view: ViewState, canvas: Canvas) -> None:
        super().__init__(canvas.map_scene, Z.NAMES)
        self._view = view
        self._canvas = canvas
        self._placed = Derived[_Names](canvas)
        self._layer = PaintedLayer(canvas)
        self._space = LabelPlacer()
        self._placed.arrived.connect(canvas.redraw)

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        view = self._view
        board = view.board
        if self._placed.latest is None or not (view.document.is_previewing or self._canvas.is_moving):
            key = viewport, board, view.theme, view.options.hidden
            self._placed.ask(key, lambda _: _placed(*key), at_once=not is_large(board), patient=True)
        if placed := self._placed.latest:
            space = self._canvas.labels
            names = [
                name for name in _following(placed.names, placed.board, board) if name.of not in space.renamed
            ]
            levels = _following(placed.levels, placed.board, board)
            self._layer.show(painter, (names, levels), partial(self._paint, names, levels))
            space.shun_as(self._space)
            space.names |= self._space.names

    def _paint(
        self, names: list[Name], levels: list[Name], painter: QPainter, viewport: Viewport
    ) -> list[QRectF]:
        paint_names(painter, viewport, [*levels, *names])
        self._space = LabelPlacer()
        for name in names:
            self._space.shun_box(box := name.box(viewport))
            self._space.names[name.of] = sides_of(box)
        boxes = (name.box(viewport).adjusted(-_HALO, -_HALO, _HALO, _HALO) for name in (*names, *levels))
        return [box & viewport.rect for box in boxes]


def _following(names: list[Name], before: Board, board: Board) -> list[Name]:
    """Each moved as far as the middle of its piece has, and without those whose pieces have gone."""
    if before.terrain is board.terrain:
        return names
    moved = []
    for name in names:
        old = before.terrain.find(name.of)
        new = board.terrain.find(name.of)
        if new is old:
            moved.append(name)
        elif old and new and (old.name, old.level) == (new.name, new.level):
            x, y = centre_of([new])
            old_x, old_y = centre_of([old])
            moved.append(name._replace(at=(name.at[0] + x - old_x, name.at[1] + y - old_y)))
    return moved
