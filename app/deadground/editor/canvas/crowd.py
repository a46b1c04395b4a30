"""Many units during a drag. Those that stand still keep their picture, patched where a badge changes."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from deadground.editor.canvas.transparency import Same, Transparency
from deadground.editor.canvas.view import Canvas
from deadground.editor.session import Session
from deadground.model.board import Board
from deadground.model.units import Unit
from deadground.render.frame import Frame
from deadground.render.text import LabelSpace
from deadground.render.units import Mark, paint_unit_labels, paint_units, reserve_units

# How far a symbol and its badges reach from its centre, in painter units at ink 1.
_SYMBOL_REACH = 48
_MOST_PATCHED = 12


class Crowd:
    def __init__(self, session: Session, canvas: Canvas) -> None:
        self._session = session
        self._symbols, self._labels = Transparency(canvas), Transparency(canvas)
        self._marks: Mapping[str, Mark] = {}
        self._edition = 0

    def paint(self, painter: QPainter, frame: Frame, marks: Mapping[str, Mark], space: LabelSpace) -> None:
        session, document = self._session, self._session.document
        board, theme, held = session.board, session.theme, {*document.selection, *session.options.watched}
        still = board.but(units=tuple(unit for unit in board.units if unit.id not in held))
        subject = frame, theme, Same(document.committed), still.units

        def paint_labels(on_image: QPainter) -> None:
            taken = LabelSpace()
            reserve_units(taken, frame, still, theme, marks)
            paint_unit_labels(on_image, frame, still, theme, marks, taken)

        changed = [unit for unit in still.units if marks.get(unit.id) is not self._marks.get(unit.id)]
        self._marks = marks
        self._edition += len(changed) > _MOST_PATCHED
        if self._symbols.shows((subject, self._edition)):
            for unit in changed:
                self._patch(frame, still, unit)
        self._symbols.show(
            painter,
            (subject, self._edition),
            lambda on_image: paint_units(on_image, frame, still, theme, marks, labels=False),
        )
        self._labels.show(painter, subject, paint_labels)
        moving = [unit for unit in board.units if unit.id in held]
        paint_units(painter, frame, board, theme, marks, units=moving, space=space)

    def _patch(self, frame: Frame, board: Board, unit: Unit) -> None:
        reach, (x, y) = _SYMBOL_REACH * frame.ink, unit.at
        box = QRectF(-reach, -reach, 2 * reach, 2 * reach).translated(frame.to_view(unit.at)).toAlignedRect()
        metres = 2 * reach / frame.scale
        near = [
            other for other in board.units if abs(other.at[0] - x) < metres and abs(other.at[1] - y) < metres
        ]
        with QPainter(self._symbols.image) as painter:
            painter.setClipRect(box)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(box, Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            paint_units(painter, frame, board, self._session.theme, self._marks, units=near, labels=False)
