"""Finds room in a finished picture for the names of units and terrain, and notes those that have none."""

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from deadground.render.export.leaders import Leader, leaders_from
from deadground.render.export.staging import Staged
from deadground.render.frame import Frame
from deadground.render.names import Name
from deadground.render.overlay import marks_of
from deadground.render.pieces import named_within
from deadground.render.symbols import SYMBOL_RADIUS
from deadground.render.terrain import Words, fitted_lettering
from deadground.render.text import LabelSpace, Lettering
from deadground.render.units import WIDEST_LABEL, placed_labels

# More leaders than this to terrain would bury a town.
_MOST_TO_TERRAIN = 10
_WORDS_WEIGHT = 5


class Room:
    """A label with no room beside its thing gets a leader. Failing that, it is `left_out`."""

    def __init__(self, staged: Staged, frame: Frame) -> None:
        self._staged, self._frame = staged, frame
        # All that is taken; and the words alone, which a leader least wants to cross.
        self.space, self._words = LabelSpace(), LabelSpace()
        self.leaders: list[Leader] = []
        self.left_out: list[str] = []

    def fit_unit_labels(self) -> None:
        staged, frame, crowded = self._staged, self._frame, []
        marks = marks_of(staged.overlay)
        # One at a time, in the order that they choose in, to learn which find no place.
        for unit in reversed(staged.board.units):
            alone = staged.board.but(units=(unit,)).with_sides_of(staged.board)
            if found := placed_labels(frame, alone, staged.theme, marks, self.space):
                self._words.take(*found[0].box)
            elif frame.rect.contains(frame.to_view(unit.at)):
                crowded.append(unit)
        for unit in reversed(crowded):
            label = Lettering(unit.label).elided(WIDEST_LABEL)
            if not self._lead(
                frame.to_view(unit.at), 0.6 * SYMBOL_RADIUS, label, staged.theme.colour("map.ink")
            ):
                self.left_out.append(unit.label)

    def fit_lettering(self) -> Words:
        """The terrain's names and levels. A name that several pieces share need be shown only once."""
        staged, frame = self._staged, self._frame
        board, view = staged.board, shapely.box(*frame.bounds)
        lettering = fitted_lettering(self.space, frame, board, staged.theme, staged.hidden)
        if "names" in staged.hidden:
            return lettering
        for name in lettering["names"]:
            self._words.reserve(name.box(frame))
        shown = {board.things[name.of].name for name in lettering["names"]}
        missing = {
            piece.name: piece
            for piece in (each.terrain for each in named_within(board, frame.bounds))
            if piece.name and piece.name not in shown and piece.kind not in staged.hidden
            if view.intersects(piece.shape)
        }
        styles = self._styles() if 0 < len(missing) <= _MOST_TO_TERRAIN else {}
        for text, piece in missing.items():
            x, y = shapely.get_coordinates(piece.shape.intersection(view).point_on_surface())[0]
            style = styles.get(text)
            if not (style and self._lead(frame.to_view((x, y)), 0, style.lettering, style.colour)):
                self.left_out.append(text)
        return lettering

    def _styles(self) -> dict[str, Name]:
        """How each name is lettered when nothing but other names is in its way."""
        staged = self._staged
        free = fitted_lettering(
            LabelSpace(), self._frame, staged.board, staged.theme, {*staged.hidden, "levels"}
        )
        return {staged.board.things[name.of].name: name for name in free["names"]}

    def _lead(self, centre: QPointF, radius: float, lettering: Lettering, colour: QColor) -> bool:
        space, inside = self.space, self._frame.rect.adjusted(2, 2, -2, -2)
        possible = (
            leader
            for leader in leaders_from(centre, radius, lettering, colour)
            if inside.contains(leader.box) and space.is_free(*leader.bounds)
        )
        best = min(possible, key=self._muddle, default=None)
        if best:
            for box in (best.bounds, *best.steps()):
                space.take(*box)
                self._words.take(*box)
            self.leaders.append(best)
        return best is not None

    def _muddle(self, leader: Leader) -> int:
        return leader.crossings(self.space) + _WORDS_WEIGHT * leader.crossings(self._words)
