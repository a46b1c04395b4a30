"""The four formations in the editor: their icons, and setting the selection out in one."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QGuiApplication, QIcon, QPainter

from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.icons import painted_icon
from deadground.model.edits.room import with_room
from deadground.model.edits.squads import Formation, in_formation, reformed
from deadground.model.forces.units import ground_point
from deadground.rules.going.floors import with_footing

_DOTS: dict[Formation, int] = {"line": 4, "column": 4, "wedge": 5, "cluster": 7}


def reform(bench: Workbench, formation: Formation) -> None:
    view = bench.view
    board = bench.document.committed
    units = sorted(view.selected_units, key=lambda unit: board.units.places[unit.id])
    formed = board.replacing(with_room(reformed(units, formation, board.metres_per_inch), view.board))
    view.commit(f"Form {formation}", with_footing(formed, board))
    view.set(formation=formation)


def _draw(formation: Formation, painter: QPainter, box: QRectF) -> None:
    models = in_formation([ground_point()] * _DOTS[formation], formation, (0, 0), 0, 1)
    places = np.array([model.at for model in models])
    radius = box.height() / 10
    spread = (box.height() / 2 - radius) / max(abs(places).max(), 1.4)
    painter.setBrush(QGuiApplication.palette().windowText())
    for x, y in (places * spread).tolist():
        painter.drawEllipse(box.center() + QPointF(x, y), radius, radius)


def formation_icon(formation: Formation) -> QIcon:
    return painted_icon(
        partial(_draw, formation), lambda: QGuiApplication.palette().windowText().color().rgba()
    )
