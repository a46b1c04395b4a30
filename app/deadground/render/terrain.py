"""Paints the map under the units, layer by layer.

A piece looks the same wherever the frame lies, so any part of a picture can be repainted alone.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from PySide6.QtGui import QPainter

from deadground.model.board import Board
from deadground.render import areas, buildings, hills, lines, names, sheet, smoke
from deadground.render.frame import Frame
from deadground.render.pens import borrowed
from deadground.render.pieces import SPILL, Scene, pieces_within
from deadground.render.text import LabelSpace
from deadground.render.theme import Theme

__all__ = ["SPILL", "kind_painter", "paint_terrain", "reserve_names", "terrain_layers"]

Paint = Callable[[QPainter, Scene], None]


def _area(kind: str) -> tuple[str, tuple[str, ...], Paint]:
    return kind, (kind,), partial(areas.paint_area, kind=kind)


# From the bottom up: each layer's name, the kinds that it shows, and its painter.
_LAYERS: tuple[tuple[str, tuple[str, ...], Paint], ...] = (
    ("surround", (), sheet.paint_surround),
    ("paper", (), sheet.paint_paper),
    ("backdrop", (), sheet.paint_backdrop),
    ("contour", ("contour",), hills.paint_hills),
    ("field", ("field",), areas.paint_fields),
    _area("woods"),
    _area("built-up"),
    _area("forest"),
    _area("jungle"),
    ("water", ("water", "river"), lines.paint_waters),
    ("road", ("road",), lines.paint_roads),
    ("grid", (), sheet.paint_grid),
    ("trench", ("trench",), lines.paint_trenches),
    ("wall", ("wall",), lines.paint_walls),
    ("hedge", ("hedge",), lines.paint_hedges),
    ("bocage", ("bocage",), lines.paint_bocage),
    ("levels", ("contour",), hills.paint_levels),
    ("building", ("building",), buildings.paint_buildings),
    ("edge", (), sheet.paint_edge),
    _area("light"),
    _area("barrage"),
    ("smoke", ("smoke",), smoke.paint_smoke),
    ("zone", ("zone",), areas.paint_zones),
    ("names", (), names.paint_names),
)


def paint_terrain(
    painter: QPainter, frame: Frame, board: Board, theme: Theme, hidden: Collection[str] = ()
) -> None:
    """`hidden` holds kinds of terrain, and layers such as "grid", "backdrop", "names" and "levels"."""
    for _, paint in terrain_layers(frame, board, theme, hidden):
        paint(painter)


def terrain_layers(
    frame: Frame, board: Board, theme: Theme, hidden: Collection[str] = ()
) -> Iterator[tuple[str, Callable[[QPainter], None]]]:
    """The name and painter of each layer, from the bottom up. Rivers are in "water"."""
    scene = _scene(frame, board, theme, hidden)
    absent = {"backdrop": board.backdrop is None, "grid": board.grid_style == "none"}
    for name, kinds, paint in _LAYERS:
        is_off = absent.get(name) or (name in hidden and name not in kinds)
        if not is_off and (not kinds or any(kind in scene.pieces for kind in kinds)):
            yield name, partial(_paint_layer, paint, scene)


def reserve_names(
    space: LabelSpace, frame: Frame, board: Board, theme: Theme, hidden: Collection[str] = ()
) -> None:
    """Keep later labels off the terrain's names."""
    if "names" not in hidden:
        for name in names.names_in(_scene(frame, board, theme, hidden)):
            space.reserve(name.box(frame.ink))


def kind_painter(kind: str) -> Paint:
    return next(paint for _, kinds, paint in _LAYERS if kind in kinds)


def _scene(frame: Frame, board: Board, theme: Theme, hidden: Collection[str]) -> Scene:
    pieces = {
        kind: found for kind, found in pieces_within(board, frame.reach(SPILL)).items() if kind not in hidden
    }
    over_picture = board.backdrop is not None and "backdrop" not in hidden
    return Scene(frame, board, theme, pieces, over_picture, shows_names="names" not in hidden)


def _paint_layer(paint: Paint, scene: Scene, painter: QPainter) -> None:
    with borrowed(painter):
        paint(painter, scene)
