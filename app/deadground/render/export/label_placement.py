"""Places the names of units and terrain in an export, with a leader line where they do not fit."""

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from deadground.render.annotations.leaders import Leader, claim_leader, leaders_from
from deadground.render.export.staging import Staged
from deadground.render.overlays.painting import marks_of
from deadground.render.primitives.text import LabelSpace, Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import NamesByLayer, fitted_lettering
from deadground.render.terrain.names import Name
from deadground.render.terrain.pieces import named_within
from deadground.render.units.painting import PlacedLabel, placed_labels
from deadground.render.units.symbols import SYMBOL_RADIUS
from deadground.render.units.tokens import WIDEST_LABEL

# More leaders than this to terrain would bury a town.
_MOST_TO_TERRAIN = 10


class Room:
    """A label with no room beside its thing gets a leader. Failing that, it is `left_out`."""

    def __init__(self, staged: Staged, viewport: Viewport) -> None:
        self._staged, self._viewport = staged, viewport
        # Everything reserved, and the words alone, which cost a leader more to cross.
        self.space, self.words = LabelSpace(), LabelSpace()
        self.leaders: list[Leader] = []
        self.left_out: list[str] = []

    def fit_unit_labels(self) -> list[PlacedLabel]:
        staged, viewport, crowded = self._staged, self._viewport, []
        marks, beside = marks_of(staged.overlay), []
        # One at a time, in priority order, to learn which do not fit.
        board = staged.board
        for unit in reversed([unit for unit in board.units if board.numbers.get(unit.id, 1) == 1]):
            if (unit.group or unit.id) in self.space.renamed:
                continue
            alone = board.replace(units=board.units_named(unit.group or unit.id)).with_sides_of(board)
            if found := placed_labels(viewport, alone, staged.map_theme, marks, self.space):
                self.words.take(*found[0].box)
                beside += found
            elif viewport.rect.contains(viewport.to_view(unit.at)):
                crowded.append(unit)
        for unit in reversed(crowded):
            name = board.label_in_play(unit)
            label = Lettering(name).elided(WIDEST_LABEL)
            if not self._lead(
                viewport.to_view(unit.at), 0.6 * SYMBOL_RADIUS, label, staged.map_theme.colour("map.ink")
            ):
                self.left_out.append(name)
        return beside

    def fit_lettering(self) -> NamesByLayer:
        """The terrain's names and levels. A name that several pieces share need be shown only once."""
        staged, viewport = self._staged, self._viewport
        board, view = staged.board, shapely.box(*viewport.bounds)
        if renamed := [piece for name in self.space.renamed if (piece := board.terrain.find(name))]:
            board = board.replacing(piece.replace(name="") for piece in renamed)
        lettering = fitted_lettering(self.space, viewport, board, staged.map_theme, staged.hidden)
        if "names" in staged.hidden:
            return lettering
        for name in lettering["names"]:
            self.words.reserve(name.box(viewport))
        shown = {board.things[name.of].name for name in lettering["names"]}
        missing = {
            piece.name: piece
            for piece in (each.terrain for each in named_within(board, viewport.bounds))
            if piece.name and piece.name not in shown and piece.kind not in staged.hidden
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
            LabelSpace(), self._viewport, staged.board, staged.map_theme, {*staged.hidden, "levels"}
        )
        return {staged.board.things[name.of].name: name for name in free["names"]}

    def _lead(self, centre: QPointF, radius: float, lettering: Lettering, colour: QColor) -> bool:
        inside = self._viewport.rect.adjusted(2, 2, -2, -2)
        best = claim_leader(leaders_from(centre, radius, lettering, colour), inside, self.space, self.words)
        if best:
            self.leaders.append(best)
        return best is not None
