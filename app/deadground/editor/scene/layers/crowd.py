"""Many units as one item. They are kept as a picture, which is patched where a badge changes."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QRegion

from deadground.checkpoints import with_checkpoints
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.items import MapItem, Z
from deadground.editor.scene.layers.layer_picture import CachedLayer, LayerPicture
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.render.units.extents import badges_reach, is_on_unit, unit_reach
from deadground.render.units.painting import (
    Mark,
    PlacedLabel,
    paint_labels,
    paint_units,
    placed_labels,
    reserve_units,
)
from deadground.render.units.symbols import SYMBOL_RADIUS

# More units than this are painted on a worker, and their last picture is shown meanwhile.
MOST_AT_ONCE = 300
# So are more than this, between drags, since each new look of a unit or a label must first be drawn.
_MOST_AT_REST = 100
MOST_PATCHED = 12
_PICK_RADIUS = SYMBOL_RADIUS + 2


class UnitLook(NamedTuple):
    """How units are painted in one frame. `ink` is under 1 where they shrink for want of room."""

    board: Board
    theme: Theme
    marks: Mapping[str, Mark]
    ink: float
    has_labels: bool


def is_picked(viewport: Viewport, board: Board, unit: Unit, point: Point) -> bool:
    """Whether it covers the point, or nearly does if it is small."""
    pixels = math.dist(unit.at, point) * viewport.scale
    return pixels <= _PICK_RADIUS or (
        pixels <= unit_reach(viewport, unit) and is_on_unit(viewport, board, unit, viewport.to_view(point))
    )


class _CrowdPicture(LayerPicture):
    def __init__(
        self, look: UnitLook, units: tuple[Unit, ...], space: LabelPlacer, viewport: Viewport, ratio: float
    ) -> None:
        """It places its labels in `space`, and keeps that as `taken`."""
        started = time.thread_time()
        super().__init__(viewport, ratio)
        self._board, self._theme, self._marks, ink, has_labels = look
        self._small = viewport = replace(viewport, ink=ink)
        self.units = units
        self.taken = space
        reserve_units(space, viewport, self._board, self._theme, self._marks, units)
        self._labels = (
            placed_labels(viewport, self._board, self._theme, self._marks, space, units) if has_labels else []
        )
        centres = (
            (viewport.to_view(unit.at), badges_reach(viewport, unit)) for unit in with_checkpoints(units)
        )
        symbols = [(at.x() - reach, at.y() - reach, at.x() + reach, at.y() + reach) for at, reach in centres]
        # The box of each unit, and then of each label.
        self._boxes = np.array([*symbols, *(label.box for label in self._labels)]).reshape(-1, 4)
        with QPainter(self.image) as painter:
            self._paint(painter, units, self._labels)
        self.seconds = time.thread_time() - started

    def _paint(self, painter: QPainter, units: Sequence[Unit], labels: Sequence[PlacedLabel]) -> None:
        theme = self._theme
        paint_units(painter, self._small, self._board, theme, self._marks, units=units, labels=False)
        paint_labels(painter, self._small, theme, labels)

    def patch(self, marks: Mapping[str, Mark]) -> bool:
        """Repaint round the units whose marks have changed, unless there are too many."""
        before = self._marks
        units = self.units
        changed = [
            unit
            for unit in units
            if (mark := marks.get(unit.id)) is not before.get(unit.id) and mark != before.get(unit.id)
        ]
        if not 0 < len(changed) <= MOST_PATCHED:
            return not changed
        self._marks = marks
        region = QRegion()
        touched = np.zeros(len(self._boxes), bool)
        for unit in changed:
            centre = self._small.to_view(unit.at)
            reach = badges_reach(self._small, unit)
            region += QRectF(-reach, -reach, 2 * reach, 2 * reach).translated(centre).toAlignedRect()
            left, top, right, bottom = self._boxes.T
            x = centre.x()
            y = centre.y()
            margin = reach + 4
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

    def repaint(self, marks: Mapping[str, Mark]) -> None:
        """Repaint it all with other marks. The labels stay put, so that they do not jump about in a drag."""
        self._marks = marks
        self.image.fill(0)
        with QPainter(self.image) as painter:
            self._paint(painter, self.units, self._labels)


class CrowdItem(MapItem):
    """Paints their badges and labels too."""

    picks = Unit

    def __init__(self, view: ViewState, canvas: Canvas) -> None:
        super().__init__(canvas.map_scene, Z.UNITS)
        self._document = view.document
        self._canvas = canvas
        self._layer = CachedLayer[_CrowdPicture](canvas)
        self._look: UnitLook | None = None
        self._units: tuple[Unit, ...] = ()
        # What its labels were last placed round.
        self._around: object = None

    def display(self, look: UnitLook, units: tuple[Unit, ...]) -> None:
        self._look = look
        self._units = units
        self.setVisible(bool(units))

    def things_at(self, point: Point) -> list[Unit]:
        viewport = self.map_scene.viewport
        return [unit for unit in self._units if is_picked(viewport, self._document.board, unit, point)]

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        if not (look := self._look):
            return
        space = self._canvas.labels
        is_large = len(self._units) > MOST_AT_ONCE
        # The labels of a crowd stay put in a drag, whatever comes near them.
        if not self._document.is_previewing:
            self._around = None if is_large else space.key
            is_large = len(self._units) > _MOST_AT_REST
        key = look.theme, look.ink, look.has_labels, self._document.committed, self._units, self._around
        make = partial(_CrowdPicture, look, self._units, space.branch())
        picture = self._layer.picture(key, make, is_large=is_large)
        if picture and self._layer.value and not picture.patch(look.marks):
            if is_large:
                self._layer.expect(None)
                self._layer.picture(key, make, is_large=True)
            else:
                picture.repaint(look.marks)
        if picture:
            picture.show(painter, viewport)
        if picture and picture.viewport == viewport:
            space.keep_clear_of(picture.taken)
            space.names |= picture.taken.names
        if picture and not self._layer.value:
            # Such as a unit that has just been put down.
            shown = set(map(id, picture.units))
            if len(missing := [unit for unit in self._units if id(unit) not in shown]) <= MOST_AT_ONCE:
                small = replace(viewport, ink=look.ink)
                paint_units(painter, small, look.board, look.theme, look.marks, units=missing, labels=False)
