"""What fairness draws on the map: each side's advantage in a row, and the moves that would balance it."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath

from deadground.analysis.checks.advantage import Advantage
from deadground.analysis.layout.balancing.moves import TerrainMove
from deadground.editor.scene.ghosts import paint_ghosts
from deadground.editor.tools.feedback import paint_highlight, path_round
from deadground.model.board import Board
from deadground.render.annotations.labels import paint_callout
from deadground.render.legend import LegendEntry
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, side_rank, with_alpha

# Each side's ground is hatched its own way, so that colour alone does not tell them apart.
_HATCHES = (
    Qt.BrushStyle.BDiagPattern,
    Qt.BrushStyle.FDiagPattern,
    Qt.BrushStyle.CrossPattern,
    Qt.BrushStyle.VerPattern,
)
_BARB = 11
_BARB_ANGLE = 25


def _fill(painter: QPainter, board: Board, theme: Theme, side: str, path: QPainterPath) -> None:
    colour = theme.legible(theme.side_colour(board, side))
    painter.fillPath(path, with_alpha(colour, 0.3))
    painter.fillPath(path, QBrush(with_alpha(colour, 0.55), _HATCHES[side_rank(board, side) % len(_HATCHES)]))
    painter.strokePath(path, pen(colour, 1.2))


def paint_advantage(
    painter: QPainter, viewport: Viewport, board: Board, theme: Theme, one: Advantage
) -> None:
    _fill(painter, board, theme, one.side, viewport.transform.map(shape_path(one.ground)))
    colour = theme.legible(theme.side_colour(board, one.side))
    for lane in one.lines:
        line = QLineF(viewport.to_view(lane.start), viewport.to_view(lane.end))
        _paint_arrow(painter, theme, line, colour)
        draw_label(
            painter,
            viewport,
            theme,
            line.center(),
            board.scale.roughly(lane.length),
            colour=colour,
            bold=True,
        )


def advantage_entry(board: Board, theme: Theme, one: Advantage) -> LegendEntry:
    def swatch(painter: QPainter, box: QRectF) -> None:
        if one.lines:
            line = QLineF(box.left(), box.center().y(), box.right(), box.center().y())
            _paint_arrow(painter, theme, line, theme.legible(theme.side_colour(board, one.side)))
        else:
            (path := QPainterPath()).addRect(box)
            _fill(painter, board, theme, one.side, path)

    return LegendEntry(one.label + ": none" * (one.ground.is_empty and not one.lines), swatch)


def paint_moves(
    painter: QPainter, viewport: Viewport, board: Board, theme: Theme, moves: dict[int, TerrainMove]
) -> None:
    """Each piece fades where it stands, and shows where it would go with an arrow and its number."""
    for move in moves.values():
        left = viewport.transform.map(shape_path(move.assembly.shape.buffer(3 / viewport.scale)))
        painter.fillPath(left, with_alpha(theme.colour("map.paper"), 0.6))
    for number, move in moves.items():
        paint_ghosts(painter, viewport, board, theme, move.pieces, 0.85)
        paint_highlight(painter, theme, viewport.transform.map(path_round(move.pieces)))
        start = viewport.to_view(move.assembly.centre)
        line = QLineF(start, start + QPointF(move.dx, move.dy) * viewport.scale)
        _paint_arrow(painter, theme, line, theme.colour("overlay.selection"))
        paint_callout(painter, viewport, theme, start, str(number), 1)


def _paint_arrow(painter: QPainter, theme: Theme, line: QLineF, colour: QColor) -> None:
    barbs = [
        QLineF.fromPolar(min(_BARB, line.length()), line.angle() + 180 + way).translated(line.p2())
        for way in (-_BARB_ANGLE, _BARB_ANGLE)
    ]
    with saved_state(painter):
        for ink, width in ((theme.colour("map.halo"), 5), (colour, 2.2)):
            painter.setPen(pen(ink, width))
            painter.drawLines([line, *barbs])
