"""Water and roads, which join others of their kind, and the bridges where they cross."""

import numpy as np
import shapely

from deadground.arrays import Floats, Ints, indices_of, rows_at
from deadground.model.terrain.types import USUAL_WIDTH
from deadground.render.terrain.painted.boundaries import lay_masonry
from deadground.render.terrain.painted.colours import daylit, mix, ramp, rgb
from deadground.render.terrain.painted.ground import bumps, snow_on
from deadground.render.terrain.painted.noise import Reals
from deadground.render.terrain.painted.spots import Edges, Spots, along_lines, cast_shadows, over_areas
from deadground.render.terrain.painted.tile import Pieces, Tile

# In dots.
_NARROWEST = 5
# In model metres from the shore: where water is at its deepest.
_DEEP = 4.5
_WIDEST_BRIDGED = 40
_WHITE = rgb("#ffffff")


def half_widths(tile: Tile, pieces: Pieces) -> Floats:
    widths = np.array([piece.terrain.width or piece.terrain.type.width or USUAL_WIDTH for piece in pieces])
    return np.asarray(np.maximum(widths / tile.subject.metre, _NARROWEST * tile.dot) / 2)


def paint_waters(tile: Tile, groups: list[Pieces]) -> None:
    """Rivers and lakes, by type. No shore is drawn where one runs into another."""
    subject = tile.subject
    shore = 0.7 + 0.1 * subject.inch
    deepest = np.full(tile.width * tile.height, -np.inf, np.float32)
    sunward = np.zeros_like(deepest)
    kind = np.zeros(len(deepest), np.intp)
    for number, pieces in enumerate(groups):
        edges = Edges.of(tile, pieces)
        if pieces[0].terrain.is_line:
            spots = along_lines(tile, edges, half_widths(tile, pieces), 2 * shore)
        else:
            spots = over_areas(tile, edges, _DEEP)
        spots = spots.where(spots.depth > np.maximum(deepest.take(spots.index), -2 * shore))
        deepest[spots.index] = spots.depth
        sunward[spots.index] = -0.6 * spots.east - 0.8 * spots.south
        kind[spots.index] = number
    index = indices_of(np.isfinite(deepest))
    depth = deepest.take(index)
    sunward = sunward.take(index)
    grain = tile.grain(index)
    ragged = depth / shore + 0.22 * tile.noise(6.5, index) + 0.14 * grain
    lush = subject.colour("shore", 1) * daylit(1 + 0.14 * grain)
    tile.lay(index, lush, 0.6 * ramp(ragged, -1.7, -0.7) * ramp(depth, -2 * shore, -1.5 * shore))
    mud = subject.colour("shore") * daylit(0.95 + 0.1 * grain - 0.35 * sunward)
    tile.lay(index, mud * (1 - 0.3 * ramp(depth, -0.4 * shore, 0)), 0.9 * ramp(ragged, -0.8, -0.4))
    own = [subject.choices(pieces[0].terrain.type) for pieces in groups]
    deep = np.hstack([each[:, :1] for each in own]).take(kind.take(index), axis=1)
    shallows = [each[:, 1:2] if each.shape[1] > 1 else mix(each, _WHITE, 0.25) for each in own]
    shallow = np.hstack(shallows).take(kind.take(index), axis=1)
    colour = mix(shallow, deep, np.sqrt(ramp(depth + 0.1 * tile.noise(6.5, index), 0, _DEEP)))
    tile.lay(index, _water_surface(tile, index, colour, depth, sunward), tile.edge(depth))


def _water_surface(tile: Tile, index: Ints, colour: Reals, depth: Reals, sunward: Reals) -> Reals:
    ripples = 0.5 * bumps(tile, 2.3, index) + 0.5 * bumps(tile, 0.9, index)
    # Open water has a swell.
    crests = np.sin(tile.ys.take(index // tile.width).astype(np.float32) * 2.4 + 2.2 * tile.noise(11, index))
    swell = crests * ramp(tile.noise(6.5, index), -1, 1.5) * ramp(depth, 0.5 * _DEEP, _DEEP)
    ripples += 0.9 * tile.sharpness(2) * swell
    # The near bank shades it.
    shade = np.maximum(sunward, 0) * ramp(depth, 0.5 + tile.dot, 0)
    colour = colour * daylit(1 + 0.06 * ripples + 0.06 * tile.noise(56, index) - 0.55 * shade)
    colour = mix(colour, _WHITE, 0.22 * ramp(ripples + 0.4 * tile.noise(11, index), 1.1, 2.2))
    if tile.subject.theme.is_snowy:
        ice = ramp(depth + 0.3 * tile.noise(6.5, index), 1.1, 0.2)
        return mix(colour, tile.subject.colour("snow"), 0.18 + 0.4 * ice)
    return colour


def paint_roads(tile: Tile, pieces: Pieces) -> None:
    halves = half_widths(tile, pieces)
    verge = 0.5 + 0.08 * tile.subject.inch
    spots = along_lines(tile, Edges.of(tile, pieces), halves, verge)
    index = spots.index
    half = halves.astype(np.float32).take(spots.piece)
    grain = tile.grain(index)
    colour = tile.subject.choices(pieces[0].terrain.type)[:, :1] * (1 + 0.025 * tile.noise(11, index))
    if tile.subject.style("road") == "asphalt":
        _lay_asphalt(tile, spots, colour, half)
        return
    out = np.abs(spots.across) / half + 0.035 * tile.noise(6.5, index)
    ruts = ramp(np.abs(out - 0.48), 0.24, 0.04) * ramp(half, 1.5 * tile.pixel, 3 * tile.pixel)
    tile.lay(
        index,
        tile.subject.colour("earth") * np.float32(0.72),
        0.6 * ramp(spots.depth + 0.15 * verge * grain, -verge, 0) ** 2,
    )
    crown = ramp(out, 0.2, 0) * ramp(tile.noise(6.5, index) + 0.6 * grain, -0.4, 1.4)
    colour = mix(colour, tile.subject.colour("ground"), 0.45 * crown)
    colour = mix(colour, tile.subject.colour("earth"), ruts * (0.4 + 0.1 * tile.noise(2.3, index)))
    colour = snow_on(tile, index, colour, 0.3 - 0.3 * ruts)
    ragged = spots.depth + 0.04 * np.minimum(half, 2) * (tile.noise(2.3, index) + 0.5 * grain)
    tile.lay(
        index, colour * daylit(1 + 0.045 * grain), ramp(ragged, -0.05 - tile.pixel / 2, 0.05 + tile.pixel / 2)
    )


def _lay_asphalt(tile: Tile, spots: Spots, colour: Reals, half: Reals) -> None:
    """With kerbs, and a worn line down the middle of a wide one."""
    index = spots.index
    grain = tile.grain(index)
    kerb = max(0.3, 0.9 * tile.dot)
    stones = tile.subject.colour("wall") * (1.05 + 0.03 * grain - 0.35 * tile.joints(spots.along, 1.2, 0.06))
    tile.lay(index, stones, tile.edge(spots.depth + kerb))
    tracks = ramp(np.abs(np.abs(spots.across) / half - 0.5), 0.35, 0)
    colour = colour * (1 + 0.04 * grain + 0.08 * tracks - 0.3 * ramp(spots.depth, 1.5 * kerb, 0))
    dashes = tile.edge(np.abs(spots.along % 4 - 2) - 1) * tile.line(spots.across, 0.2) * (half > 1.5)
    colour = mix(colour, _WHITE * np.float32(0.85), dashes * ramp(grain, -2, 0.5))
    tile.lay(index, snow_on(tile, index, colour, 0.5 - 0.5 * tracks), tile.edge(spots.depth))


def paint_strips(tile: Tile, pieces: Pieces) -> None:
    """A plain line of its type's colour."""
    spots = along_lines(tile, Edges.of(tile, pieces), half_widths(tile, pieces))
    colour = tile.subject.choices(pieces[0].terrain.type)[:, :1]
    sun = 1 + 0.07 * tile.grain(spots.index) - 0.5 * ramp(spots.depth, 1.3 * tile.dot, 0)
    tile.lay(spots.index, colour * daylit(sun), tile.edge(spots.depth))


def paint_bridges(tile: Tile, roads: Pieces, rivers: Pieces) -> None:
    """A stone deck between parapets, wherever a road crosses a river."""
    metre = tile.subject.metre
    road_halves = half_widths(tile, roads)
    river_halves = half_widths(tile, rivers)
    lines = np.array([piece.terrain.shape for piece in roads])
    flows = np.array([piece.terrain.shape for piece in rivers])
    river, road = shapely.STRtree(lines).query(flows, "crosses")
    points, pair = shapely.get_coordinates(shapely.intersection(lines[road], flows[river]), return_index=True)
    if not len(points):
        return
    road = road[pair]
    river = river[pair]
    way = _headings(lines[road], points, metre)
    side = way[:, ::-1] * (-1, 1)
    slant = np.maximum(np.abs((side * _headings(flows[river], points, metre)).sum(axis=1)), 0.5)
    reach = way * (np.minimum(river_halves[river] / slant, _WIDEST_BRIDGED) + 1.2 + 2 * tile.dot)[:, None]
    out = side * (road_halves[road] + 0.2)[:, None]
    middle = points / metre
    corners = np.stack(
        [middle - reach - out, middle + reach - out, middle + reach + out, middle - reach + out], 1
    )
    deck = Edges.around(corners)
    parapets = rows_at(deck, slice(None, None, 2))
    cast_shadows(tile, parapets, 2.6)
    spots = over_areas(tile, deck)
    paving = mix(tile.subject.colour("wall"), tile.subject.choices(roads[0].terrain.type)[:, :1], 0.6)
    tile.lay(spots.index, paving * daylit(1 + 0.09 * tile.grain(spots.index)), tile.edge(spots.depth))
    lay_masonry(tile, parapets, tile.subject.colours("wall"), max(0.3, 0.85 * tile.dot))


def _headings(lines: np.ndarray, points: Floats, step: float) -> Floats:
    along = shapely.line_locate_point(lines, shapely.points(points))
    before, after = (
        shapely.get_coordinates(shapely.line_interpolate_point(lines, np.maximum(along + by, 0)))
        for by in (-step, step)
    )
    return np.asarray((after - before) / np.maximum(np.hypot(*(after - before).T), 1e-9)[:, None])
