"""The map's lettering: one font, and haloed labels."""

import functools
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPaintEngine, QPainter, QPainterPath

from deadground.render.fonts import family, font_of, has_italics, note_text
from deadground.render.primitives.pens import draw_at, pen, saved_state
from deadground.render.primitives.sprites import Sprite, make_sprite, pixels_of, stamp
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha

# The label of a ring tries these bearings in turn.
RING_BEARINGS = (0, 180, 45, 315, 135, 225, 90, 270, *range(10, 360, 20))

# As shares of the font's size.
_LINE_HEIGHT = 1.25
_BASELINE = 0.94
_HALO = 0.16
# Wider labels are drawn afresh, so that the sprites stay small.
_WIDEST_SPRITE = 400


def map_font(viewport: Viewport, size: float) -> QFont:
    """The map's font, `size` painter units high at ink 1, to the nearest whole unit."""
    return QFont(font_of(round(size * viewport.ink), False, False))


class Lettering(NamedTuple):
    """One line of plain text. Its measures are at ink 1, from its top-left corner, halo included."""

    text: str
    size: float = 12
    bold: bool = False
    italic: bool = False

    @property
    def font(self) -> QFont:
        return font_of(round(self.size), self.bold, self.italic and has_italics(self.text))

    @property
    def stretch(self) -> float:
        """The scale that corrects for a font having only whole sizes."""
        return self.size / max(1, round(self.size))

    @property
    def width(self) -> float:
        return _advance(self, family()) + 2 * self.indent

    @property
    def indent(self) -> float:
        """How far in from its left edge the letters begin."""
        return _HALO * self.size

    @property
    def height(self) -> float:
        return _LINE_HEIGHT * self.size

    def elided(self, widest: float = 1e6) -> "Lettering":
        """On one line, and cut short with an ellipsis if it is wider than `widest`."""
        return _elided(self, widest, family())

    def outline(self) -> QPainterPath:
        note_text(self.text)
        return QPainterPath(_outline(self, family()))

    def draw(self, painter: QPainter, colour: QColor, halo: QColor | None, *, as_text: bool = True) -> None:
        """Draw it at the painter's origin, and leave the painter changed."""
        painter.scale(self.stretch, self.stretch)
        painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        engine = painter.paintEngine().type()
        placeholder = note_text(self.text)
        # Qt would cut it into runs and lose their direction. The SVG writer puts it back whole.
        text = placeholder if engine == QPaintEngine.Type.SVG else self.text
        if halo is not None:
            stroke = pen(halo, 2 * self.indent / self.stretch)
            if engine == QPaintEngine.Type.Pdf:
                # Qt would write a translucent stroke as its outline, at many times the size.
                stroke.setColor(with_alpha(halo, 1))
            if as_text and engine == QPaintEngine.Type.SVG:
                # Written as text with a round pen, which the SVG writer strokes: it then fits any font.
                painter.setFont(self.font)
                painter.setPen(stroke)
                painter.drawText(self._origin(), text)
            else:
                painter.strokePath(self.outline(), stroke)
        if as_text:
            painter.setFont(self.font)
            painter.setPen(colour)
            painter.drawText(self._origin(), text)
        else:
            painter.fillPath(self.outline(), colour)

    def _origin(self) -> QPointF:
        return QPointF(_HALO, _BASELINE) * (self.size / self.stretch)


@functools.lru_cache(maxsize=2048)
def _advance(lettering: Lettering, _family: str) -> float:
    return QFontMetricsF(lettering.font).horizontalAdvance(lettering.text) * lettering.stretch


@functools.lru_cache(maxsize=2048)
def _outline(lettering: Lettering, _family: str) -> QPainterPath:
    """Kept, since Qt's outlines of one text can differ slightly from one time to the next."""
    path = QPainterPath()
    path.addText(lettering._origin(), lettering.font, lettering.text)
    return path


@functools.lru_cache(maxsize=8192)
def _elided(lettering: Lettering, widest: float, _family: str) -> Lettering:
    room = (widest - 2 * lettering.indent) / lettering.stretch
    text = " ".join(lettering.text.split())
    text = "".join(letter for letter in text if letter >= " ")
    # The whole text decides on italics, so that the part of it that is kept is as wide as was measured.
    lettering = lettering._replace(text=text, italic=lettering.italic and has_italics(text))
    return lettering._replace(
        text=QFontMetricsF(lettering.font).elidedText(text, Qt.TextElideMode.ElideRight, room)
    )


def wrapped(lettering: Lettering, widest: float) -> list[Lettering]:
    """Its lines, broken at newlines, and between words to fit `widest`. A longer word is broken too."""
    lines = []
    for paragraph in lettering.text.strip().splitlines():
        line = ""
        for word in paragraph.split():
            if line and lettering._replace(text=f"{line} {word}").width <= widest:
                line += f" {word}"
                continue
            lines += [line] if line else []
            line = ""
            for letter in word:
                if line and lettering._replace(text=line + letter).width > widest:
                    lines.append(line)
                    line = ""
                line += letter
        lines.append(line)
    return [lettering._replace(text=line).elided() for line in lines]


@functools.lru_cache(maxsize=2048)
def lettering_sprite(lettering: Lettering, rgba: int, halo_rgba: int | None, zoom: float) -> Sprite:
    halo = None if halo_rgba is None else QColor.fromRgba(halo_rgba)
    box = QRectF(-1, -1, lettering.width + 2, lettering.height + 2)
    return make_sprite(box, zoom, lambda painter: lettering.draw(painter, QColor.fromRgba(rgba), halo))


def draw_lettering(
    painter: QPainter,
    viewport: Viewport,
    corner: QPointF,
    lettering: Lettering,
    colour: QColor,
    halo: QColor | None,
) -> None:
    """Draw text with its top-left at `corner`."""
    pixels = pixels_of(painter, viewport)
    if pixels and lettering.width <= _WIDEST_SPRITE:
        halo_rgba = None if halo is None else halo.rgba()
        sprite = lettering_sprite(lettering, colour.rgba(), halo_rgba, viewport.ink * pixels.ratio)
        stamp(painter, pixels, sprite, corner)
    else:
        # Qt snaps slanting letters to pixels one by one, which makes them stagger.
        draw = functools.partial(lettering.draw, colour=colour, halo=halo, as_text=viewport.vector)
        draw_at(painter, corner, viewport.ink, draw)


def paint_name_card(painter: QPainter, theme: Theme, box: QRectF) -> None:
    with saved_state(painter):
        painter.setBrush(theme.colour("map.card"))
        painter.drawRoundedRect(box.adjusted(-0.8, 0.8, 0.8, -0.4), 2.5, 2.5)


def label_size(viewport: Viewport, text: str, *, size: float = 12, bold: bool = False) -> QSizeF:
    """How much room `draw_label` takes."""
    lettering = Lettering(text, size, bold).elided()
    return QSizeF(lettering.width, lettering.height) * viewport.ink


def draw_label(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    at: QPointF,
    text: str,
    *,
    colour: QColor | None = None,
    size: float = 12,
    bold: bool = False,
    halo: bool = True,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
) -> QRectF:
    """Draw one line of plain text, and return its box. `align` puts its left, middle or right at `at`."""
    lettering = Lettering(text, size, bold).elided()
    box = QRectF(0, 0, lettering.width * viewport.ink, lettering.height * viewport.ink)
    box.moveCenter(at)
    if align & Qt.AlignmentFlag.AlignLeft:
        box.moveLeft(at.x())
    elif align & Qt.AlignmentFlag.AlignRight:
        box.moveRight(at.x())
    colour = theme.colour("map.ink") if colour is None else colour
    draw_lettering(
        painter, viewport, box.topLeft(), lettering, colour, theme.colour("map.halo") if halo else None
    )
    return box
