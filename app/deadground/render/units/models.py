"""One unit as a model seen from above, drawn about the origin at ink 1."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QTransform

from deadground.model.forces.drawings import drawing_of, posed_name, posture_of
from deadground.model.forces.units import Unit
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.theme import Theme
from deadground.render.units.badges import letter_path
from deadground.render.units.bases import BaseOutline, base_of, base_paths, draw_base, room_on
from deadground.render.units.colours import UnitColours, unit_colours
from deadground.render.units.drawings import PER_METRE, Assembly, ModelDrawing, Plate, load_drawing
from deadground.render.units.pictures import draw_picture, picture_size

# The share of a base that lies inside its coloured edge.
_INSIDE_EDGE = 0.9
_LEAST_PICTURE = 26
# Far beyond any screen: it keeps Qt's arithmetic sound at the deepest zoom.
_LARGEST = 100_000


class Miniature(NamedTuple):
    """All that a model's look depends on.

    `colour` is ARGB, and `size` the longer side of the base. A vehicle too small to be drawn to scale has no
    base, and `size` is then its length.
    """

    theme: Theme
    colour: int
    drawing: ModelDrawing
    base: BaseOutline | None
    size: float
    facing: int
    turret: int
    is_faded: bool
    letter: str = ""
    picture: str | None = None

    @property
    def scale(self) -> float:
        """Painter units to one real metre of the model."""
        drawing = self.drawing
        if self.base is None:
            return self.size / drawing.length
        room = room_on(self.base, drawing.width, drawing.length, drawing.troops)
        return room * self.size * drawing.fill * _INSIDE_EDGE

    def outline(self) -> QPainterPath:
        """What it stands on: its base, or else the box of its hull."""
        base = self.base or _box_of(self.drawing)
        return base_paths(base, self.size, self.facing)[0]

    def body(self) -> QRectF:
        """The box of the model and its base, which labels keep out of."""
        box = QRectF()
        for assembly, onto in self._assemblies():
            box |= onto.map(assembly.silhouette).boundingRect()
        if self.base:
            outline, nose = base_paths(self.base, self.size, self.facing)
            box |= outline.boundingRect()
            if self.drawing.troops:
                box |= nose.boundingRect()
        return box

    @property
    def is_detailed(self) -> bool:
        return self.size >= self.drawing.detailed * self.drawing.least

    def draw(self, painter: QPainter) -> None:
        colours = unit_colours(self.theme, self.colour, self.is_faded)
        troops = self.drawing.troops
        is_plain = troops and not self.is_detailed and not self.picture
        assemblies = list(self._assemblies())
        if self.base:
            draw_base(painter, colours, self.base, self.size, self.facing, has_nose=troops, is_plain=is_plain)
            if self.picture:
                self._draw_picture(painter, self.base, self.picture)
            elif self.letter:
                room = room_on(self.base, 1, 1, True) * self.size
                letters = letter_path(self.letter, 0.72 * room, 0.5 * room)
                painter.fillPath(letters, colours.emblem if is_plain else colours.line)
            if is_plain:
                self._draw_emblem(painter, colours, self.base)
                return
        else:
            for assembly, onto in assemblies:
                painter.strokePath(onto.map(assembly.silhouette), pen(colours.rim, 3.4))
        for assembly, onto in assemblies:
            with saved_state(painter):
                self._draw_assembly(painter, colours, assembly, onto)

    def _draw_emblem(self, painter: QPainter, colours: UnitColours, base: BaseOutline) -> None:
        zoom = room_on(base, 2, 2, True) * self.size / PER_METRE
        with saved_state(painter):
            painter.rotate(self.facing)
            painter.scale(zoom, zoom)
            gap = pen(colours.counter, 1.1 / zoom)
            for plate in self.drawing.emblem.plates:
                painter.strokePath(plate.path, gap)
                painter.fillPath(plate.path, colours.counter if plate.tone == "dark" else colours.emblem)

    def _draw_picture(self, painter: QPainter, base: BaseOutline, picture: str) -> None:
        width, length = picture_size(picture)
        scale = room_on(base, width, length, False) * self.size * _INSIDE_EDGE
        with saved_state(painter):
            painter.rotate(self.facing)
            if self.is_faded:
                painter.setOpacity(0.45 * painter.opacity())
            draw_picture(
                painter,
                picture,
                QRectF(QPointF(-width, -length) * scale / 2, QPointF(width, length) * scale / 2),
            )

    def _assemblies(self) -> Iterator[tuple[Assembly, QTransform]]:
        drawing = self.drawing
        zoom = self.scale / PER_METRE
        hull = QTransform().rotate(self.facing).scale(zoom, zoom)
        if drawing.hull.plates:
            yield drawing.hull, hull
        if drawing.turret.plates:
            x, y = drawing.pivot
            yield drawing.turret, QTransform(hull).translate(x * PER_METRE, y * PER_METRE).rotate(self.turret)

    def _draw_assembly(
        self, painter: QPainter, colours: UnitColours, assembly: Assembly, onto: QTransform
    ) -> None:
        zoom = self.scale / PER_METRE
        is_detailed = self.is_detailed
        weight = min(0.45 + self.size / 180, 2.5)
        # The light comes from the top left of the picture, whichever way the model faces.
        away = onto.inverted()[0].map(QPointF(onto.dx() + zoom, onto.dy() + zoom))
        outer = pen(colours.line, 2.2 * weight / zoom)
        painter.setTransform(onto, True)
        if is_detailed:
            drop = away * (self.size / 55 / zoom)
            painter.fillPath(assembly.silhouette.translated(drop), colours.shadow)
            painter.strokePath(assembly.silhouette, outer)
        edge = pen(colours.line, weight / zoom)
        hairline = 0.7 * weight / zoom
        for plate in assembly.plates:
            if plate.finish == "fine" and not is_detailed:
                continue
            tone = colours.tones[plate.tone]
            if plate.is_line:
                painter.strokePath(plate.path, pen(tone.flat, hairline if is_detailed else 1 / zoom))
                continue
            if plate.finish == "raised" and is_detailed:
                _draw_raised(painter, colours, plate, away)
                painter.strokePath(plate.path, edge)
            elif not is_detailed:
                # The line lies outside the plate, so that a thin one keeps its colour.
                painter.strokePath(plate.path, outer)
                painter.fillPath(plate.path, tone.flat)
            else:
                painter.setPen(pen(colours.line, hairline) if plate.finish == "fine" else edge)
                painter.setBrush(tone.flat)
                painter.drawPath(plate.path)


def _draw_raised(painter: QPainter, colours: UnitColours, plate: Plate, away: QPointF) -> None:
    """Three smaller and smaller copies make slopes with flat colours, which every format draws alike."""
    tone = colours.tones[plate.tone]
    box = plate.path.boundingRect()
    slope = min(box.width(), box.height()) * 0.11

    def inset(by: float, shift: QPointF) -> QPainterPath:
        centre = box.center()
        onto = QTransform().translate(centre.x() + shift.x(), centre.y() + shift.y())
        onto.scale(1 - 2 * by / box.width(), 1 - 2 * by / box.height()).translate(-centre.x(), -centre.y())
        return onto.map(plate.path)

    painter.fillPath(plate.path.translated(away * slope * 0.5), colours.shadow)
    painter.fillPath(plate.path, tone.shaded)
    painter.fillPath(inset(slope * 0.6, away * slope * -0.42), tone.lit)
    painter.fillPath(inset(slope * 0.9, QPointF()), tone.flat)


def _box_of(drawing: ModelDrawing) -> BaseOutline:
    half = drawing.width / drawing.length / 2
    return BaseOutline(2 * half, 1, ((-half, -0.5), (half, -0.5), (half, 0.5), (-half, 0.5)))


def miniature_of(unit: Unit, theme: Theme, colour: int, is_faded: bool, scale: float) -> Miniature:
    """To scale at `scale` painter units to the metre, or at its least size if that is larger."""
    drawing = load_drawing("counter" if unit.picture else posed_name(drawing_of(unit), posture_of(unit)))
    shape, metres = base_of(unit)
    base: BaseOutline | None = shape
    # Half units, so that zooming reuses sprites.
    size = round(min(metres * scale, _LARGEST) * 2) / 2
    if drawing.troops:
        size = max(size, _LEAST_PICTURE if unit.picture else drawing.least)
    else:
        room = room_on(shape, drawing.width, drawing.length, False) * drawing.fill * _INSIDE_EDGE
        if size * room * drawing.length < drawing.least:
            base = None
            size = drawing.least
    swing = (unit.turret_bearing - unit.facing + 180) % 360 - 180 if drawing.turret.plates else 0
    turret = round(math.copysign(min(abs(swing), drawing.traverse), swing))
    letter = "" if drawing.hull.plates or unit.picture else unit.letter
    facing = round(unit.facing) % 360
    return Miniature(theme, colour, drawing, base, size, facing, turret, is_faded, letter, unit.picture)
