"""Paints terrain where a side view cuts through it."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from deadground.render.perspective.cutouts import HEDGES, HEIGHT, STONY, Cutout, cutouts_of
from deadground.render.perspective.finishes import TEXTURES, paint_finish
from deadground.render.perspective.masonry import RAGGED
from deadground.render.perspective.rooms import paint_room, room_round
from deadground.render.perspective.structures import wall_colour
from deadground.render.perspective.surface import Finish
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.terrain.painted.subject import seed_of
from deadground.render.theme import Theme, mixed, with_alpha
from deadground.render.views.base import Billboard
from deadground.render.views.side.agreement import is_on_top
from deadground.render.views.side.layout import Cut, SideLayout

# In painter units.
_SUNK = 2
_EAVES = 2.5
_MOST_ROOF = 34
# In metres.
_STOREY = 3.3
# As a share of a house's height.
_ROOF = 0.3
# How wide each cut-out is, in its own heights.
_TREE_WIDTH = 0.8
_BUSH_WIDTH = 1.4
# Ranks of plants, from the back: their tops and their heights, as shares of the cut's height.
_TREES = ((1, 1), (0.7, 0.7))
_UNDERGROWTH = ((0.24, 0.24),)
_STONES = ((1, 1), (0.5, 0.5))
_HEAP = ((1, 0.62), (0.78, 0.56), (0.5, 0.5))
# A puff fades out well short of its top.
_CLOUD = ((1.1, 0.7), (0.85, 0.6), (0.55, 0.55))


def paint_cut(painter: QPainter, theme: Theme, layout: SideLayout, cut: Cut) -> None:
    """Paint the ground afterwards, over its foot."""
    its_type = cut.piece.type
    with saved_state(painter):
        if not cut.is_rounded:
            _paint_built(painter, theme, layout, cut)
        elif its_type.pattern in STONY:
            _paint_ranks(painter, layout, cut, cutouts_of(theme, its_type), _STONES, _BUSH_WIDTH)
        elif its_type.pattern in (*HEDGES, "scrub", "smoke"):
            ranks = _CLOUD if its_type.pattern == "smoke" and theme.is_painted else _HEAP
            _paint_ranks(painter, layout, cut, cutouts_of(theme, its_type), ranks, _BUSH_WIDTH)
        else:
            _paint_ranks(painter, layout, cut, cutouts_of(theme, its_type), _TREES, _TREE_WIDTH)
            if its_type.pattern != "orchard":
                bushes = cutouts_of(theme, its_type, is_low=True)
                _paint_ranks(painter, layout, cut, bushes, _UNDERGROWTH, _BUSH_WIDTH)


def _paint_ranks(
    painter: QPainter,
    layout: SideLayout,
    cut: Cut,
    cutouts: list[Cutout],
    ranks: tuple[tuple[float, float], ...],
    natural: float,
) -> None:
    """They keep within the cut, and are made slimmer only if one alone would not."""
    for rank, (top, share) in enumerate(ranks):
        height = max(share * cut.height, 1)
        room = cut.right - cut.left
        width = min(natural * height, room * (0.66 if rank or ranks is _TREES else 1))
        count = min(1 + math.ceil(max(room - width, 0) / (0.55 * width)), 80)
        for number in range(count):
            x = cut.middle + (number - (count - 1) / 2) * (room - width) / max(count - 1, 1)
            tall = height * (1 - 0.06 * ((number + rank) % 2) * bool(rank or number != count // 2)) + _SUNK
            with saved_state(painter):
                painter.translate(x, layout.ground_at(x) + _SUNK - (top - share) * cut.height)
                painter.scale(width / natural / HEIGHT, tall / HEIGHT)
                cutouts[(number + 2 * rank + count) % len(cutouts)].paint(
                    painter, min(4, 0.7 * HEIGHT / height)
                )


def _paint_built(painter: QPainter, theme: Theme, layout: SideLayout, cut: Cut) -> None:
    its_type = cut.piece.type
    base = float(layout.ground[int(cut.left) : int(cut.right) + 2].max()) + _SUNK
    box = QRectF(QPointF(cut.left, layout.top_of(cut)), QPointF(cut.right, base))
    palette = theme.palette(its_type, seed_of(cut.piece))
    colour = with_alpha(palette["symbol" if its_type.pattern == "houses" else "fill"], 1)
    inside = [one for one in layout.ends if cut.holds(one) and not is_on_top(layout, cut, one)]
    rooms = [(_room_of(layout, cut, model), model.height) for model in inside if its_type.is_building]
    storey = max(box.height() * _STOREY / max(cut.metres, 1e-3), 1)
    if its_type.pattern in ("roofs", "houses"):
        is_flat = theme.has_flat_roofs or any(cut.holds(one) and one not in inside for one in layout.ends)
        _paint_houses(
            painter, theme, cut, box, None if is_flat else colour, rooms, [one.height for one in inside]
        )
    else:
        texture = TEXTURES.get(its_type.pattern, "stones")
        if its_type.sight == "in-out" and cut is not layout.blocker:
            # It is pale, so that a clear line into it does not seem to pass through a wall.
            colour = mixed(colour, theme.dimmed(theme.by_day.colour("map.card")), 0.55)
        if texture == "ruin":
            storey = max([storey, *(1.5 * model.height for model in inside)])
            box.setTop(box.top() + min(0.5 * RAGGED * box.height(), 0.2 * storey))
        finish = Finish(texture, theme, box.width() / storey, box.height() / storey, seed=seed_of(cut.piece))
        _paint_face(painter, finish, _corners(box), colour, [model.box for model in inside])
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    for room, man in rooms:
        paint_room(painter, theme, room, man)


def _room_of(layout: SideLayout, cut: Cut, model: Billboard) -> QRectF:
    """It is open to the outside where the line passes."""
    room = room_round(model.box, model.foot.y(), model.height)
    if model is layout.ends[0] and cut is not layout.blocker:
        room.setRight(cut.right + model.height)
    elif layout.section.verdict.seen:
        room.setLeft(cut.left - model.height)
    return room


def _paint_houses(
    painter: QPainter,
    theme: Theme,
    cut: Cut,
    box: QRectF,
    roof: QColor | None,
    rooms: list[tuple[QRectF, float]],
    men: list[float],
) -> None:
    """One house, or a row where a settlement is cut. `men` are the heights of those who are in it."""
    count = max(1, round(box.width() / max(1.3 * box.height(), 20))) if cut.piece.type.settlement else 1
    rise = min(_ROOF * box.height(), _MOST_ROOF, *(0.6 * man for _, man in rooms)) * bool(roof)
    walls = box.adjusted(0, rise, 0, -_SUNK)
    storey = max(walls.height() / max(round(cut.metres / _STOREY), 1), 1, *men)
    for room, man in rooms:
        # Its floor is one of the house's own.
        below = walls.bottom() - room.bottom()
        storey = below / max(round(below / (1.3 * man)), 1) if below > man / 2 else 1.5 * man
    width = box.width() / count
    for number in range(count):
        wall = QRectF(box.left() + number * width, walls.top(), width, walls.height())
        seed = seed_of(cut.piece) + number
        painter.fillRect(QRectF(wall.bottomLeft(), QPointF(wall.right(), box.bottom())), wall_colour(theme))
        finish = Finish("windows", theme, width / storey, wall.height() / storey, seed=seed)
        _paint_face(painter, finish, _corners(wall), wall_colour(theme, seed), [room for room, _ in rooms])
        if roof:
            top = QRectF(wall.left() - _EAVES, box.top(), width + 2 * _EAVES, rise)
            tiles = Finish("tiles", theme, top.width() / storey, rise / storey, seed=seed)
            colour = mixed(roof, theme.colour("map.paper"), 0.85 * theme.is_snowy)
            _paint_face(painter, tiles, _corners(top, min(0.3 * rise + _EAVES, width / 4)), colour, [])


def _corners(box: QRectF, hip: float = 0) -> QPolygonF:
    inset = QPointF(hip, 0)
    return QPolygonF([box.topLeft() + inset, box.topRight() - inset, box.bottomRight(), box.bottomLeft()])


def _paint_face(
    painter: QPainter, finish: Finish, corners: QPolygonF, colour: QColor, spared: list[QRectF]
) -> None:
    is_finished = paint_finish(painter, finish, corners, colour, spared)
    if not is_finished or finish.texture == "stones":
        painter.setPen(pen(mixed(colour, QColor("black"), 0.6), 0.6))
        painter.setBrush(Qt.BrushStyle.NoBrush if is_finished else colour)
        painter.drawPolygon(corners)
