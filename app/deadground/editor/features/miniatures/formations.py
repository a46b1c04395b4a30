"""The four formations in the editor: their icons, and setting the selection out in one."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QGuiApplication, QIcon, QPainter

from deadground.analysis.movement.floors import with_footing
from deadground.editor.document.view_state import ViewState
from deadground.editor.widgets.icons import painted_icon
from deadground.model.edits.squads import Formation, in_formation, reformed
from deadground.model.units import ground_point

_DOTS: dict[Formation, int] = {"line": 4, "column": 4, "wedge": 5, "cluster": 7}


def reform(view: ViewState, formation: Formation) -> None:
    board = view.document.committed
    units = sorted(view.selected_units, key=lambda unit: board.units.places[unit.id])
    formed = board.replacing(reformed(units, formation, board.metres_per_inch))
    view.commit(f"Form {formation}", with_footing(formed, board))


def _draw(formation: Formation, painter: QPainter, box: QRectF) -> None:
    models = in_formation([ground_point()] * _DOTS[formation], formation, (0, 0), 0, 1)
    places, radius = np.array([model.at for model in models]), box.height() / 10
    spread = (box.height() / 2 - radius) / max(abs(places).max(), 1.4)
    painter.setBrush(QGuiApplication.palette().windowText())
    for x, y in (places * spread).tolist():
        painter.drawEllipse(box.center() + QPointF(x, y), radius, radius)


def formation_icon(formation: Formation) -> QIcon:
    return painted_icon(
        partial(_draw, formation), lambda: QGuiApplication.palette().windowText().color().rgba()
    )
