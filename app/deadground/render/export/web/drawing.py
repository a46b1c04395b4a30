"""The map on each turn, as SVG. A "pin" keeps its size on the screen, whatever the zoom."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from xml.etree.ElementTree import Element

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.knowledge.contacts import sound_in_words
from deadground.analysis.movement.trails import Trail
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import towards
from deadground.model.records import Point
from deadground.model.scenario.markers import ContactMarker
from deadground.render.export.web.ground import Picture, webp_url
from deadground.render.export.web.markup import Dots, css_colour, element
from deadground.render.overlays.guides import Wedge
from deadground.render.overlays.painting import paint_flash
from deadground.render.overlays.turn_marks import MARKER_RADIUS, LastSeenMark, line_colour
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.sprites import Drawing, make_sprite
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.render.units.tokens import body_of, side_style, token_of

# Pixels of a sprite to one of the screen's.
_SHARPNESS = 3
_SPRITE_QUALITY = 85
# Models are drawn at bearings this far apart, so that they share sprites.
_BEARING_STEP = 15
# In the screen's pixels.
_SHADOW = 5
_WEDGE = 56
_LONGEST_LABEL = 28
_COLOURS = {
    "ink": "map.ink",
    "halo": "map.halo",
    "grid": "map.grid",
    "dead": "overlay.dead",
    "sound": "overlay.sound",
    "safe": "overlay.safe",
    "exposed": "overlay.exposed",
    "selection": "overlay.selection",
}


def colours_of(theme: Theme) -> str:
    """As the CSS variables that the map's style reads."""
    return ";".join(f"--{name}:{css_colour(theme.colour(key))}" for name, key in _COLOURS.items())


class MapDrawing:
    """Whatever turns share is in `definitions` once."""

    def __init__(self, dots: Dots) -> None:
        self._dots = dots
        self.definitions = element("defs")
        self._ids: dict[Hashable, str] = {}

    def _defined(self, key: Hashable, make: Callable[[], Element]) -> str:
        if key not in self._ids:
            self._ids[key] = f"d{len(self._ids)}"
            self.definitions.append(make())
            self.definitions[-1].set("id", self._ids[key])
        return f"#{self._ids[key]}"

    def shape(self, outline: str) -> str:
        """A reference to this path."""
        return self._defined(outline, lambda: element("path", d=outline, vector_effect="non-scaling-stroke"))

    def ground(self, pictures: Sequence[Picture]) -> list[Element]:
        def image(picture: Picture) -> Element:
            left, top, right, bottom = (round(edge * self._dots.per_metre, 2) for edge in picture.bounds)
            size = {"width": round(right - left, 2), "height": round(bottom - top, 2)}
            return element("image", x=left, y=top, **size, preserveAspectRatio="none", href=picture.url)

        return [element("use", href=self._defined(one, partial(image, one))) for one in pictures]

    def _sprite(
        self, key: Hashable, box: QRectF, draw: Callable[[QPainter], None], at: Point = (0, 0)
    ) -> Element:
        def image() -> Element:
            picture, left, top = make_sprite(box, _SHARPNESS, draw)
            sides = {"x": left, "y": top, "width": picture.width(), "height": picture.height()}
            placed = {name: round(pixels / _SHARPNESS, 2) for name, pixels in sides.items()}
            return element("image", **placed, href=webp_url(picture, _SPRITE_QUALITY))

        return element("use", href=self._defined(key, image), x=at[0] or None, y=at[1] or None)

    def _stamp(self, drawing: Drawing, at: Point = (0, 0)) -> Element:
        return self._sprite(drawing, grown(drawing.box(), 1), drawing.draw, at)

    def _pin(self, at: Point, *children: Element | None, **attributes: object) -> Element:
        x, y = self._dots.point(at)
        return element(
            "g", element("g", *children, kind="pin"), transform=f"translate({x} {y})", **attributes
        )

    def things(self, board: Board, theme: Theme, trails: Sequence[Trail]) -> Iterator[Element]:
        """All that lies over the shading, from the bottom up."""
        named = {piece.name: piece for piece in board.terrain if piece.name and piece.points}
        for name, piece in named.items():
            x, y = piece.shape.point_on_surface().coords[0]
            yield self._pin((x, y), _label(name, 0, 4, "place"))
        for trail in trails:
            yield self._line("trail", trail.path, board, theme, trail.was.side)
        for unit in board.units:
            if unit.route:
                yield self._line("route", (unit.at, *unit.route), board, theme, unit.side)
            base = self._dots.path([unit.footprint], closed=True)
            yield element("path", kind="base", d=base, fill=css_colour(theme.side_colour(board, unit.side)))
        for marker in board.contact_markers:
            yield from self._marker(board, theme, marker)
        for unit in board.units:
            yield self._unit(board, theme, unit)

    def _line(self, kind: str, path: Sequence[Point], board: Board, theme: Theme, side: str) -> Element:
        return element(
            "path", kind=kind, d=self._dots.path([path]), stroke=css_colour(line_colour(board, theme, side))
        )

    def _marker(self, board: Board, theme: Theme, marker: ContactMarker) -> Iterator[Element]:
        if marker.kind == "glimpse":
            yield self._line("glimpse", (marker.first_at or marker.at, marker.at), board, theme, marker.side)
        elif marker.kind == "last-seen":
            mark = self._stamp(LastSeenMark(theme, line_colour(board, theme, marker.side).rgba()))
            yield self._pin(marker.at, mark, _label(marker.text, 0, MARKER_RADIUS + 13, "mark"), kind="solid")
        elif marker.kind == "sound":
            x, y = towards((0, 4), marker.bearing, _WEDGE + 8)
            wedge = self._stamp(Wedge(theme, marker.bearing, marker.half_width, _WEDGE))
            yield self._pin(marker.at, wedge, _label(sound_in_words(marker), x, y, "sound"))
        else:
            flash = partial(paint_flash, Viewport(0, 0, 1, 0, 0), theme, centre=QPointF())
            yield self._pin(marker.at, self._sprite(theme, grown(QRectF(), MARKER_RADIUS), flash))

    def _unit(self, board: Board, theme: Theme, unit: Unit) -> Element:
        facing, turret = (
            round(one / _BEARING_STEP) * _BEARING_STEP for one in (unit.facing, unit.turret_bearing)
        )
        token = token_of(
            unit.replace(facing=facing, turret=turret), theme, side_style(board, theme, unit.side), 0
        )
        shape = token.shape
        left, top, right, bottom = body_of(shape)
        box = QRectF(QPointF(left, top), QPointF(right, bottom)) | shape.outline().boundingRect()
        is_named = unit.group is None or board.members[unit.group][0] is unit
        return self._pin(
            unit.at,
            self._sprite(shape, grown(box, _SHADOW), shape.draw),
            self._stamp(token.badges, token.badges_at) if token.badges else None,
            _label(board.label_in_play(unit), 0, bottom + 13, "unit") if is_named else None,
            kind="solid",
        )


def _label(text: str, x: float, y: float, kind: str) -> Element:
    shown = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
    return element("text", shown, x=round(x) or None, y=round(y), kind=f"label {kind}")
