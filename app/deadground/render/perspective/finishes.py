"""The detail on a face that is near enough to show it. The side, eye and table views share it."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF, QTransform

from deadground.render.perspective import facades, masonry
from deadground.render.perspective.grain import paint_weathering
from deadground.render.perspective.surface import Finish, Surface, Texture

# By terrain pattern.
TEXTURES: dict[str, Texture] = {
    "wall": "stones",
    **dict.fromkeys(("ruined-wall", "ruin"), "ruin"),
    "rows": "stalks",
    "container": "ribs",
    "boards": "planks",
    "fence": "rails",
}
_PAINTERS: dict[Texture, Callable[[Surface], None]] = {
    "windows": facades.paint_house,
    "tiles": facades.paint_tiles,
    "ribs": facades.paint_ribs,
    "planks": facades.paint_planks,
    "rails": facades.paint_rails,
    "stalks": facades.paint_stalks,
    "stones": masonry.paint_stones,
    "ruin": masonry.paint_ruin,
}
# In painter units: a lower or narrower face stays plain.
_LOWEST = 8
_NARROWEST = 2
_WEATHERED_FROM = 24


def paint_finish(
    painter: QPainter, finish: Finish, corners: QPolygonF, colour: QColor, spared: Sequence[QRectF] = ()
) -> bool:
    """Paints the whole face, unless it is too small. `corners` run along the top, and back along the bottom.

    No window is put where it would touch what is `spared`.
    """
    height = max(math.dist(corners.at(3 - end).toTuple(), corners.at(end).toTuple()) for end in (0, 1))
    onto = QTransform()
    if (
        height < _LOWEST
        or min(finish.length, finish.height) < 1e-6
        or abs(corners.at(1).x() - corners.at(0).x()) < _NARROWEST
        or not QTransform.squareToQuad(corners, onto)
    ):
        return False
    own = QTransform(1 / finish.length, 0, 0, -1 / finish.height, -finish.start / finish.length, 1)
    _PAINTERS[finish.texture](Surface(painter, own * onto, finish, colour, height / finish.height, spared))
    if finish.theme.is_painted and height > _WEATHERED_FROM and finish.texture != "rails":
        paint_weathering(painter, corners)
    return True
