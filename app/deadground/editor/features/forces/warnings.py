"""Paints a warning about where a model stands."""

from PySide6.QtGui import QPainter

from deadground.editor.scene.map_canvas import MapCanvas
from deadground.model.forces.units import Unit
from deadground.render.overlays.painting import line_in_view
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.units.extents import unit_box

_LABEL_SIZE = 11.5
# In pixels: between the model and its ring.
_GAP = 7


def paint_warning(
    painter: QPainter, canvas: MapCanvas, model: Unit, text: str, tied_to: Unit | None = None
) -> None:
    """A dashed ring round it, perhaps a line to another model, and any text on the side away from that."""
    viewport = canvas.map_viewport
    theme = canvas.view.theme
    colour = theme.colour("overlay.exposed")
    box = unit_box(viewport, canvas.view.board, model)
    path = line_in_view(viewport, (model.at, (tied_to or model).at))
    reach = max(box.width(), box.height()) / 2 + _GAP
    path.addEllipse(box.center(), reach, reach)
    with saved_state(painter):
        painter.strokePath(path, pen(theme.colour("map.halo"), 4.5))
        painter.strokePath(path, pen(colour, 2, flat=True, dashes=(2.5, 1.5)))
    if not text:
        return
    size = label_size(viewport, text, size=_LABEL_SIZE, bold=True)
    away = 1 if tied_to and model.at[1] > tied_to.at[1] else -1
    offsets = (way * (reach + size.height() * rows) for rows in (0.7, 1.8, 2.9) for way in (away, -away))
    if place := canvas.labels.place(size, (box.translated(0, down).center() for down in offsets)):
        draw_label(painter, viewport, theme, place.center(), text, colour=colour, size=_LABEL_SIZE, bold=True)
