"""Paints the map under the units, layer by layer.

A piece looks the same wherever the frame lies, so any part of a picture can be repainted alone.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QPainter

from deadground.model.board import Board
from deadground.model.terrain import Piece
from deadground.render.primitives.pens import borrowed
from deadground.render.primitives.text import LabelSpace
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain import areas, buildings, hills, lines, names, paper, smoke
from deadground.render.terrain.context import SPILL, UNNAMED_SPILL, TerrainContext
from deadground.render.terrain.pieces import is_named, pieces_within
from deadground.render.theme import Theme

__all__ = [
    "fitted_lettering",
    "kind_painter",
    "paint_terrain",
    "shun_buildings",
    "spill_of",
    "steady_names",
    "terrain_layers",
]

# In a town every label covers some building.
_MOST_SHUNNED = 300
_SMALL_BUILDING = 20

TerrainPainter = Callable[[QPainter, TerrainContext], None]
NamesByLayer = dict[str, list[names.Name]]


def _area(kind: str) -> tuple[str, tuple[str, ...], TerrainPainter]:
    return kind, (kind,), partial(areas.paint_area, kind=kind)


# From the bottom up: each layer's name, the kinds that it shows, and its painter unless it is lettering.
_LAYERS: tuple[tuple[str, tuple[str, ...], TerrainPainter | None], ...] = (
    ("surround", (), paper.paint_surround),
    ("paper", (), paper.paint_paper),
    ("backdrop", (), paper.paint_backdrop),
    ("contour", ("contour",), hills.paint_hills),
    ("field", ("field",), areas.paint_fields),
    _area("woods"),
    _area("built-up"),
    _area("forest"),
    _area("jungle"),
    ("water", ("water", "river"), lines.paint_waters),
    ("road", ("road",), lines.paint_roads),
    ("grid", (), paper.paint_grid),
    ("trench", ("trench",), lines.paint_trenches),
    ("wall", ("wall",), lines.paint_walls),
    ("hedge", ("hedge",), lines.paint_hedges),
    ("bocage", ("bocage",), lines.paint_bocage),
    ("levels", ("contour",), None),
    ("building", ("building",), buildings.paint_buildings),
    ("edge", (), paper.paint_edge),
    _area("light"),
    _area("barrage"),
    ("smoke", ("smoke",), smoke.paint_smoke),
    ("zone", ("zone",), areas.paint_zones),
    ("names", (), None),
)


def paint_terrain(
    painter: QPainter, frame: Viewport, board: Board, theme: Theme, hidden: Collection[str] = ()
) -> None:
    """`hidden` holds kinds of terrain, and layers such as "grid", "backdrop", "names" and "levels"."""
    for _, paint in terrain_layers(frame, board, theme, hidden):
        paint(painter)


def terrain_layers(
    frame: Viewport,
    board: Board,
    theme: Theme,
    hidden: Collection[str] = (),
    lettering: NamesByLayer | None = None,
) -> Iterator[tuple[str, Callable[[QPainter], None]]]:
    """The name and painter of each layer, from the bottom up. Rivers are in "water"."""
    scene = _scene(frame, board, theme, hidden)
    if lettering is None:
        levels = [] if "levels" in hidden else list(hills.steady_levels(scene))
        lettering = {"levels": levels, "names": steady_names(frame, board, theme, hidden)}
    scene = replace(scene, name_boxes={name.of: name.box(frame) for name in lettering["names"]})
    absent = {"backdrop": board.backdrop is None, "grid": board.grid_style == "none"}
    for name, kinds, paint in _LAYERS:
        is_off = absent.get(name) or (name in hidden and name not in kinds)
        if is_off or (kinds and not any(kind in scene.pieces for kind in kinds)):
            continue
        if paint:
            yield name, partial(_paint_layer, paint, scene)
        else:
            yield name, partial(names.paint_names, frame=frame, names=lettering[name])


def fitted_lettering(
    space: LabelSpace, frame: Viewport, board: Board, theme: Theme, hidden: Collection[str]
) -> NamesByLayer:
    """Names and levels for `terrain_layers`, placed in the room that this one picture has left."""
    scene = _scene(frame, board, theme, hidden)
    return {
        "names": [] if "names" in hidden else names.fitted_names(scene, space),
        "levels": [] if "levels" in hidden else list(hills.fitted_levels(scene, space)),
    }


def steady_names(
    frame: Viewport, board: Board, theme: Theme, hidden: Collection[str] = ()
) -> list[names.Name]:
    """Those that `paint_terrain` shows, and some just outside the frame."""
    return [] if "names" in hidden else names.steady_names(TerrainContext(frame, board, theme, {}), hidden)


def shun_buildings(space: LabelSpace, frame: Viewport, board: Board) -> None:
    """Where they can, labels keep off buildings small enough to be lost under them."""
    found = pieces_within(board, frame.bounds).get("building", [])
    for piece in found if len(found) <= _MOST_SHUNNED else ():
        if (reach := piece.extent * frame.scale / 2) < _SMALL_BUILDING * frame.ink:
            left, top, right, bottom = piece.bounds
            space.shun(frame.to_view(((left + right) / 2, (top + bottom) / 2)), 0.8 * reach)


def spill_of(piece: Piece) -> float:
    """How far its ink can reach beyond its bounds and its width, in painter units at ink 1."""
    return SPILL if is_named(piece) else UNNAMED_SPILL


def kind_painter(kind: str) -> TerrainPainter:
    return next(paint for _, kinds, paint in _LAYERS if paint and kind in kinds)


def _scene(frame: Viewport, board: Board, theme: Theme, hidden: Collection[str]) -> TerrainContext:
    nearby = pieces_within(board, frame.reach(UNNAMED_SPILL))
    pieces = {kind: found for kind, found in nearby.items() if kind not in hidden}
    return TerrainContext(
        frame, board, theme, pieces, board.backdrop is not None and "backdrop" not in hidden
    )


def _paint_layer(paint: TerrainPainter, scene: TerrainContext, painter: QPainter) -> None:
    with borrowed(painter):
        paint(painter, scene)
