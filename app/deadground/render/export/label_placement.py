"""Places the names of units and terrain in an export, with a leader line where they do not fit."""

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from deadground.model.terrain.layer_names import layer_name
from deadground.render.export.staging import StagedFigure
from deadground.render.labels.leaders import LedName, lead_name
from deadground.render.labels.placer import LabelPlacer
from deadground.render.overlays.painting import marks_of
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import NamesByLayer, fitted_lettering
from deadground.render.terrain.names import Name
from deadground.render.terrain.pieces import pieces_within
from deadground.render.units.painting import PlacedLabel, placed_labels
from deadground.render.units.symbols import SYMBOL_RADIUS
from deadground.render.units.tokens import WIDEST_LABEL

# More leaders than this to terrain would bury a town.
_MOST_TO_TERRAIN = 10


class FigureLabels:
    """A label with no room beside its thing gets a leader. Failing that, it is `left_out`."""

    def __init__(self, staged: StagedFigure, viewport: Viewport) -> None:
        self._staged = staged
        self._viewport = viewport
        self.placer = LabelPlacer()
        self.leaders: list[LedName] = []
        self.left_out: list[str] = []

    def fit_unit_labels(self) -> list[PlacedLabel]:
        staged = self._staged
        viewport = self._viewport
        board = staged.board
        beside = placed_labels(viewport, board, staged.map_theme, marks_of(staged.overlay), self.placer)
        named = {
            unit.group or unit.id for unit in board.units if unit.id in self.placer.names
        } | self.placer.renamed
        for unit in board.units:
            if (unit.group or unit.id) in named or not viewport.rect.contains(viewport.to_view(unit.at)):
                continue
            named.add(unit.group or unit.id)
            name = board.label_in_play(unit)
            label = Lettering(name).elided(WIDEST_LABEL)
            if not self._lead(
                viewport.to_view(unit.at), 0.6 * SYMBOL_RADIUS, label, staged.map_theme.colour("map.ink")
            ):
                self.left_out.append(name)
        return beside

    def fit_lettering(self) -> NamesByLayer:
        """The terrain's names and levels. A name that several pieces share need be shown only once."""
        staged = self._staged
        viewport = self._viewport
        board = staged.board
        view = shapely.box(*viewport.bounds)
        if renamed := [piece for name in self.placer.renamed if (piece := board.terrain.find(name))]:
            board = board.replacing(piece.replace(name="") for piece in renamed)
        lettering = fitted_lettering(self.placer, viewport, board, staged.map_theme, staged.hidden)
        if "names" in staged.hidden:
            return lettering
        shown = {board.things[name.of].name for name in lettering["names"]}
        missing = {
            piece.name: piece
            for piece in (
                each.terrain for found in pieces_within(board, viewport.bounds).values() for each in found
            )
            if piece.name and piece.name not in shown and layer_name(piece.kind) not in staged.hidden
            if view.intersects(piece.shape)
        }
        styles = self._styles() if 0 < len(missing) <= _MOST_TO_TERRAIN else {}
        for text, piece in missing.items():
            x, y = shapely.get_coordinates(piece.shape.intersection(view).point_on_surface())[0]
            style = styles.get(text)
            if not (style and self._lead(viewport.to_view((x, y)), 0, style.lettering, style.colour)):
                self.left_out.append(text)
        return lettering

    def _styles(self) -> dict[str, Name]:
        """How each name is lettered when nothing but other names is in its way."""
        staged = self._staged
        free = fitted_lettering(
            LabelPlacer(), self._viewport, staged.board, staged.map_theme, {*staged.hidden, "levels"}
        )
        return {staged.board.things[name.of].name: name for name in free["names"]}

    def _lead(self, centre: QPointF, radius: float, lettering: Lettering, colour: QColor) -> bool:
        if name := lead_name(self.placer, self._viewport, centre, radius, lettering, colour):
            self.leaders.append(name)
        return name is not None
