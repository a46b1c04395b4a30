"""Paints the map under the units, layer by layer."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from deadground.analysis.progress import Progress, quietly, tracked
from deadground.checkpoints import with_checkpoints
from deadground.model.board import Board
from deadground.model.geometry import overlap
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.types import TerrainType
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain import names, paper
from deadground.render.terrain.context import SPILL, TerrainContext
from deadground.render.terrain.hillshade import paint_hillshade, sloping_ground
from deadground.render.terrain.lit_ground import LitGround, LitPiece, lit_ground, patches_of
from deadground.render.terrain.painted.picture import paint_table
from deadground.render.terrain.painted.subject import Subject, model_metre
from deadground.render.terrain.painters import hills
from deadground.render.terrain.painters.lights import lit_areas
from deadground.render.terrain.patterns import Pattern, TerrainPainter, pattern_of
from deadground.render.terrain.pieces import PreparedPiece, pieces_within
from deadground.render.theme import Theme

# With more buildings or walls than this in view, labels cannot avoid them all.
_MOST_SHUNNED = 300
_MOST_WALLS = 30
# In painter units.
_SMALL_BUILDING = 80
_SHORT_WALL = 200
_OFF_WALL = 4
# In model metres, with a little to spare.
_HALF_WALL = 0.5

NamesByLayer = dict[str, list[names.Name]]
LayerPainter = Callable[[QPainter], None]
_Layer = tuple[float, str, LayerPainter]
_ByType = dict[TerrainType, list[PreparedPiece]]

# The layers that are not terrain, placed on the scale of `TerrainType.layer`. Lettering has no painter.
_OTHER_LAYERS: tuple[tuple[float, str, TerrainPainter | None], ...] = (
    (-math.inf, "surround", paper.paint_surround),
    (-math.inf, "paper", paper.paint_paper),
    (-math.inf, "backdrop", paper.paint_backdrop),
    (100, "grid", paper.paint_grid),
    (150, "levels", None),
    (170, "edge", paper.paint_edge),
    (math.inf, "names", None),
)


def paint_terrain(
    painter: QPainter,
    viewport: Viewport,
    board: Board,
    theme: Theme,
    hidden: Collection[str] = (),
    placer: LabelPlacer | None = None,
    progress: Progress = quietly,
) -> None:
    """`hidden` holds kinds of terrain, and layers such as "grid", "backdrop", "names" and "levels"."""
    lettering = fitted_lettering(placer or LabelPlacer(), viewport, board, theme, hidden)
    for _, paint in tracked(terrain_layers(viewport, board, theme, hidden, lettering), progress):
        paint(painter)


def terrain_layers(
    viewport: Viewport,
    board: Board,
    theme: Theme,
    hidden: Collection[str] = (),
    lettering: NamesByLayer | None = None,
    lit: LitGround | None = None,
) -> list[tuple[str, LayerPainter]]:
    """The name and painter of each layer, from the bottom up. Rivers are in "water".

    Without `lettering` there are no names or levels, and any part of the picture can be repainted alone.
    `lit` defaults to the map's `lit_ground`.
    """
    by_type = _in_view(viewport, board, hidden)
    over_picture = board.backdrop is not None and "backdrop" not in hidden
    context = TerrainContext(viewport, board, theme, over_picture=over_picture, in_view_by_type=by_type)
    if lettering is not None:
        name_boxes = {name.of: name.box(viewport) for name in lettering["names"]}
    else:
        name_boxes = {} if "names" in hidden else names.usual_name_boxes(context, chain(*by_type.values()))
    context = replace(context, name_boxes=name_boxes)
    if "light" not in hidden:
        by_type = _with_lit_ground(by_type, context, lit_ground(board) if lit is None else lit)
    absent = {
        "backdrop": board.backdrop is None,
        "grid": board.grid_style == "none",
        "levels": not any(each.is_contour for each in by_type),
    }
    if shows_paint(board, theme, hidden):
        absent["paper"] = True
        layers = _painted_layers(context, by_type, hidden)
    else:
        layers = _flat_layers(context, by_type, hidden)
    for depth, name, paint in _OTHER_LAYERS:
        if name in hidden or absent.get(name):
            continue
        if paint:
            layers.append((depth, name, partial(_paint_passes, [(paint, context)])))
        elif lettering is not None:
            write: Callable[..., None] = names.paint_names
            if name == "names" and theme.is_painted:
                write = partial(names.paint_names_on_cards, theme=theme)
            layers.append((depth, name, partial(write, viewport=viewport, names=lettering[name])))
    return [(name, paint) for _, name, paint in sorted(layers, key=lambda layer: layer[0])]


def _with_lit_ground(by_type: _ByType, context: TerrainContext, lit: LitGround) -> _ByType:
    patches = [LitPiece(piece) for piece in patches_of(lit.values()) if overlap(piece.bounds, context.window)]
    light = context.board.types["light"]
    return by_type | {light: [*patches, *by_type.get(light, ())]} if patches else by_type


def shows_paint(board: Board, theme: Theme, hidden: Collection[str]) -> bool:
    """The flat look is used without the paper, over a backdrop, and where "paint" itself is hidden."""
    is_traced = board.backdrop is not None and "backdrop" not in hidden
    return theme.is_painted and not (is_traced or "paper" in hidden or "paint" in hidden)


def _painted_layers(context: TerrainContext, by_type: _ByType, hidden: Collection[str]) -> list[_Layer]:
    """One picture, under the marks of zones and flares."""
    subject = Subject(context.board, context.theme, hidden, context.dot)
    marked = {
        each: [piece for piece in pieces if each.is_zone or piece.terrain.source]
        for each, pieces in by_type.items()
    }
    picture = partial(paint_table, viewport=context.viewport, subject=subject)
    return [
        (0, "paper", picture),
        *_type_layers(context, {each: found for each, found in marked.items() if found}, hidden),
    ]


def _flat_layers(context: TerrainContext, by_type: _ByType, hidden: Collection[str]) -> list[_Layer]:
    layers = list(_type_layers(context, by_type, hidden))
    ground = next(each for each in context.board.types.values() if each.is_contour)
    if not (ground.kind in hidden or context.over_picture) and (surface := sloping_ground(context.board)):
        shade = partial(paint_hillshade, surface=surface)
        layers.append((ground.layer, "slopes", partial(_paint_passes, [(shade, context)])))
    return layers


def _type_layers(context: TerrainContext, by_type: _ByType, hidden: Collection[str]) -> Iterator[_Layer]:
    """A layer for each type. Types with banks and the same `layer` share one, named after the last."""
    joined = {each.layer: kind for kind, each in context.board.types.items() if pattern_of(each).banks}
    groups: dict[tuple[int, str], list[tuple[Pattern, TerrainContext]]] = {}
    # Within a layer, lines lie over areas; but the banks of rivers go down before lakes.
    for each in sorted(by_type, key=lambda each: (each.is_line != bool(pattern_of(each).banks), each.kind)):
        pattern = pattern_of(each)
        name = joined.get(each.layer, each.kind) if pattern.banks else each.kind
        groups.setdefault((each.layer, layer_name(name)), []).append(
            (pattern, replace(context, pieces=by_type[each]))
        )
    for (depth, name), group in groups.items():
        passes = [(pattern.banks, own) for pattern, own in group if pattern.banks]
        passes += [(pattern.paint, own) for pattern, own in group]
        if context.theme.darkness and group[0][1].pieces[0].terrain.type.role == "light":
            passes.insert(0, (partial(_paint_lit_ground, hidden=hidden), group[0][1]))
        yield depth, name, partial(_paint_passes, passes)


def _paint_lit_ground(painter: QPainter, context: TerrainContext, hidden: Collection[str]) -> None:
    """What lies under the lights, painted again in its daytime colours."""
    viewport = context.viewport
    board = context.board
    lights = context.pieces[0].terrain.type
    lit = QPainterPath()
    lit.setFillRule(Qt.FillRule.WindingFill)
    for piece in lit_areas(context):
        lit.addPath(context.path(piece))
    if (box := (lit.boundingRect() & viewport.rect).toAlignedRect()).isEmpty():
        return
    painter.setClipPath(lit, Qt.ClipOperation.IntersectClip)
    painter.translate(box.topLeft())
    part = viewport.part(QRectF(box))
    above = (layer_name(kind) for kind, each in board.types.items() if each.layer >= lights.layer)
    left_out = {*hidden, *above, "surround", "edge", "levels", "names"}
    for _, paint in terrain_layers(part, board, context.theme.by_day, left_out):
        paint(painter)


def fitted_lettering(
    placer: LabelPlacer, viewport: Viewport, board: Board, theme: Theme, hidden: Collection[str]
) -> NamesByLayer:
    """Names and levels for `terrain_layers`, placed in the room that this one picture has left."""
    by_type = _in_view(viewport, board, hidden)
    context = TerrainContext(viewport, board, theme, list(chain.from_iterable(by_type.values())))
    contours = replace(context, pieces=[piece for piece in context.pieces if piece.terrain.is_contour])
    return {
        "names": [] if "names" in hidden else names.fitted_names(context, placer),
        "levels": [] if "levels" in hidden else list(hills.fitted_levels(contours, placer)),
    }


def shun_landmarks(
    placer: LabelPlacer, viewport: Viewport, board: Board, hidden: Collection[str] = ()
) -> None:
    """Where they can, labels keep off buildings and walls small enough to be lost under them."""
    by_type = _in_view(viewport, board, hidden, margin=0)
    buildings = [piece for each in by_type if each.is_building for piece in by_type[each]]
    for piece in buildings if len(buildings) <= _MOST_SHUNNED else ():
        if piece.extent * viewport.scale < _SMALL_BUILDING * viewport.ink:
            box = viewport.rect_of(piece.bounds)
            placer.shun_box(grown(box, -0.1 * min(box.width(), box.height())))
    walls = [piece.terrain.shape for each in by_type if each.is_barrier for piece in by_type[each]]
    reach = max(_OFF_WALL, _HALF_WALL * model_metre(board) * viewport.scale)
    for wall in walls if len(walls) <= _MOST_WALLS else ():
        if wall.length * viewport.scale < _SHORT_WALL * viewport.ink:
            points = shapely.get_coordinates(shapely.segmentize(wall, 2 * reach / viewport.scale))
            for at in viewport.points_to_view(points).tolist():
                placer.shun(QPointF(*at), reach)


def _in_view(viewport: Viewport, board: Board, hidden: Collection[str], margin: float = SPILL) -> _ByType:
    nearby = pieces_within(board, viewport.reach(margin))
    return {found[0].terrain.type: found for kind, found in nearby.items() if layer_name(kind) not in hidden}


def _paint_passes(passes: list[tuple[TerrainPainter, TerrainContext]], painter: QPainter) -> None:
    for paint, context in with_checkpoints(passes):
        with saved_state(painter):
            paint(painter, context)
