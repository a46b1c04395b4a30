"""The growth or the stones about the feet of a target that is seen among them."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.cutouts import HEIGHT, STONY, cutouts_of, spacing_of
from deadground.render.perspective.finishes import paint_finish
from deadground.render.perspective.surface import Finish
from deadground.render.primitives.pens import saved_state
from deadground.render.terrain.painted.subject import seed_of
from deadground.render.theme import Theme, with_alpha
from deadground.render.views.base import Billboard

# The share of the model that crops hide, and that each bush or stone in turn hides.
_CROPS = 0.5
_BUSHES = (0.44, 0.34, 0.4, 0.3)


def paint_fringe(painter: QPainter, theme: Theme, piece: Piece, model: Billboard) -> None:
    its_type = piece.type
    box = model.box
    tall = box.height()
    foot = box.bottom() + 0.06 * tall
    if its_type.pattern == "rows":
        stand = QRectF(
            QPointF(box.left() - tall / 2, foot - _CROPS * tall), QPointF(box.right() + tall / 2, foot)
        )
        finish = Finish("stalks", theme, stand.width() / stand.height(), 1)
        corners = QPolygonF([stand.topLeft(), stand.topRight(), stand.bottomRight(), stand.bottomLeft()])
        paint_finish(painter, finish, corners, with_alpha(theme.palette(its_type, seed_of(piece))["fill"], 1))
    elif spacing_of(its_type.pattern) and its_type.pattern not in ("smoke", "orchard"):
        cutouts = cutouts_of(theme, its_type, is_low=its_type.pattern not in STONY)
        count = 1 + math.ceil(box.width() / (0.36 * tall))
        for number in range(count):
            height = _BUSHES[number % len(_BUSHES)] * tall
            with saved_state(painter):
                painter.translate(box.left() + box.width() * number / (count - 1), foot)
                painter.scale(height / HEIGHT, height / HEIGHT)
                cutouts[number % len(cutouts)].paint(painter, min(4, 0.55 * HEIGHT / height))
