"""Roofs, containers, ruins and upper floors."""

from itertools import groupby

import numpy as np

from deadground.arrays import Floats, Ints
from deadground.render.terrain.painted.areas import strew_stones
from deadground.render.terrain.painted.boundaries import lay_masonry
from deadground.render.terrain.painted.colours import daylit, mix, ramp, rgb, sunniness
from deadground.render.terrain.painted.ground import snow_on
from deadground.render.terrain.painted.noise import Reals, luck_of
from deadground.render.terrain.painted.spots import (
    Edges,
    Frames,
    Spots,
    along_lines,
    cast_shadows,
    over_areas,
    piece_colours,
)
from deadground.render.terrain.painted.subject import seeds_of
from deadground.render.terrain.painted.tile import Pieces, Tile

# In model metres: a roof that is wider than twice this has a flat top.
_WIDEST_SLOPE = 6.0
_PITCH = 0.8
_YARD = 3.2
_LICHEN = rgb("#8d8a5c")
_RUST = rgb("#6e3f26")
_SOOT = rgb("#2c2622")


def paint_yards(tile: Tile, pieces: Pieces) -> None:
    """Trodden earth round the walls."""
    if 7.5 * tile.pixel > _YARD:
        return
    spots = along_lines(tile, Edges.of(tile, pieces), 0, _YARD)
    grain = tile.grain(spots.index)
    near = ramp(spots.depth, -_YARD, 0)
    worn = near * (1.25 + 0.3 * tile.noise(6.5, spots.index) + 0.14 * grain)
    earth = snow_on(tile, spots.index, tile.subject.colour("yards") * daylit(1 + 0.06 * grain), 0.45)
    tile.lay(spots.index, earth * (1 - 0.3 * near**6), 0.7 * ramp(worn, 0.2, 1))


def paint_buildings(tile: Tile, pieces: Pieces) -> None:
    heights = np.array(
        [3 + 1.5 * min(2 if (own := each.terrain.storeys) is None else own, 5) for each in pieces]
    )
    edges = Edges.of(tile, pieces)
    cast_shadows(tile, edges, heights)
    if not tile.subject.is_drape:
        lay_roofs(tile, edges, seeds_of(pieces), tile.subject.choices(pieces[0].terrain.type))


def lay_roofs(tile: Tile, edges: Edges, seeds: Ints, choices: Reals) -> None:
    frames = Frames.of(edges, len(seeds))
    spots = over_areas(tile, edges, min(frames.half.min(axis=1).max(), _WIDEST_SLOPE))
    spots = spots.where(spots.depth > -tile.pixel)
    seed = seeds.take(spots.piece)
    colour = choices.take(seed % choices.shape[1], axis=1) * (0.93 + 0.14 * luck_of(seed))
    if tile.subject.theme.has_flat_roofs:
        colour = _flat_roofs(tile, spots, frames, colour, seed)
    else:
        colour = _pitched_roofs(tile, spots, frames, colour, seed, _is_box(edges, frames))
    eaves = 1 - 0.4 * ramp(spots.depth, 0.1 + 0.9 * tile.dot, 0.2 * tile.dot)
    tile.lay(spots.index, colour * eaves, tile.edge(spots.depth))


def _is_box(edges: Edges, frames: Frames) -> Floats:
    """Whether each piece fills its frame."""
    twice = edges.start[:, 0] * edges.end[:, 1] - edges.start[:, 1] * edges.end[:, 0]
    return np.asarray(
        np.abs(np.bincount(edges.piece, twice, len(frames.half))) > 7.5 * frames.half.prod(axis=1)
    )


def _pitched_roofs(
    tile: Tile, spots: Spots, frames: Frames, colour: Reals, seed: Ints, is_box: Floats
) -> Reals:
    """Most that are oblong have gables and a chimney. The rest slope up from every wall."""
    index = spots.index
    along, across = frames.places(spots)
    east, south, length, width = frames.of_spots(spots)
    is_oblong = is_box.take(spots.piece) & (width < _WIDEST_SLOPE)
    is_gabled = is_oblong & (luck_of(seed, 1) < 0.7)
    way = np.sign(across)
    sun = sunniness(
        np.where(is_gabled, -south * way, spots.east) * _PITCH,
        np.where(is_gabled, east * way, spots.south) * _PITCH,
    )
    smooth = tile.softened(index, sun)
    up = np.where(is_gabled, width - np.abs(across), spots.depth)
    side = 0.3 + 0.06 * tile.subject.inch
    course = np.floor(up / side)
    run = np.where(is_gabled, along, spots.along) + side / 2 * course
    joints = 0.5 * tile.joints(up, side, side / 6) + 0.25 * tile.joints(run, side, side / 9)
    tiles = (luck_of(run / side, course) - 0.5) * np.float32(tile.sharpness(1.5 * side))
    colour = colour * (1 + 0.2 * tiles - 0.7 * joints + 0.03 * tile.grain(index))
    colour = mix(colour, _LICHEN, 0.22 * ramp(tile.noise(2.3, index) + tile.noise(6.5, index), 0.3, 2.5))
    colour = snow_on(tile, index, colour, 0.95 * ramp(up, 0, 0.5 + tile.dot) - joints)
    ridge = is_oblong * tile.line(across, 0.32) * (is_gabled | (np.abs(along) < length - width))
    colour = colour * daylit(mix(0.12 + 0.95 * smooth, np.full_like(smooth, 1.3), ridge))
    place = (length - np.where(is_gabled, 0.9, width)) * np.where(luck_of(seed, 2) < 0.5, -1, 1)
    return _with_box(
        tile,
        spots,
        colour,
        (along - place.astype(np.float32), across),
        frames,
        0.42 * is_oblong * (width > 1.2),
    )


def _with_box(
    tile: Tile, spots: Spots, colour: Reals, places: tuple[Reals, Reals], frames: Frames, half: Reals
) -> Reals:
    """A chimney or a hatch at the origin of `places`, with its shadow. There is none where `half` is 0."""
    along, across = places
    east, south, *_ = frames.of_spots(spots)
    inside = half - np.maximum(np.abs(along), np.abs(across))
    lee = half - np.maximum(
        np.abs(along - 0.3 * east - 0.38 * south), np.abs(across - 0.38 * east + 0.3 * south)
    )
    is_there = half > 0
    colour = colour * (1 - 0.4 * is_there * ramp(lee, -0.1 - tile.pixel, 0.1))
    top = mix(tile.subject.colour("wall"), _SOOT, tile.edge(inside - 0.2))
    return mix(colour, top, is_there * tile.edge(inside))


def _flat_roofs(tile: Tile, spots: Spots, frames: Frames, colour: Reals, seed: Ints) -> Reals:
    """Inside a parapet."""
    index = spots.index
    along, across = frames.places(spots)
    *_, length, width = frames.of_spots(spots)
    thick = max(0.4, 1.5 * tile.dot)
    sunward = -0.6 * spots.east - 0.8 * spots.south
    shade = ramp(spots.depth, thick + (0.7 + tile.dot) * np.maximum(sunward, 0.25), thick)
    stains = 0.035 * tile.noise(2.3, index) + 0.025 * tile.grain(index) - 0.2 * tile.joints(along, 1.6, 0.06)
    deck = snow_on(tile, index, colour * (0.95 + 0.6 * stains), 0.9) * daylit(1 - 0.75 * shade)
    places = (along - length * (luck_of(seed, 1) - 0.5), across - width * 0.6 * (luck_of(seed, 2) - 0.5))
    deck = _with_box(tile, spots, deck, places, frames, np.float32(0.6) * (width > 1.8))
    return mix(colour * np.float32(1.12), deck, tile.edge(spots.depth - thick))


def paint_containers(tile: Tile, pieces: Pieces) -> None:
    """Ribbed steel in a frame, streaked with rust."""
    edges = Edges.of(tile, pieces)
    cast_shadows(tile, edges, 3.8)
    if tile.subject.is_drape:
        return
    frame = max(0.24, 1.2 * tile.dot)
    spots = over_areas(tile, edges, 3 * frame)
    index = spots.index
    along, _ = Frames.of(edges, len(pieces)).places(spots)
    step = max(0.5, 3.5 * tile.dot)
    panel = tile.edge(spots.depth - frame)
    ribs = (1.6 * np.sin(along * np.float32(2 * np.pi / step))).clip(-1, 1) * panel
    grain = tile.grain(index)
    rust = (
        0.6 * tile.noise(2.3, index)
        + 0.4 * tile.noise(0.9, index)
        + 0.3 * grain
        + ramp(spots.depth, 3 * frame, 0)
    )
    colour = mix(piece_colours(tile, pieces, seeds_of(pieces), spots), _RUST, 0.65 * ramp(rust, 0.9, 2))
    colour = snow_on(tile, index, colour, (0.55 + 0.25 * ribs) * panel)
    fall = ramp(spots.depth, 0.6 * frame, 0) * 1.5
    sun = 1.05 * sunniness(spots.east * fall, spots.south * fall) + 0.24 * ribs + 0.03 * grain
    tile.lay(index, colour * daylit(sun - 0.6 * tile.line(spots.depth - frame, 0.07)), tile.edge(spots.depth))


def paint_ruins(tile: Tile, pieces: Pieces) -> None:
    """Cracked flagstones under dust and debris, inside the footings of the walls."""
    edges = Edges.of(tile, pieces)
    spots = over_areas(tile, edges, 2)
    spots = spots.where(spots.depth > -tile.pixel)
    index = spots.index
    along, across = Frames.of(edges, len(pieces)).places(spots)
    side = max(1.1, 5 * tile.dot)
    flags = luck_of(along / side, across / side)
    joints = np.maximum(tile.joints(along, side, 0.07), tile.joints(across, side, 0.07))
    grain = tile.grain(index)
    colour = tile.subject.choices(pieces[0].terrain.type)[:, :1] * (
        0.9 + 0.18 * flags - 0.35 * joints + 0.03 * grain
    )
    heaps = 0.5 * tile.noise(6.5, index) + 0.25 * tile.noise(2.3, index) + ramp(spots.depth, 2, 0)
    dust = np.maximum(ramp(heaps + 0.2 * grain, 0.3, 1.3), flags < 0.05)
    colour = mix(colour, tile.subject.colour("earth") * (0.8 + 0.08 * grain), 0.7 * dust)
    tile.lay(index, snow_on(tile, index, colour, 0.4), tile.edge(spots.depth))
    strew_stones(
        tile,
        spots,
        tile.subject.colours("rubble"),
        max(0.45, 3 * tile.dot),
        0.02 + 0.4 * ramp(heaps, 0.6, 1.6),
    )
    lay_masonry(
        tile, edges, 0.85 * tile.subject.colours("ruined-wall"), max(0.17, 0.9 * tile.dot), is_broken=True
    )


def paint_floors(tile: Tile, pieces: Pieces) -> None:
    """Boards, from the lowest floor up, each casting a shadow on what lies below."""
    if tile.subject.is_drape:
        cast_shadows(tile, Edges.of(tile, pieces), 4, strength=0.6)
        return
    by_height = sorted(pieces, key=lambda piece: piece.terrain.height or 0)
    for _, group in groupby(by_height, key=lambda piece: piece.terrain.height):
        level = list(group)
        edges = Edges.of(tile, level)
        cast_shadows(tile, edges, 2.4)
        spots = over_areas(tile, edges, 0.2 + tile.dot)
        along, across = Frames.of(edges, len(level)).places(spots)
        width = max(0.36, 3 * tile.dot)
        board = np.floor(across / width)
        along = along + 9 * width * luck_of(board)
        joints = np.maximum(
            tile.joints(across, width, 0.12 * width), tile.joints(along, 9 * width, 0.12 * width)
        )
        tone = (
            0.86 + 0.26 * luck_of(along / (9 * width), board) - 0.5 * joints + 0.03 * tile.grain(spots.index)
        )
        colour = tile.subject.choices(pieces[0].terrain.type)[:, :1] * (
            tone + 0.04 * tile.noise(2.3, spots.index)
        )
        colour = snow_on(tile, spots.index, colour, 0.35) * (1 - 0.35 * ramp(spots.depth, 0.1 + tile.dot, 0))
        tile.lay(spots.index, colour, tile.edge(spots.depth))
