"""Paints many units. Those not in hand are kept as a picture, and patched where a badge changes."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QRegion

from deadground.checkpoints import with_checkpoints
from deadground.editor.background.jobs import Worker
from deadground.editor.background.trailing import Trailing
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.cached_picture import Same
from deadground.editor.scene.layers.layer_picture import LayerPicture
from deadground.model.board import Board
from deadground.model.units import Unit
from deadground.render.primitives.text import LabelSpace
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.render.units.extents import badges_reach
from deadground.render.units.painting import (
    Mark,
    PlacedLabel,
    paint_labels,
    paint_units,
    placed_labels,
    reserve_units,
)

# More units than this are painted on a worker, and their last picture is shown meanwhile.
MOST_AT_ONCE = 300
_MOST_PATCHED = 12


class _CrowdSubject(NamedTuple):
    """All that a picture of a crowd depends on, but for the marks."""

    viewport: Viewport
    ratio: float
    theme: Theme
    has_labels: bool
    committed: Same
    units: tuple[Unit, ...]


class _CrowdPicture(LayerPicture):
    def __init__(
        self,
        subject: _CrowdSubject,
        board: Board,
        marks: Mapping[str, Mark],
        space: LabelSpace,
    ) -> None:
        super().__init__(subject.viewport, subject.ratio)
        viewport, theme, units = subject.viewport, subject.theme, subject.units
        self.subject, self._board, self._marks = subject, board, marks
        self.taken = LabelSpace()
        self.taken.shun_as(space)
        self.taken.renamed = space.renamed
        reserve_units(self.taken, viewport, board, theme, marks, units)
        self._labels = (
            placed_labels(viewport, board, theme, marks, self.taken, units) if subject.has_labels else []
        )
        centres = (
            (viewport.to_view(unit.at), badges_reach(viewport, unit)) for unit in with_checkpoints(units)
        )
        symbols = [(at.x() - reach, at.y() - reach, at.x() + reach, at.y() + reach) for at, reach in centres]
        # The box of each unit, and then of each label.
        self._inked = np.array([*symbols, *(label.box for label in self._labels)]).reshape(-1, 4)
        with QPainter(self.image) as painter:
            self._paint(painter, units, self._labels)

    def _paint(self, painter: QPainter, units: Sequence[Unit], labels: Sequence[PlacedLabel]) -> None:
        theme = self.subject.theme
        paint_units(painter, self.viewport, self._board, theme, self._marks, units=units, labels=False)
        paint_labels(painter, self.viewport, theme, labels)

    def patch(self, marks: Mapping[str, Mark]) -> bool:
        """Repaint round the units whose marks have changed, unless there are too many."""
        before, units = self._marks, self.subject.units
        changed = [
            unit
            for unit in units
            if (mark := marks.get(unit.id)) is not before.get(unit.id) and mark != before.get(unit.id)
        ]
        if not 0 < len(changed) <= _MOST_PATCHED:
            return not changed
        self._marks, region, touched = marks, QRegion(), np.zeros(len(self._inked), bool)
        for unit in changed:
            centre, reach = self.viewport.to_view(unit.at), badges_reach(self.viewport, unit)
            region += QRectF(-reach, -reach, 2 * reach, 2 * reach).translated(centre).toAlignedRect()
            (left, top, right, bottom), x, y, margin = self._inked.T, centre.x(), centre.y(), reach + 4
            touched |= (left < x + margin) & (right > x - margin) & (top < y + margin) & (bottom > y - margin)
        with QPainter(self.image) as painter:
            painter.setClipRegion(region)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(region.boundingRect(), Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            chosen = touched.tolist()
            self._paint(
                painter, list(compress(units, chosen)), list(compress(self._labels, chosen[len(units) :]))
            )
        return True

    def remark(self, marks: Mapping[str, Mark]) -> None:
        """Repaint it all with other marks. The labels stay put, so that they do not jump about in a drag."""
        self._marks = marks
        self.image.fill(0)
        with QPainter(self.image) as painter:
            self._paint(painter, self.subject.units, self._labels)


class Crowd:
    def __init__(self, view: ViewState, canvas: Canvas, worker: Worker) -> None:
        self._view, self._canvas = view, canvas
        self._picture: Trailing[_CrowdPicture] = Trailing(worker, canvas.redraw)
        view.switched.connect(self._picture.forget)

    def paint(
        self, painter: QPainter, viewport: Viewport, marks: Mapping[str, Mark], space: LabelSpace
    ) -> None:
        view, board = self._view, self._view.board
        held, labels = {*view.selection, *view.options.watched}, "names" not in view.options.hidden
        if len(held) > MOST_AT_ONCE:
            held = set()
        still = tuple([unit for unit in board.units if unit.id not in held])
        ratio, committed = self._canvas.devicePixelRatioF(), Same(view.document.committed)
        subject = _CrowdSubject(viewport, ratio, view.theme, labels, committed, still)
        loose = [unit for unit in board.units if unit.id in held]
        if picture := self._picture_of(subject, marks, space):
            picture.show(painter, viewport)
            if picture.viewport == viewport:
                space.keep_clear_of(picture.taken)
                space.names |= picture.taken.names
            if picture.subject is not subject:
                # Such as a unit that has just been put down.
                shown = set(map(id, picture.subject.units))
                missing = [unit for unit in still if id(unit) not in shown]
                loose += missing if len(missing) <= MOST_AT_ONCE else []
        paint_units(painter, viewport, board, view.theme, marks, units=loose, labels=labels, space=space)

    def _picture_of(
        self, subject: _CrowdSubject, marks: Mapping[str, Mark], space: LabelSpace
    ) -> _CrowdPicture | None:
        """It has that very `subject`, unless it only stands in for the right picture."""
        picture, is_quick = self._picture.value, len(subject.units) <= MOST_AT_ONCE
        if picture and picture.subject == subject:
            picture.subject = subject
            if picture.patch(marks):
                return picture
            if is_quick:
                picture.remark(marks)
                return picture
        make = partial(_CrowdPicture, subject, self._view.board, marks, space)
        if is_quick:
            return self._picture.now(make)
        if not self._canvas.is_moving:
            self._picture.soon(make)
        return picture
