"""Walls, fences and trenches, and the ground under hedges."""

import numpy as np

from deadground.render.terrain.painted.areas import strew_stones
from deadground.render.terrain.painted.colours import daylit, mix, ramp, sunniness
from deadground.render.terrain.painted.ground import snow_on
from deadground.render.terrain.painted.noise import Reals, luck_of
from deadground.render.terrain.painted.spots import Edges, along_lines, cast_shadows
from deadground.render.terrain.painted.tile import Pieces, Tile

# Half of each pattern's thickness: in model metres, and the least in dots.
_HALVES = {
    "wall": (0.42, 1.35),
    "ruined-wall": (0.32, 1.5),
    "fence": (0.1, 0.65),
    "hedge": (1.1, 0),
    "bocage": (2.4, 0),
    "trench": (0.55, 1.3),
}


def half_thickness(pattern: str, dot: float) -> float:
    """In model metres, as `dot` is. It is 0 for a pattern that is no boundary."""
    metres, dots = _HALVES.get(pattern, (0, 0))
    return max(metres, dots * dot)


def lay_masonry(tile: Tile, edges: Edges, colours: Reals, half: float, *, is_broken: bool = False) -> None:
    """The top of a wall, stone by stone. A broken one rises and falls."""
    spots = along_lines(tile, edges, half, 0.42 * half, is_square=True)
    index = spots.index
    length = max(1.9 * half, 3.2 * tile.dot)
    course = (spots.across > 0) * (half > 3 * tile.dot)
    along = spots.along + course * np.float32(length / 2)
    luck = luck_of(along / length, course.astype(np.intp))
    joints = np.maximum(
        tile.joints(along, length, 0.12 * half), tile.line(spots.across, 0.1 * half) * (half > 3 * tile.dot)
    )
    colour = colours.take((luck * 97).astype(np.intp) % colours.shape[1], axis=1) * (0.9 + 0.2 * luck)
    fall = 1.1 * ramp(spots.depth, 0.2 * half + tile.pixel, 0)
    sun = 1.1 * sunniness(spots.east * fall, spots.south * fall) + 0.07 * tile.grain(index)
    if is_broken:
        sun *= 0.5 + 0.6 * ramp(luck_of(along / (3 * length), 0, 5) + 0.35 * luck, 0.3, 0.7)
    colour = snow_on(tile, index, colour, 0.6 - 0.4 * fall) * (1 - 0.5 * joints)
    tile.shade(index, 0.6 * tile.edge(spots.depth + tile.pixel))
    tile.lay(index, colour * daylit(sun), tile.edge(spots.depth))


def paint_walls(tile: Tile, pieces: Pieces) -> None:
    edges = Edges.of(tile, pieces)
    half = half_thickness("wall", tile.dot)
    cast_shadows(tile, edges, 2.2, half)
    if not tile.subject.is_drape:
        lay_masonry(tile, edges, tile.subject.choices(pieces[0].terrain.type), half)


def paint_ruined_walls(tile: Tile, pieces: Pieces) -> None:
    """An unbroken line, since it still blocks sight, among the stones that have fallen from it."""
    edges = Edges.of(tile, pieces)
    half = half_thickness("ruined-wall", tile.dot)
    colours = tile.subject.choices(pieces[0].terrain.type)
    fallen = along_lines(tile, edges, half, 1.3)
    strew_stones(tile, fallen, colours, 0.42, 0.5 * ramp(fallen.depth, -1.2, 0))
    cast_shadows(tile, edges, 3.6, half)
    if not tile.subject.is_drape:
        lay_masonry(tile, edges, colours, half, is_broken=True)


def paint_fences(tile: Tile, pieces: Pieces) -> None:
    """A rail between square posts."""
    edges = Edges.of(tile, pieces)
    half = half_thickness("fence", tile.dot)
    cast_shadows(tile, edges, 1.3, half, 0.4)
    if tile.subject.is_drape and pieces[0].terrain.type.height:
        return
    spots = along_lines(tile, edges, half, 1.2 * half)
    step = max(1.8, 7 * tile.dot)
    from_post = np.abs((spots.along + step / 2) % step - step / 2)
    post = tile.edge(np.minimum(2.1 * half - from_post, spots.depth + 1.1 * half))
    sun = sunniness(spots.east * 0.7, spots.south * 0.7) + 0.1 * tile.grain(spots.index)
    colour = tile.subject.choices(pieces[0].terrain.type)[:, :1] * daylit(sun + 0.2) * (1 - 0.3 * post)
    tile.lay(spots.index, colour, np.maximum(tile.edge(spots.depth), post))


def paint_banks(tile: Tile, pieces: Pieces) -> None:
    """The earth that a hedge grows from."""
    half = half_thickness(pieces[0].terrain.type.pattern, tile.dot)
    spots = along_lines(tile, Edges.of(tile, pieces), half)
    grain = tile.grain(spots.index)
    colour = mix(
        tile.subject.colour("earth"),
        tile.subject.colour("undergrowth"),
        ramp(spots.depth, 0.2 * half, 0.6 * half),
    )
    sun = sunniness(spots.east * 0.7, spots.south * 0.7) + 0.12 * grain
    tile.lay(spots.index, colour * daylit(sun), ramp(spots.depth + 0.08 * half * grain, 0, 0.35 * half))


def paint_trenches(tile: Tile, pieces: Pieces) -> None:
    """Bays and traverses with duckboards, between sandbags, on a band of spoil."""
    half = half_thickness("trench", tile.dot)
    spots = along_lines(tile, Edges.of(tile, pieces), 4.4 * half)
    index = spots.index
    grain = tile.grain(index)
    earth = tile.subject.choices(pieces[0].terrain.type)[:, :1]
    sun = sunniness(spots.east * 0.4, spots.south * 0.4) + 0.13 * grain
    spoil = snow_on(tile, index, earth, 0.35) * daylit(sun)
    tile.lay(index, spoil, ramp(spots.depth + 0.35 * half * grain, 0, 1.3 * half))
    wave = np.sin(spots.along * np.float32(np.pi / (5 * half)))
    aside = spots.across - half * (2.2 * wave).clip(-0.9, 0.9)
    # Round an end, where `across` changes sign, the cut closes.
    cut = np.minimum(half - np.abs(aside), spots.depth - 2.2 * half)
    bags = tile.edge(0.45 * half - np.abs(cut + 0.45 * half))
    sacking = tile.subject.colour("trench", 1) * (
        1 - 0.45 * tile.joints(spots.along, 1.4 * half, 0.18 * half)
    )
    tile.lay(index, sacking * daylit(0.6 + 0.6 * ramp(np.abs(cut + 0.45 * half), 0.5 * half, 0)), bags)
    boards = ramp(cut, 0.4 * half, 0.55 * half) * (1 - tile.joints(spots.along, 0.6 * half, 0.2 * half))
    tile.lay(index, earth * (0.26 + 0.24 * boards), tile.edge(cut))
