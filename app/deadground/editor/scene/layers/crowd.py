"""Paints many units during a drag. Those not dragged are cached, and patched where a badge changes."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QRegion

from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.cached_picture import CachedPicture, Same
from deadground.model.units import Unit
from deadground.render.primitives.text import LabelSpace
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.extents import badges_reach
from deadground.render.units.painting import (
    Mark,
    PlacedLabel,
    paint_labels,
    paint_units,
    placed_labels,
    reserve_units,
)

_MOST_PATCHED = 12


class Crowd:
    def __init__(self, view: ViewState, canvas: Canvas) -> None:
        self._view = view
        self._picture = CachedPicture(canvas)
        self._still = view.board
        self._marks: Mapping[str, Mark] = {}
        self._labels: list[PlacedLabel] = []
        # The box of each still unit, and then of each label.
        self._inked = np.zeros((0, 4))
        self._taken = LabelSpace()
        self._subject: object = None

    def paint(
        self, painter: QPainter, viewport: Viewport, marks: Mapping[str, Mark], space: LabelSpace
    ) -> None:
        view, document = self._view, self._view.document
        board, theme, held = view.board, view.theme, {*view.selection, *view.options.watched}
        standing = tuple([unit for unit in board.units if unit.id not in held])
        subject = viewport, theme, Same(document.committed), standing
        before, self._marks = self._marks, marks
        if subject != self._subject:
            self._subject, self._still = subject, board.replace(units=standing).with_sides_of(board)
            self._lay_out(viewport, space)
        elif self._picture.shows(subject):
            names = [
                name
                for name in (marks.keys() | before.keys()) - held
                if marks.get(name) is not before.get(name)
            ]
            if len(names) > _MOST_PATCHED:
                self._picture.forget()
            else:
                self._patch(viewport, [unit for name in names if isinstance(unit := board.find(name), Unit)])
        self._picture.show(
            painter, subject, lambda on_image: self._paint(on_image, viewport, standing, self._labels)
        )
        moving = [unit for name in sorted(held) if isinstance(unit := board.find(name), Unit)]
        space.keep_clear_of(self._taken)
        paint_units(painter, viewport, board, theme, marks, units=moving, space=space)

    def _lay_out(self, viewport: Viewport, space: LabelSpace) -> None:
        theme = self._view.theme
        taken = self._taken = LabelSpace()
        taken.shun_as(space)
        reserve_units(taken, viewport, self._still, theme, self._marks)
        self._labels = placed_labels(viewport, self._still, theme, self._marks, taken)
        centres = ((viewport.to_view(unit.at), badges_reach(viewport, unit)) for unit in self._still.units)
        symbols = [(at.x() - reach, at.y() - reach, at.x() + reach, at.y() + reach) for at, reach in centres]
        self._inked = np.array([*symbols, *(label.box for label in self._labels)]).reshape(-1, 4)

    def _paint(
        self, painter: QPainter, viewport: Viewport, units: Sequence[Unit], labels: Sequence[PlacedLabel]
    ) -> None:
        theme = self._view.theme
        paint_units(painter, viewport, self._still, theme, self._marks, units=units, labels=False)
        paint_labels(painter, viewport, theme, labels)

    def _patch(self, viewport: Viewport, changed: list[Unit]) -> None:
        if not changed:
            return
        region, touched = QRegion(), np.zeros(len(self._inked), bool)
        for unit in changed:
            centre, reach = viewport.to_view(unit.at), badges_reach(viewport, unit)
            region += QRectF(-reach, -reach, 2 * reach, 2 * reach).translated(centre).toAlignedRect()
            (left, top, right, bottom), x, y, margin = self._inked.T, centre.x(), centre.y(), reach + 4
            touched |= (left < x + margin) & (right > x - margin) & (top < y + margin) & (bottom > y - margin)
        with QPainter(self._picture.image) as painter:
            painter.setClipRegion(region)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(region.boundingRect(), Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            units, chosen = self._still.units, touched.tolist()
            labels = list(compress(self._labels, chosen[len(units) :]))
            self._paint(painter, viewport, list(compress(units, chosen)), labels)
