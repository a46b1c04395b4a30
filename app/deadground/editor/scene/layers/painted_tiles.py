"""The painted table on the screen: tiles that a worker paints, kept until what they show changes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from deadground.editor.background.derived import Derived, Job
from deadground.editor.background.timers import single_shot
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.ghosts import paint_ghosts
from deadground.editor.scene.layers.layer_picture import CachedLayer
from deadground.model.board import Board
from deadground.model.changes import ListChange
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.model.thing_list import ThingList
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.sprites import in_pixels
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.hillshade import is_sloping
from deadground.render.terrain.layers import terrain_layers
from deadground.render.terrain.painted.subject import Subject
from deadground.rules.rulesets import played_grid

# In the screen's own pixels.
TILE = 320
# The table's shadow, in painter units.
_BORDER = 16
# Tiles this many or fewer beyond the view are kept, for panning back.
_KEPT_BEYOND = 3
# With more new pieces than this, the flat look stands in for a tile until it is painted again.
_MOST_GHOSTS = 50
# A tile that would be stretched further is a poorer stand-in than the flat look.
_MOST_STRETCH = 8

Place = tuple[int, int]


class _Content(NamedTuple):
    """All that a tile's pixels depend on, but for the theme and its place."""

    table: tuple[object, ...]
    pieces: tuple[Piece, ...]
    clearings: tuple[object, ...]


class _Tile(NamedTuple):
    """It is a true picture of that `terrain`."""

    image: QImage
    content: _Content
    terrain: ThingList[Piece]


class _Shown(NamedTuple):
    """A tile on the screen, the `part` of it that is needed, and what it should hold by now."""

    tile: _Tile
    box: QRect
    part: QRegion
    wanted: _Content


@dataclass(eq=False)
class _Sheet:
    """The tiles of one zoom, counted from the table's corner."""

    scale: float
    ratio: float
    tiles: dict[Place, _Tile] = field(default_factory=dict)
    subject: Subject | None = None
    _table: tuple[object, ...] = ()
    _contents: dict[Place, _Content] = field(default_factory=dict)

    def viewport(self, place: Place) -> Viewport:
        side = TILE / self.ratio
        return Viewport(place[0] * side / self.scale, place[1] * side / self.scale, self.scale, side, side)

    def places(self, viewport: Viewport, within: QRect) -> list[Place]:
        """Those in that part of the screen, at the sheet's own zoom."""
        corner = self.box((0, 0), viewport, self.ratio).topLeft()
        part = within.translated(-corner)
        columns = range(part.left() // TILE, part.right() // TILE + 1)
        return list(product(columns, range(part.top() // TILE, part.bottom() // TILE + 1)))

    def box(self, place: Place, viewport: Viewport, ratio: float) -> QRect:
        """Where a tile lies on the screen, at any zoom."""
        pixels = viewport.scale * ratio
        side = TILE * pixels / (self.scale * self.ratio)
        left, right = (round(-viewport.left * pixels) + round((place[0] + more) * side) for more in (0, 1))
        top, bottom = (round(-viewport.top * pixels) + round((place[1] + more) * side) for more in (0, 1))
        return QRect(left, top, right - left, bottom - top)

    def follow(self, board: Board, view: ViewState) -> None:
        hidden = view.options.hidden
        if not (self.subject and self.subject.board is board and self.subject.hidden == hidden):
            self.subject = Subject(board, view.theme, hidden, 1 / self.scale)
            self._table = hidden, _shared_by_all(board)
            self._contents = {}

    def keep(self, place: Place, tile: _Tile) -> None:
        self.tiles[place] = tile
        # The map may have changed meanwhile, so it is compared again.
        self._contents.pop(place, None)

    def content(self, place: Place) -> _Content:
        """What the tile should show."""
        if place not in self._contents:
            assert self.subject
            pieces, clearings = self.subject.nearby(self.viewport(place).bounds)
            near = tuple(piece.terrain for found in pieces.values() for piece in found)
            self._contents[place] = content = _Content(self._table, near, clearings)
            if (tile := self.tiles.get(place)) and tile.content[:2] == content[:2]:
                kept = content if tile.content == content else tile.content
                self.tiles[place] = _Tile(tile.image, kept, self.subject.board.terrain)
        return self._contents[place]


def _shared_by_all(board: Board) -> tuple[object, ...]:
    """A slope's shading reaches to the next hill, wherever that is."""
    marks = (
        board.metres_per_inch,
        board.grid,
        board.grid_style,
        played_grid(board),
        board.sides,
        board.side_ids,
    )
    if not is_sloping(board):
        return marks
    contours = tuple(piece for piece in board.terrain if piece.is_contour)
    return *marks, contours, board.spot_heights, board.surveys, board.rules, board.house_rules


class _Order(NamedTuple):
    """A tile to paint."""

    sheet: _Sheet
    place: Place
    content: _Content
    subject: Subject

    @property
    def is_done(self) -> bool:
        tile = self.sheet.tiles.get(self.place)
        return tile is not None and tile.content == self.content

    def painted(self, _job: Job) -> tuple[_Sheet, Place, _Tile]:
        sheet, place, content, subject = self
        image = QImage(TILE, TILE, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(sheet.ratio, sheet.ratio)
            for _, paint in terrain_layers(
                sheet.viewport(place), subject.board, subject.theme, subject.hidden
            ):
                paint(painter)
        return sheet, place, _Tile(image, content, subject.board.terrain)


class PaintedTiles(Derived[tuple[_Sheet, Place, _Tile]]):
    """Nothing is painted while the view moves: tiles of other zooms stand in, and then the flat look."""

    def __init__(self, view: ViewState, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._view = view
        self._canvas = canvas
        # The latest is last.
        self._sheets: list[_Sheet] = []
        self._look: object = None
        # The map before a drag, and the same without the pieces that are being dragged.
        self._still: Board | None = None
        self._lifted: tuple[list[Piece], Board] | None = None
        # The first is being painted.
        self._waiting: list[_Order] = []
        self.tiles_painted = 0
        self._after_frame = single_shot(self, 0, self._paint_next)
        self.arrived.connect(self._store)
        view.document.switched.connect(self.forget)

    def forget(self) -> None:
        self.clear()
        self._sheets = []
        self._waiting = []
        self._still = None
        self._lifted = None

    def draw(self, painter: QPainter, viewport: Viewport, draw_flat: Callable[[], None]) -> None:
        view = self._view
        if self._look != (look := (view.theme, view.board.size)):
            self.forget()
            self._look = look
        ratio = self._canvas.devicePixelRatioF()
        board = self._board_to_paint()
        if self._is_lamp_dragged:
            draw_flat()
            return
        table = viewport.rect_of(board.bounds).adjusted(-_BORDER, -_BORDER, _BORDER, _BORDER) & viewport.rect
        wanted = QRectF(table.topLeft() * ratio, table.size() * ratio).toAlignedRect()
        if self._canvas.is_moving or wanted.isEmpty():
            self._waiting = []
            self.clear()
        else:
            self._order(viewport, ratio, wanted, board)
        bare, shown = self._cover(viewport, ratio, wanted, board)
        if not bare.isEmpty():
            draw_flat()
        offset = painter.deviceTransform().map(QPoint())
        with saved_state(painter), in_pixels(painter):
            painter.translate(offset)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            screen = QRectF(0, 0, viewport.width * ratio, viewport.height * ratio).toAlignedRect()
            for box in QRegion(screen) - QRegion(wanted):  # type: ignore[attr-defined]
                painter.fillRect(box, view.theme.colour("map.surround"))
            for tile, box, part, _ in shown:
                with saved_state(painter):
                    painter.setClipRegion(part, Qt.ClipOperation.IntersectClip)
                    painter.drawImage(box, tile.image)
        self._draw_new_pieces(painter, viewport, board, shown)

    @property
    def _is_lamp_dragged(self) -> bool:
        """Only the flat look is quick enough for its light to follow the hand."""
        still = self._still or self._view.board
        board = self._view.board
        return (still.units.shining, still.terrain.flares) != (board.units.shining, board.terrain.flares)

    def _board_to_paint(self) -> Board:
        """A drag lifts its pieces off the table, which leaves nothing to paint until it ends."""
        board = self._view.board
        if not (self._view.document.is_previewing and self._still):
            self._still = board
            self._lifted = None
            return board
        still = self._still
        # The tiles keep a hill, since the ground under all that stands on it would change.
        moved = [piece for piece in ListChange(still.terrain, board.terrain).removed if not piece.is_contour]
        if not moved:
            return still
        if not (self._lifted and self._lifted[0] == moved):
            ids = {piece.id for piece in moved}
            self._lifted = (
                moved,
                still.replace(terrain=[piece for piece in still.terrain if piece.id not in ids]),
            )
        return self._lifted[1]

    def _order(self, viewport: Viewport, ratio: float, wanted: QRect, board: Board) -> None:
        """Ask for the tiles in view that are missing or out of date, from the middle outward."""
        sheet = self._sheet_for(viewport.scale, ratio)
        sheet.follow(board, self._view)
        assert sheet.subject
        boxes = {place: sheet.box(place, viewport, ratio) for place in sheet.places(viewport, wanted)}
        places = sorted(boxes, key=lambda place: (boxes[place].center() - wanted.center()).manhattanLength())
        orders = (_Order(sheet, place, sheet.content(place), sheet.subject) for place in places)
        self._waiting = [order for order in orders if not order.is_done]
        if self._waiting:
            beyond = _KEPT_BEYOND * TILE
            near = set(sheet.places(viewport, wanted.adjusted(-beyond, -beyond, beyond, beyond)))
            sheet.tiles = {place: tile for place, tile in sheet.tiles.items() if place in near}
        self._after_frame.start()

    def _sheet_for(self, scale: float, ratio: float) -> _Sheet:
        """Two others are kept: the last, and the one nearest to showing the whole table."""
        sheets = self._sheets
        sheet = next(
            (each for each in sheets if (each.scale, each.ratio) == (scale, ratio)), _Sheet(scale, ratio)
        )
        if not sheets or sheets[-1] is not sheet:
            others = [each for each in sheets if each is not sheet and each.tiles]
            whole = self._canvas.fitted().scale
            overview = sorted(others[:-1], key=lambda each: abs(math.log(each.scale / whole)))[:1]
            self._sheets = [*overview, *others[-1:], sheet]
        return sheet

    def _paint_next(self) -> None:
        # The rest of the picture comes first. Each layer that arrives starts another frame.
        if not self._waiting or any(layer.is_busy for layer in self._canvas.findChildren(CachedLayer)):
            self.clear()
            return
        order = self._waiting[0]
        self.ask(order[:3], order.painted)

    def _store(self) -> None:
        if self.value is not None:
            sheet, place, tile = self.value
            sheet.keep(place, tile)
            self._waiting = [each for each in self._waiting if not each.is_done]
            self.tiles_painted += 1
            self._paint_next()
            self._canvas.redraw()

    def _cover(
        self, viewport: Viewport, ratio: float, wanted: QRect, board: Board
    ) -> tuple[QRegion, list[_Shown]]:
        """What no tile covers, and the tiles to show."""
        bare = QRegion(wanted)
        shown = []
        for sheet in reversed(self._sheets):
            if bare.isEmpty():
                break
            sheet.follow(board, self._view)
            if viewport.scale > _MOST_STRETCH * sheet.scale:
                continue
            for place in list(sheet.tiles):
                box = sheet.box(place, viewport, ratio)
                if not bare.intersects(box):
                    continue
                content = sheet.content(place)
                tile = sheet.tiles[place]
                if tile.terrain is board.terrain or (
                    sheet is self._sheets[-1] and _is_like(tile.content, content)
                ):
                    shown.append(_Shown(tile, box, bare & box, content))
                    bare -= QRegion(box)
        return bare, shown

    def _draw_new_pieces(
        self, painter: QPainter, viewport: Viewport, tiled: Board, shown: list[_Shown]
    ) -> None:
        """Those that are being dragged, or that the tiles do not have yet, in the flat look."""
        view = self._view
        board = view.board
        new: dict[str, Piece] = {}
        for tile, _, _, wanted in shown:
            if tile.terrain is not tiled.terrain:
                has = set(map(id, tile.content.pieces))
                new |= {piece.id: piece for piece in wanted.pieces if id(piece) not in has}
        if shown:
            new |= {piece.id: piece for piece in ListChange(tiled.terrain, board.terrain).added}
        if pieces := [piece for piece in new.values() if layer_name(piece.kind) not in view.options.hidden]:
            opacity = 0.55 if any(piece.is_contour for piece in pieces) else 1
            paint_ghosts(painter, viewport, board, view.theme, pieces, opacity)


def _is_like(old: _Content, new: _Content) -> bool:
    return len({*map(id, old.pieces)} ^ {*map(id, new.pieces)}) <= _MOST_GHOSTS
