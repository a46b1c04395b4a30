"""Where each tree, bush, house and puff of smoke stands. Places are anchored to the map, in model metres."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.checkpoints import checkpoint
from deadground.model.geometry import contains_xy
from deadground.model.terrain.types import TerrainType
from deadground.render.primitives.paths import lines_of
from deadground.render.primitives.spacing import chances, lattice, legs_of, stations, whole_numbers
from deadground.render.terrain.painted.buildings import lay_roofs
from deadground.render.terrain.painted.spots import Edges, Frames, cast_shadows
from deadground.render.terrain.painted.sprites import VARIANTS, Plant, size_classes
from deadground.render.terrain.painted.tile import Pieces, Tile
from deadground.render.terrain.painted.ways import half_widths
from deadground.render.theme import Theme

# How far a plant and its shadow reach from its foot, in its usual radius.
_REACH = 2.2
_BETWEEN_CHECKPOINTS = 200


class Growth(NamedTuple):
    """Plants of one species, `step` radii apart. `paint` names their colours, if not their type's."""

    species: str
    radius: float
    step: float
    is_in_rows: bool = False
    paint: str = ""


class Stand(NamedTuple):
    """Plants to stamp, in order: each one's picture among `plants`, its foot and its radius."""

    plants: list[Plant]
    which: Ints
    at: Floats
    radius: Floats

    def stamp(self, painter: QPainter, tile: Tile) -> None:
        if not len(self.at):
            return
        box = self.plants[0].box
        sizes = self.radius / tile.pixel
        corners = (self.at - (tile.left, tile.top)) / tile.pixel + np.outer(sizes, (box.left(), box.top()))
        places = np.column_stack([corners, sizes * box.width(), sizes * box.height()]).tolist()
        kinds, chosen = np.unique(size_classes(sizes) * VARIANTS + self.which, return_inverse=True)
        pictures = [self.plants[kind % VARIANTS].picture(kind // VARIANTS) for kind in kinds.tolist()]
        for number, (which, place) in enumerate(zip(chosen.tolist(), places, strict=True)):
            if not number % _BETWEEN_CHECKPOINTS:
                checkpoint()
            painter.drawImage(QRectF(*place), pictures[which])


def plants_of(theme: Theme, its_type: TerrainType, growth: Growth) -> list[Plant]:
    """One of each variant, from overhead."""
    own = theme.paints(its_type)
    colours = theme.table["paint"][growth.paint] if growth.paint and len(own) > 1 else own
    is_bare = theme.table["ground"]["leafless"] and growth.species in ("broadleaf", "fruit")
    species = "bare" if is_bare else growth.species
    return [
        Plant(species, variant, colours[variant % len(colours)], theme.is_snowy and not is_bare)
        for variant in range(VARIANTS)
    ]


def _luck_at(at: Floats) -> Floats:
    return chances(np.floor(at * 8 + 0.37).astype(np.intp) @ (7919, 1_299_709))


def stands_of(tile: Tile, pieces: Pieces, growths: tuple[Growth, ...]) -> Iterator[Stand]:
    subject = tile.subject
    its_type = pieces[0].terrain.type
    for usual in growths:
        growth = usual._replace(radius=usual.radius * tile.subject.tree_size)
        if its_type.is_line:
            at = stations(
                Edges.of(tile, pieces).legs, growth.step * growth.radius, tile.window(_REACH * growth.radius)
            ).at
            at = at + (_luck_at(at)[:, :2] - 0.5) * 0.4 * growth.radius
            radius = np.full(len(at), growth.radius)
        else:
            at, radius = (_in_rows if growth.is_in_rows else _scattered)(tile, pieces, growth)
        luck = _luck_at(at)
        radius = radius * (0.92 + 0.16 * luck[:, 0] if growth.is_in_rows else 0.74 + 0.48 * luck[:, 0])
        if not (its_type.is_line or its_type.is_smoke):
            radius = radius * _room(tile, at, radius)
        # The tallest go last, over the rest.
        order = np.lexsort((at[:, 0], at[:, 1], np.round(radius, 6)))
        order = order[radius[order] > 0]
        has_body = not (subject.is_drape and its_type.has_height)
        plants = [plant._replace(has_body=has_body) for plant in plants_of(subject.theme, its_type, growth)]
        yield Stand(plants, (luck[order, 1] * VARIANTS).astype(np.intp), at[order], radius[order])


def _inside(tile: Tile, piece_cores: np.ndarray, at: Floats) -> Bools:
    return np.asarray(contains_xy(piece_cores, *(at * tile.subject.metre).T))


def _scattered(tile: Tile, pieces: Pieces, growth: Growth) -> tuple[Floats, Floats]:
    """A row just inside each edge, which keeps the outline plain, and a loose lattice within."""
    metre = tile.subject.metre
    window = tile.window(_REACH * growth.radius)
    step = growth.step * growth.radius
    pieces = [piece for piece in pieces if not piece.is_sliver]
    shapes = np.array([piece.terrain.shape for piece in pieces], object)
    # In a narrow piece they are smaller.
    margins = np.minimum(0.8 * growth.radius, 0.9 * shapely.area(shapes) / shapely.length(shapes) / metre)
    radii = np.minimum(np.maximum(1.7 * margins, 0.3 * growth.radius), growth.radius)
    cores = np.array(
        [piece.inset(margin * metre) for piece, margin in zip(pieces, margins, strict=True)], object
    )
    bounds = np.array([piece.bounds for piece in pieces]).reshape(-1, 4) / metre
    owner, at, _ = lattice(bounds.clip(window[:2] * 2, window[2:] * 2), step, 0.87 * step, 0.3)
    is_kept = _inside(tile, cores[owner], at) & ((at > window[:2]) & (at < window[2:])).all(axis=1)
    places = [at[is_kept]]
    sizes = [radii[owner[is_kept]]]
    for piece, core, radius in zip(pieces, cores, radii, strict=True):
        legs = piece.kept(f"rim of {growth.species}", metre, partial(_rim_of, core, metre))
        places.append(stations(legs, growth.step * radius, window, phase=0).at)
        sizes.append(np.full(len(places[-1]), 0.9 * radius))
    return np.concatenate(places), np.concatenate(sizes)


def _rim_of(core: BaseGeometry, metre: float) -> Floats:
    return legs_of([line / metre for line in lines_of(core)])


def _rows(tile: Tile, pieces: Pieces, step: float, margin: float) -> tuple[Floats, Floats]:
    """Places on a square grid along each piece's longest side, and that side's direction at each."""
    frames = Frames.of(Edges.of(tile, pieces), len(pieces))
    turns = np.stack([frames.heading, frames.heading[:, ::-1] * (-1, 1)], axis=1)
    left, top, right, bottom = tile.window(_REACH * step)
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ turns.transpose(
        0, 2, 1
    )
    counts = np.maximum(np.floor(2 * (frames.half - margin) / step), 0) + 1
    origin = frames.middle - (counts - 1) * step / 2
    first = np.maximum(np.ceil((corners.min(axis=1) - origin) / step), 0)
    stop = np.minimum(np.ceil((corners.max(axis=1) - origin) / step), counts)
    owner, along = whole_numbers(first[:, 0], stop[:, 0])
    row, across = whole_numbers(first[owner, 1], stop[owner, 1])
    owner = owner[row]
    at = np.einsum("ni,nij->nj", origin[owner] + np.column_stack([along[row], across]) * step, turns[owner])
    cores = np.array([piece.inset(0.45 * margin * tile.subject.metre) for piece in pieces], object)
    is_kept = _inside(tile, cores[owner], at)
    return at[is_kept], frames.heading[owner[is_kept]]


def _in_rows(tile: Tile, pieces: Pieces, growth: Growth) -> tuple[Floats, Floats]:
    at, _ = _rows(tile, pieces, growth.step * growth.radius, growth.radius)
    return at, np.full(len(at), growth.radius)


def _room(tile: Tile, at: Floats, radius: Floats) -> Floats:
    """How much of its size each has room for. They keep off roads, water, buildings and models."""
    metre = tile.subject.metre
    room = np.ones(len(at))
    if not len(at):
        return room
    for x, y, size in np.array(tile.nearby.clearings).reshape(-1, 3) / metre:
        share = (np.hypot(at[:, 0] - x, at[:, 1] - y) - size) / (1.15 * radius)
        room = np.minimum(room, np.where(share < 0.42, 0, share))
    points = shapely.STRtree(np.asarray(shapely.points(at * metre)))
    for found in tile.nearby.pieces.values():
        its_type = found[0].terrain.type
        if its_type.is_building or its_type.pattern in ("road", "river", "water", "ruin", "trench"):
            halves = half_widths(tile, found) if its_type.is_line else np.zeros(len(found))
            reach = np.outer(halves + radius.max(), (-metre, -metre, metre, metre))
            piece, plant = points.query(shapely.box(*(np.array([each.bounds for each in found]) + reach).T))
            shapes = np.array([found[number].terrain.trace for number in piece.tolist()], object)
            gap = shapely.distance(shapes, points.geometries[plant]) / metre - halves[piece]
            share = gap / radius[plant]
            np.minimum.at(room, plant, np.where(share < 0.5, 0, share))
    return room


def paint_houses(tile: Tile, pieces: Pieces) -> None:
    """A built-up area: houses of many sizes, in streets."""
    step = 7.6
    at, heading = _rows(tile, pieces, step, 3.2)
    luck = _luck_at(at)
    kept = indices_of((_room(tile, at, np.full(len(at), 3.2)) > 0.7) & (luck[:, 3] < 0.94))
    if not len(kept):
        return
    luck = luck[kept]
    heading = np.where(luck[:, :1] < 0.35, heading[kept, ::-1] * (-1, 1), heading[kept])
    along = heading * (2.3 + 1.1 * luck[:, 1:2])
    across = heading[:, ::-1] * (-1, 1) * (1.6 + 0.5 * luck[:, 2:3])
    middle = at[kept] + (luck[:, 2:] - 0.5) * 1.2
    corners = [
        middle - along - across,
        middle + along - across,
        middle + along + across,
        middle - along + across,
    ]
    edges = Edges.around(np.stack(corners, axis=1))
    if not tile.subject.is_drape:
        cast_shadows(tile, edges, 4.5)
        lay_roofs(
            tile, edges, (luck[:, 1] * 65536).astype(np.intp), tile.subject.choices(pieces[0].terrain.type)
        )
