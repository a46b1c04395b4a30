"""What covers the ground: fields and crops, the floors of woods, marsh, stones and shell holes."""

import numpy as np

from deadground.render.terrain.painted.colours import daylit, mix, ramp, rgb, sunniness
from deadground.render.terrain.painted.ground import bumps, snow_on
from deadground.render.terrain.painted.noise import Reals, cells, luck_of
from deadground.render.terrain.painted.spots import Edges, Frames, Spots, over_areas, piece_colours
from deadground.render.terrain.painted.subject import seeds_of
from deadground.render.terrain.painted.tile import Pieces, Tile

_SCORCHED = rgb("#3a3028")
_FLAME = rgb("#f0772a")


def _rim(tile: Tile, spots: Spots) -> Reals:
    """Darker just inside the edge, so that it is plain where the rules have it."""
    return 1 - 0.22 * ramp(spots.depth, 1.8 * tile.dot, 0.4 * tile.dot)


def _waves(tile: Tile, distance: Reals, step: float) -> Reals:
    return np.asarray(
        np.sin(distance * np.float32(2 * np.pi / step)) * np.float32(tile.sharpness(step / 1.1))
    )


def _furrow(tile: Tile) -> float:
    return 0.5 + 0.16 * tile.subject.inch


def paint_fields(tile: Tile, pieces: Pieces) -> None:
    """Furrows along each one's longest side, inside a headland."""
    edges = Edges.of(tile, pieces)
    step = _furrow(tile)
    spots = over_areas(tile, edges, 1.3 * step + 2 * tile.dot)
    index = spots.index
    seeds = seeds_of(pieces)
    _, across = Frames.of(edges, len(pieces)).places(spots)
    across = across + 0.05 * step * tile.noise(19, index)
    worked = ramp(spots.depth, 0.6 * step, 1.2 * step)
    furrows = _waves(tile, across, step) * worked
    drills = _waves(tile, across, step / 3) * worked
    grain = tile.grain(index)
    strips = luck_of(across / (3 * step), seeds.take(spots.piece)) - 0.5
    colour = piece_colours(tile, pieces, seeds, spots) * (
        1 + 0.06 * strips * worked + 0.03 * tile.noise(19, index)
    )
    thin = ramp(-furrows + 0.35 * tile.noise(6.5, index) + 0.25 * grain, 0.1, 1.6)
    colour = mix(
        colour, tile.subject.colour("earth") * np.float32(0.85), 0.5 * np.maximum(thin, 0.7 * (1 - worked))
    )
    colour = snow_on(tile, index, colour, 0.55 + 0.12 * worked + 0.2 * furrows)
    sun = 1 + 0.09 * furrows + 0.06 * drills + 0.07 * grain
    tile.lay(
        index, colour * daylit(sun) * _rim(tile, spots), tile.edge(spots.depth + 0.25 * tile.dot * grain)
    )


def paint_crops(tile: Tile, pieces: Pieces) -> None:
    """Rows of tall plants, with dark earth between them."""
    edges = Edges.of(tile, pieces)
    step = max(1.35 * _furrow(tile), 3.6 * tile.dot)
    spots = over_areas(tile, edges, step)
    index = spots.index
    along, across = Frames.of(edges, len(pieces)).places(spots)
    grain = tile.grain(index)
    plants = (
        _waves(tile, across, step)
        + 0.25 * _waves(tile, along, 0.55 * step)
        + 0.1 * grain
        + 0.3 * tile.noise(0.34, index)
    )
    plants = ramp(plants, -0.95, -0.2) * ramp(spots.depth, 0.1 * step, 0.4 * step)
    leaves = piece_colours(tile, pieces, seeds_of(pieces), spots) * (1 + 0.04 * tile.noise(6.5, index))
    leaves = leaves * daylit(
        0.95 + 0.08 * grain + 0.25 * bumps(tile, 0.34, index) + 0.25 * _waves(tile, across + step / 6, step)
    )
    earth = snow_on(tile, index, tile.subject.colour("earth") * (0.72 + 0.04 * grain), 0.6)
    tile.lay(index, mix(earth, leaves, plants) * _rim(tile, spots), tile.edge(spots.depth))


def paint_floor(tile: Tile, pieces: Pieces, name: str, opacity: float = 1) -> None:
    """The ground under trees, scrub or houses, from that list of the theme's paint."""
    spots = over_areas(tile, Edges.of(tile, pieces), 2 * tile.dot)
    index = spots.index
    grain = tile.grain(index)
    litter = ramp(0.6 * tile.noise(6.5, index) + 0.5 * tile.noise(2.3, index) + 0.5 * grain, -0.6, 1.4)
    colour = mix(tile.subject.colour(name), tile.subject.colour(name, 1), litter)
    colour = snow_on(tile, index, colour, 0.3 + 0.42 * ramp(spots.depth, 0, 2 * tile.dot))
    cover = np.maximum(np.float32(opacity), 0.9 * ramp(spots.depth, 2 * tile.dot, tile.dot))
    tile.lay(index, colour * daylit(1 + 0.1 * grain) * _rim(tile, spots), tile.edge(spots.depth) * cover)


def paint_haze(tile: Tile, pieces: Pieces) -> None:
    """Thin smoke, which reaches the very edge between the billows."""
    spots = over_areas(tile, Edges.of(tile, pieces), 2)
    cover = ramp(spots.depth, -1, 2) * (0.6 + 0.08 * tile.noise(6.5, spots.index))
    tile.lay(spots.index, tile.subject.choices(pieces[0].terrain.type)[:, :1], cover)


def paint_plain(tile: Tile, pieces: Pieces) -> None:
    spots = over_areas(tile, Edges.of(tile, pieces), 2 * tile.dot)
    index = spots.index
    colour = snow_on(tile, index, piece_colours(tile, pieces, seeds_of(pieces), spots), 0.3)
    sun = 1 + 0.06 * tile.grain(index) + 0.06 * bumps(tile, 6.5, index)
    tile.lay(index, colour * daylit(sun) * _rim(tile, spots), tile.edge(spots.depth))


def paint_marsh(tile: Tile, pieces: Pieces) -> None:
    """Pools between tussocks. The reeds are planted later."""
    spots = over_areas(tile, Edges.of(tile, pieces), 2 + 2 * tile.dot)
    index = spots.index
    grain = tile.grain(index)
    wet = tile.noise(11, index) + 0.55 * tile.noise(6.5, index) + 0.2 * tile.noise(2.3, index) + 0.08 * grain
    wet -= 2.5 * ramp(spots.depth, 2, 0)
    colour = piece_colours(tile, pieces, seeds_of(pieces), spots) * daylit(1 + 0.16 * grain)
    colour = snow_on(tile, index, colour, 0.4) * (1 - 0.4 * ramp(wet, -0.6, 0.2))
    water = mix(tile.subject.colour("water", 1), tile.subject.colour("water"), ramp(wet, 0.2, 2.5))
    colour = mix(colour, water * np.float32(0.9), ramp(wet, 0.2, 0.2 + 0.8 * tile.pixel))
    tile.lay(index, colour * _rim(tile, spots), tile.edge(spots.depth))


def strew_stones(tile: Tile, spots: Spots, colours: Reals, size: float, share: Reals | float) -> None:
    """Broken stones about `size` across, over that share of the ground, each with its shadow."""
    if size < 2.2 * tile.pixel:
        return
    scale = np.float32(1 / size)
    stones = cells(spots.x * scale, spots.y * scale)
    luck = luck_of(stones.number)
    is_there = luck < share
    # Each is a block turned its own way, and broken off where it meets the next.
    turn = 6 * luck_of(stones.number, 5)
    along = stones.x * np.cos(turn) + stones.y * np.sin(turn)
    across = stones.y * np.cos(turn) - stones.x * np.sin(turn)
    reach = np.maximum(
        np.maximum(0.8 * np.abs(along), np.abs(1.15 * across + 0.2 * along)), 0.75 * (along + across)
    )
    inset = np.minimum(stones.inset - 0.03, 0.22 + 0.24 * luck_of(stones.number, 1) - reach) * np.float32(
        size
    )
    lee = ramp(stones.x * 0.6 + stones.y * 0.8, -0.25, 0.25)
    tile.shade(
        spots.index,
        is_there * ramp(inset, -0.16 * size, 0) * ramp(stones.inset, 0, 0.05) * (0.25 + 0.7 * lee),
    )
    # Each has a tilted top, and faces that fall away to its edge.
    steep = 2 * ramp(inset, 0.1 * size, 0.06 * size)
    east = luck_of(stones.number, 2) - 0.5 + steep * stones.x
    south = luck_of(stones.number, 3) - 0.5 + steep * stones.y
    colour = colours.take(stones.number % colours.shape[1], axis=1) * (0.9 + 0.18 * luck_of(stones.number, 4))
    colour = snow_on(tile, spots.index, colour, 0.7 - 0.25 * steep)
    sun = 1.1 * sunniness(east, south) + 0.07 * tile.grain(spots.index)
    tile.lay(spots.index, colour * daylit(sun), is_there * tile.edge(inset))


def paint_stones(tile: Tile, pieces: Pieces, sizes: tuple[float, ...]) -> None:
    """Rubble or rocks: a bed of grit, under stones of each size."""
    spots = over_areas(tile, Edges.of(tile, pieces), sizes[-1])
    index = spots.index
    colours = tile.subject.choices(pieces[0].terrain.type)
    grit = mix(colours[:, :1], tile.subject.colour("earth"), 0.4) * daylit(0.78 + 0.14 * tile.grain(index))
    heap = daylit(sunniness(0.35 * spots.east, 0.35 * spots.south))
    tile.lay(index, snow_on(tile, index, grit, 0.3) * heap * _rim(tile, spots), tile.edge(spots.depth))
    inside = spots.where(spots.depth > 0)
    for size, share in zip(sizes, (0.75, 0.55, 0.4), strict=True):
        size *= max(1, tile.subject.inch / 4.5)
        strew_stones(tile, inside, colours, size, share * ramp(inside.depth, 0, 0.25 * size))


def paint_barrages(tile: Tile, pieces: Pieces) -> None:
    if dust := [piece for piece in pieces if piece.terrain.is_dust]:
        _paint_dust(tile, dust)
    if falling := [piece for piece in pieces if not piece.terrain.is_dust]:
        _paint_shelling(tile, falling)


def _paint_dust(tile: Tile, pieces: Pieces) -> None:
    spots = over_areas(tile, Edges.of(tile, pieces), 3)
    index = spots.index
    colour = tile.subject.colour("bursts", 1) * daylit(
        1 + 0.14 * bumps(tile, 11, index) + 0.08 * bumps(tile, 6.5, index)
    )
    cover = 0.35 * tile.edge(spots.depth) + ramp(spots.depth, -1, 3) * (0.35 + 0.07 * tile.noise(11, index))
    tile.lay(index, colour, cover)


def _paint_shelling(tile: Tile, pieces: Pieces) -> None:
    """Scorched ground and shell holes, inside a dashed edge."""
    spots = over_areas(tile, Edges.of(tile, pieces), 2 + 2 * tile.dot)
    index = spots.index
    inside = ramp(spots.depth, 0, 2)
    grain = tile.grain(index)
    tile.lay(index, _SCORCHED, tile.edge(spots.depth) * (0.26 + 0.06 * tile.noise(6.5, index)))
    size = 4 + 0.7 * tile.subject.inch
    holes = cells(spots.x / np.float32(size), spots.y / np.float32(size))
    radius = 0.17 + 0.16 * luck_of(holes.number)
    reach = np.maximum(np.sqrt(holes.x**2 + holes.y**2), 1e-6)
    out = reach / radius + 0.06 * grain
    # The bowl falls inward, and the lip outward.
    fall = (0.8 * ramp(out, 0.85, 1.05) * ramp(out, 1.6, 1.1) - out * ramp(out, 1, 0.8)) / reach
    colour = mix(_SCORCHED, tile.subject.colour("earth"), ramp(out, 0.2, 1.1))
    colour = colour * daylit(sunniness(holes.x * fall, holes.y * fall) + 0.1 * grain)
    is_bursting = luck_of(holes.number, 1) < 0.22
    colour = mix(
        colour, _FLAME * (1 + 0.9 * ramp(out, 0.5, 0)), is_bursting * ramp(out + 0.15 * grain, 0.9, 0.4)
    )
    tile.lay(index, colour, ramp(out, 1.75, 1.2) * inside * ramp(holes.inset, 0, 0.05))
    dashes = ramp(_waves(tile, spots.along, 10 * tile.dot), -0.6, -0.2)
    tile.lay(
        index,
        tile.subject.choices(pieces[0].terrain.type)[:, :1],
        tile.line(spots.depth, 1.8 * tile.dot) * dashes,
    )
