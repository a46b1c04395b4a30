"""What the advisers share: the unit that is asked about, and how an answer is put on the map."""

from collections.abc import Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.movement.halts import leader_of
from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.layers.furniture import RULER_WIDTH
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.labels.placer import LabelPlacer, box_beside
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.tags import Tag
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

_TEXT_SIZE = 12
# In pixels: how far a note may lie from its place, and how near its leader comes.
_GAPS = (26, 56, 90)
_CLEAR = 14
_BEARINGS = (0, 45, -45, 90, -90, 135, -135, 180)


def leader_watched(view: ViewState) -> Unit | None:
    """The one unit that was last selected, or the leader of the one group."""
    watched = view.watched
    if len({unit.group or unit.id for unit in watched}) != 1:
        return None
    leader = leader_of(watched)
    return leader if view.can_edit(leader) else None


def enemy_zones(board: Board, side: str) -> list[Piece]:
    return [piece for piece in board.terrain if piece.is_zone and piece.side and piece.side != side]


def zone_choices(board: Board, zones: Iterable[Piece]) -> list[tuple[str, str]]:
    return [(zone.id, board.label_of(zone)) for zone in zones]


def paint_note(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    placer: LabelPlacer,
    at: Point,
    text: str,
    side: float = 0,
) -> QRectF:
    """A boxed line of text near a place: in view, and if there is room on that `side`. Returns its box."""
    tag = Tag(theme, Lettering(text, _TEXT_SIZE, bold=True))
    size = tag.box().size()
    anchor = viewport.to_view(at)
    room = viewport.rect.adjusted(
        RULER_WIDTH + size.width() / 2, RULER_WIDTH + size.height() / 2, -size.width() / 2, -size.height() / 2
    )
    beside = (
        box_beside(size, anchor.toTuple(), side + bearing, gap).center()
        for gap in _GAPS
        for bearing in _BEARINGS
    )
    centres = [
        QPointF(
            round(min(max(one.x(), room.left()), room.right())),
            round(min(max(one.y(), room.top()), room.bottom())),
        )
        for one in beside
    ]
    box = placer.place(size, centres) or tag.box().translated(centres[0])
    with saved_state(painter):
        painter.setPen(pen(theme.colour("overlay.selection"), 1.2))
        painter.drawLine(
            anchor + (box.center() - anchor) * _CLEAR / max(QLineF(anchor, box.center()).length(), _CLEAR),
            box.center(),
        )
        painter.translate(box.center())
        tag.draw(painter)
    return box
