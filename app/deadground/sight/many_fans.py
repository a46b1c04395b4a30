"""Chooses the rays of many fans at once, and spends them only where they change an outline.

Each fan starts coarse. A wedge between two rays is then split for as long as much of its ground is in
doubt, by rays that go little farther than what is seen near it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from deadground.arrays import Floats, Ints, changes, expand, indices_of, shifted
from deadground.model.records import Point
from deadground.sight.crossings import Rays
from deadground.sight.edges import Viewpoint, bucket_of, sector_of
from deadground.sight.fans import even_angles, to_table_edge
from deadground.sight.strips import Strips

# What passes on rays from these viewpoints. It is given the number of each ray's viewpoint, in order.
Judge = Callable[[Sequence[Viewpoint], Ints, Rays], Strips]

_SECTORS = 128
_MOST_ADDED = 2
# Further rays go this many times as far as the farthest ground that passed near them.
_FARTHER = 1.5
# However little a fan holds, it counts as this share of the table.
_LEAST_SHARE = 0.02
# With fewer vertices than this, culling them takes longer than it saves.
_WORTH_CULLING = 8000
# Adding this to the angles for each viewpoint before lets one sort order all the rays.
_TURN = 8


class Fineness(NamedTuple):
    """`doubt` is the share of a fan's ground that one wedge may leave in doubt."""

    first_rays: int
    rounds: int
    doubt: float


def sweep_many(
    viewpoints: Sequence[Viewpoint], size: Point, judge: Judge, fineness: Fineness
) -> list[Strips]:
    """A fan from each. None depends on what others come with it."""
    count = len(viewpoints)
    xs, ys = np.array([viewpoint.origin for viewpoint in viewpoints], float).T

    def to_edge(owner: Ints, angle: Floats) -> Floats:
        return to_table_edge((xs[owner], ys[owner]), size, angle)

    fans = [even_angles(viewpoint.origin, size, fineness.first_rays) for viewpoint in viewpoints]
    owner = np.arange(count).repeat(list(map(len, fans)))
    angle = np.concatenate(fans)
    rays = Rays(angle, to_edge(owner, angle))
    found = judge(viewpoints, owner, rays)

    areas = np.bincount(owner[found.ray], found.high**2 - found.low**2, count) * (np.pi / fineness.first_rays)
    allowed = fineness.doubt * (areas + _LEAST_SHARE * size[0] * size[1])
    reach = np.zeros((count, _SECTORS))
    np.maximum.at(reach, (owner, _sectors(rays)), found.farthest() * _FARTHER)
    reach = np.maximum(reach, np.maximum(np.roll(reach, 1, axis=1), np.roll(reach, -1, axis=1)))
    if len(viewpoints[0].x) > _WORTH_CULLING:
        viewpoints = [one.limited_to(own) for one, own in zip(viewpoints, reach, strict=True)]

    for _ in range(fineness.rounds):
        whose, angle = _splitting(found, owner, allowed)
        if not len(whose):
            break
        rays = Rays(angle, to_edge(whose, angle))
        np.minimum(rays.reach, reach[whose, _sectors(rays)], out=rays.reach)
        owner, found = _merged((owner, found), (whose, judge(viewpoints, whose, rays)))
    bounds = owner.searchsorted(np.arange(count + 1)).tolist()
    return list(map(found.part, bounds[:-1], bounds[1:]))


def _sectors(rays: Rays) -> Ints:
    return sector_of(bucket_of(rays.pseudo_angle), _SECTORS)


def _splitting(found: Strips, owner: Ints, allowed: Floats) -> tuple[Ints, Floats]:
    """The viewpoint and angle of further rays. Ground is in doubt if it passes on one side of a wedge."""
    firsts = indices_of(changes(owner))
    following = np.arange(1, len(owner) + 1)
    following[shifted(firsts, len(owner)) - 1] = firsts
    before = np.empty_like(following)
    before[following] = np.arange(len(owner))
    width = (found.angle[following] - found.angle) % (2 * np.pi)

    wedge = np.concatenate([found.ray, before[found.ray]]).repeat(2)
    ends = np.tile(np.column_stack([found.low, found.high]).ravel(), 2)
    order = (wedge * found.stride + ends).argsort(kind="stable")
    squares = ends[order] ** 2
    doubt = np.bincount(wedge[order[::2]], squares[1::2] - squares[::2], len(owner)) * width / 2

    added = np.minimum(np.sqrt(np.abs(doubt) / allowed[owner]), _MOST_ADDED).astype(np.intp)
    split, nth = expand(np.ones_like(added), added)
    angle = (found.angle[split] + width[split] * nth / (added[split] + 1) + np.pi) % (2 * np.pi) - np.pi
    order = (owner[split] * _TURN + angle).argsort(kind="stable")
    return owner[split[order]], angle[order]


def _merged(*fans: tuple[Ints, Strips]) -> tuple[Ints, Strips]:
    keys = [owner * _TURN + strips.angle for owner, strips in fans]
    whole = Strips.interleaved(
        [replace(strips, angle=key) for (_, strips), key in zip(fans, keys, strict=True)]
    )
    order = np.concatenate(keys).argsort(kind="stable")
    angle = np.concatenate([strips.angle for _, strips in fans])[order]
    return np.concatenate([owner for owner, _ in fans])[order], replace(whole, angle=angle)
