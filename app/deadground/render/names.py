"""The names of terrain and zones."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QTransform

from deadground.model.geometry import Bools, Floats
from deadground.model.terrain import KINDS
from deadground.render.pens import borrowed
from deadground.render.pieces import SPILL, Piece, Scene
from deadground.render.text import Lettering, draw_lettering

# In painter units at ink 1.
_WIDEST = 2 * SPILL - 16
_SMALLEST_NAMED = 4
_NAMED_BELOW = 46
_BESIDE_LINE = 12


class Name(NamedTuple):
    lettering: Lettering
    colour: QColor
    centre: QPointF
    degrees: float

    def box(self, ink: float) -> QRectF:
        """The upright box that holds it."""
        width, height = self.lettering.width * ink, self.lettering.height * ink
        turned = QTransform().rotate(self.degrees).mapRect(QRectF(-width / 2, -height / 2, width, height))
        return turned.translated(self.centre)


def names_in(scene: Scene) -> Iterator[Name]:
    for piece in scene.of(*KINDS):
        if (
            piece.terrain.name or piece.terrain.kind == "zone"
        ) and piece.extent >= _SMALLEST_NAMED * scene.dot:
            yield _name(scene, piece)


def under_name(scene: Scene, piece: Piece, points: Floats, margin: float) -> Bools:
    """Which map points lie within `margin` metres of an area's name."""
    box = _name(scene, piece).box(scene.frame.ink)
    reach = np.array([box.width(), box.height() * 0.8]) / 2 / scene.frame.scale + margin
    return np.asarray((np.abs(points - scene.frame.to_map(box.center())) < reach).all(axis=1))


def zone_colour(scene: Scene, piece: Piece) -> QColor:
    side, theme = piece.terrain.side, scene.theme
    if not side or theme.monochrome:
        return theme.colour("zone.fill")
    return theme.legible(theme.side_colour(scene.board, side))


def _name(scene: Scene, piece: Piece) -> Name:
    lettering, colour = _style(scene, piece)
    lettering = lettering.elided(_WIDEST)
    return Name(lettering, colour, *_place(scene, piece, lettering))


def paint_names(painter: QPainter, scene: Scene) -> None:
    halo = scene.theme.colour("map.halo")
    for lettering, colour, centre, degrees in names_in(scene):
        with borrowed(painter):
            painter.translate(centre)
            painter.rotate(degrees)
            corner = QPointF(lettering.width, lettering.height) * (-scene.frame.ink / 2)
            draw_lettering(painter, scene.frame, corner, lettering, colour, halo)


def _style(scene: Scene, piece: Piece) -> tuple[Lettering, QColor]:
    terrain, theme = piece.terrain, scene.theme
    match terrain.kind:
        case "zone":
            usual = f"{scene.board.side(terrain.side).name} deployment" if terrain.side else "Objective"
            return Lettering(terrain.name or usual, 12, bold=True), zone_colour(scene, piece)
        case "river" | "water":
            return Lettering(terrain.name, 13, italic=True), theme.colour("water.name")
        case "contour":
            return Lettering(terrain.name, 13, bold=True, italic=True), theme.colour("contour.number")
        case "built-up":
            return Lettering(terrain.name, 14, bold=True), theme.colour("map.ink")
        case "building" | "road":
            return Lettering(terrain.name, 11), theme.colour("map.ink")
    return Lettering(terrain.name, 13, italic=True), theme.colour("map.ink")


def _place(scene: Scene, piece: Piece, lettering: Lettering) -> tuple[QPointF, float]:
    frame, terrain = scene.frame, piece.terrain
    if terrain.is_line:
        middle, half = terrain.shape.length / 2, lettering.width * scene.dot / 2
        places = (max(middle - half, 0), middle, middle + half)
        start, centre, end = (terrain.shape.interpolate(along).coords[0] for along in places)
        degrees = (math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) + 90) % 180 - 90
        lift = _BESIDE_LINE * frame.ink + (terrain.width or 0) * frame.scale / 2
        return frame.to_view((centre[0], centre[1])) + QTransform().rotate(degrees).map(
            QPointF(0, -lift)
        ), degrees
    left, _, right, bottom = piece.bounds
    if terrain.kind == "building" or piece.extent < _NAMED_BELOW * scene.dot:
        return frame.to_view(((left + right) / 2, bottom + 10 * scene.dot)), 0
    is_starred = terrain.kind == "zone" and not terrain.side
    return frame.to_view(piece.heart) + QPointF(0, 16 * frame.ink * is_starred), 0
