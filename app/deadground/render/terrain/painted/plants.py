"""Trees, bushes and smoke, each modelled as a heap of small balls that can be seen from any height."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from deadground.arrays import Floats, indices_of, rows_at, rows_of
from deadground.render.primitives.spacing import chances

# Stems set this far apart, in radians, never line up.
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
# Balls smaller than the first are fine enough, and those larger than the second only fill the inside.
_FINE = 0.04
_CORE = 0.14
_SPRAY = 7


class Balls(NamedTuple):
    """For each: its centre, its radius, the way that the foliage there faces, and how light it is.

    A plant stands on the origin and is about 1 in radius, with x east, y south and z up.
    Bark has a tone below 0.
    """

    centre: Floats
    radius: Floats
    facing: Floats
    tone: Floats


def _luck(seed: int, count: int) -> Floats:
    """Four rows of chances."""
    return chances(np.arange(count) + seed * 100_003).T


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def _round(turn: Floats, out: Floats | float, up: Floats | float) -> Floats:
    return np.stack(np.broadcast_arrays(np.cos(turn) * out, np.sin(turn) * out, up), axis=-1)


def _spread(count: int, lowest: float, seed: int) -> Floats:
    """Directions spread over a sphere, from the top down to a height."""
    luck = _luck(seed, count)
    up = 1 - (1 - lowest) * (np.arange(count) + 0.2 + 0.6 * luck[0]) / count
    return _round(np.arange(count) * _GOLDEN_ANGLE + seed + 0.7 * luck[1], np.sqrt(1 - up**2), up)


def _joined(*parts: Balls) -> Balls:
    return Balls(*map(np.concatenate, zip(*parts, strict=True)))


def _trunk(height: float, radius: float, lean: float = 0) -> Balls:
    up = np.linspace(0, 1, 40)
    centres = np.column_stack([lean * (1 - up) ** 2, 0 * up, up * height])
    return Balls(centres, radius * (1.25 - 0.5 * up), np.zeros((40, 3)), np.full(40, -1.0))


def _crown(seed: int, clumps: int, leaves: int, leaf: float, middle: float) -> Balls:
    """Clumps of leaves over a dome."""
    luck = _luck(seed, clumps)
    ways = _spread(clumps, -0.45, seed)
    centres = ways * (0.52 + 0.2 * luck[2])[:, None] + (0, 0, middle)
    radii = (0.8 + 0.5 * luck[3]) * 1.25 / math.sqrt(clumps)
    cores = Balls(
        np.vstack([centres, (0, 0, middle)]),
        np.append(0.8 * radii, 0.42),
        np.vstack([ways, (0, 0, 1)]),
        np.full(clumps + 1, 0.45),
    )
    own = np.concatenate([_spread(leaves, -0.85, seed + clump) for clump in range(clumps)])
    clump = np.arange(clumps).repeat(leaves)
    chance = _luck(seed + 1, len(own))
    at = centres[clump] + own * (radii[clump] * (0.82 + 0.3 * chance[0]))[:, None]
    tone = 0.8 + 0.22 * luck[0][clump] + 0.2 * chance[2]
    return _joined(cores, Balls(at, leaf * (0.7 + 0.6 * chance[1]), _unit(own + 1.1 * ways[clump]), tone))


def _broadleaf(seed: int) -> Balls:
    return _joined(_trunk(1, 0.075), _crown(seed, 17, 78, 0.055, 1.25))


def _fruit_tree(seed: int) -> Balls:
    return _joined(_trunk(1, 0.075), _crown(seed, 24, 44, 0.065, 1.3))


def _bare_tree(seed: int) -> Balls:
    """Limbs that fork again and again."""
    starts = np.array([[0, 0, 0.65]]).repeat(7, axis=0)
    ways = _spread(7, 0.05, seed)
    parts = [_trunk(0.7, 0.1)]
    for fork, (length, radius) in enumerate(((0.4, 0.045), (0.32, 0.028), (0.24, 0.017), (0.17, 0.01))):
        ends = starts + ways * length * (1, 1, 1.35)
        steps = np.linspace(0, 1, 9)[:, None, None]
        at = (starts + (ends - starts) * steps).reshape(-1, 3)
        sizes = np.full(len(at), radius)
        parts.append(
            Balls(at, sizes, np.tile((0, 0, 0.6), (len(at), 1)), np.full(len(at), 0.7 + 0.17 * fork))
        )
        count = 2 if fork else 3
        starts = ends.repeat(count, axis=0)
        ways = _unit(ways.repeat(count, axis=0) + 1.5 * (_luck(seed + fork, len(starts))[:3].T - 0.5))
    return _joined(*parts)


def _bush(seed: int) -> Balls:
    return _crown(seed, 10, 76, 0.075, 0.4)


def _sprays(
    turn: Floats, length: Floats, up: Floats, arch: tuple[float, float], steps: int
) -> tuple[Floats, Floats]:
    """Points along stems that rise and droop by `arch`, shaped (stems, steps, 3), and their shares."""
    share = np.tile(np.linspace(0.06, 1, steps), (len(turn), 1))
    out = share * length[:, None]
    return _round(turn[:, None], out, up[:, None] + out * (arch[0] - arch[1] * share)), share


def _conifer(seed: int) -> Balls:
    """Drooping boughs in a spiral, paler at their tips."""
    count = 60
    luck = _luck(seed, count)
    down = ((np.arange(count) + 0.5) / count) ** 0.7
    turn = np.arange(count) * _GOLDEN_ANGLE + seed + 0.5 * luck[0]
    at, share = _sprays(turn, (0.06 + down) * (0.8 + 0.25 * luck[1]), 2.85 - 2.15 * down, (-0.25, 0.2), 7)
    # Needles fill out each bough, which tapers to its tip.
    spread = (0.3 * (1.12 - share) * (0.25 + 0.75 * down[:, None])).repeat(5)
    chance = _luck(seed + 1, len(spread))
    at = at.reshape(-1, 3).repeat(5, axis=0) + (chance[:3].T - 0.5) * 2 * spread[:, None] * (1, 1, 0.5)
    tone = ((0.62 + 0.45 * share) * (1.25 - 0.35 * down + 0.15 * luck[2])[:, None]).repeat(5)
    needles = Balls(at, 0.025 + 0.3 * spread, _round(turn.repeat(35), 1.0, 0.62), tone + 0.14 * chance[3])
    return _joined(_trunk(2.2, 0.09), needles)


def _fronds(seed: int, count: int, height: float, width: float) -> Balls:
    """Arching ribs, with leaflets to each side."""
    luck = _luck(seed, count)
    turn = np.arange(count) * _GOLDEN_ANGLE + seed + 0.3 * luck[0]
    young = np.arange(count) / count
    ribs, share = _sprays(turn, 1.08 - 0.35 * young - 0.1 * luck[1], height + 0.25 * young, (0.75, 1.0), 12)
    aside = np.linspace(-1, 1, 13)
    reach = (width * np.sin(np.pi * share**0.9 * 0.93))[..., None] * aside
    stem = turn[:, None, None]
    at = (
        ribs[:, :, None]
        + _round(stem + np.pi / 2, reach, -0.5 * np.abs(reach))
        + _round(stem, 0.5 * np.abs(reach), 0)
    )
    facing = _round(stem + np.pi / 2, 0.5 * np.sign(reach), 1) + _round(stem, 1.1 * share[..., None] - 0.3, 0)
    tone = (0.8 + 0.35 * young)[:, None, None] + 0.2 * (aside == 0) + 0 * reach
    radius = 0.036 - 0.018 * np.abs(aside) + 0 * reach
    return Balls(at.reshape(-1, 3), radius.ravel(), _unit(facing).reshape(-1, 3), tone.ravel())


def _palm(seed: int) -> Balls:
    return _joined(_trunk(1.75, 0.06, 0.2 * (seed % 3 - 1)), _fronds(seed, 12, 1.7, 0.17))


def _reeds(seed: int) -> Balls:
    luck = _luck(seed, 30)
    turn = np.arange(30, dtype=np.float64) * _GOLDEN_ANGLE
    at, share = _sprays(turn, 0.35 + 0.65 * luck[0], np.zeros(30), (2.4, 1.3), 16)
    tone = 0.6 + 0.7 * share
    return Balls(
        at.reshape(-1, 3), (0.07 - 0.045 * share).ravel(), _round(turn.repeat(16), 0.4, 1), tone.ravel()
    )


def _puff(seed: int) -> Balls:
    crown = _crown(seed, 7, 7, 0.27, 0.55)
    return crown._replace(tone=np.ones(len(crown.tone)))


def in_detail(balls: Balls) -> Balls:
    """For a close look: each ball of foliage becomes a spray of smaller ones."""
    is_leaf = (balls.tone > 0) & (balls.radius > _FINE) & (balls.radius < _CORE)
    leaves = rows_at(balls, indices_of(is_leaf).repeat(_SPRAY))
    luck = _luck(1, len(leaves.tone))
    away = (luck[:3].T - 0.5) * 2
    at = leaves.centre + away * leaves.radius[:, None]
    sprays = Balls(
        at, 0.4 * leaves.radius, leaves.facing + 0.35 * away, leaves.tone * (0.88 + 0.28 * luck[3])
    )
    return _joined(rows_of(balls, ~is_leaf), sprays)


class Species(NamedTuple):
    """`height` is in its radii. A soft one is vapour."""

    model: Callable[[int], Balls]
    height: float
    is_soft: bool = False


SPECIES = {
    "broadleaf": Species(_broadleaf, 2.25),
    "bare": Species(_bare_tree, 2.15),
    "fruit": Species(_fruit_tree, 2.25),
    "conifer": Species(_conifer, 2.9),
    "palm": Species(_palm, 2.15),
    "bush": Species(_bush, 1.5),
    "reeds": Species(_reeds, 1.2),
    "puff": Species(_puff, 1.7, is_soft=True),
}
