"""The bare table: grass, sand or paving, and the snow that has settled on it."""

import numpy as np

from deadground.arrays import indices_of
from deadground.render.terrain.painted.colours import daylit, mix, ramp
from deadground.render.terrain.painted.noise import Reals, luck_of
from deadground.render.terrain.painted.tile import ALL, Index, Tile

_SLAB = (2.6, 1.7)


def paint_ground(tile: Tile) -> None:
    subject = tile.subject
    usual, lush, dry = (subject.colour("ground", number) for number in range(3))
    broad = 0.5 * tile.noise(170) + 0.4 * tile.noise(56) + 0.3 * tile.noise(19) + 0.2 * tile.noise(6.5)
    broad += 0.12 * tile.grain()
    colour = usual + (lush - usual) * ramp(broad, 0, -1.5) + (dry - usual) * ramp(broad, 0, 1.5)
    surface = {"sand": _sand, "paving": _paving}.get(subject.style("surface"), _grass)
    tile.colour[:] = surface(tile, colour, broad)
    if subject.theme.is_snowy:
        thaw = broad + 0.3 * tile.noise(6.5) + 0.25 * tile.noise(2.3) + 0.25 * tile.grain()
        tile.colour[:] = mix(tile.colour, snow(tile), 1 - 0.4 * ramp(thaw, 1.2, 3))


def bumps(tile: Tile, wavelength: float, index: Index = ALL) -> Reals:
    """The light and shade on lumps of that size."""
    return tile.noise(wavelength, index) - tile.noise(wavelength, index, shift=0.12)


def snow(tile: Tile, index: Index = ALL) -> Reals:
    drifts = 0.045 * bumps(tile, 41, index) + 0.035 * bumps(tile, 11, index) + 0.018 * tile.grain(index)
    return tile.subject.colour("snow") * daylit(1 + drifts)


def snow_on(tile: Tile, index: Index, colour: Reals, share: Reals | float) -> Reals:
    """The colours under about that share of patchy snow, if any has settled."""
    if not tile.subject.theme.is_snowy:
        return colour
    patches = share + 0.07 * tile.noise(6.5, index) + 0.04 * tile.grain(index)
    return mix(colour, tile.subject.colour("snow"), ramp(patches, 0.05, 0.9))


def _grass(tile: Tile, colour: Reals, broad: Reals) -> Reals:
    grain = tile.grain()
    worn = broad + 0.35 * tile.noise(6.5) + 0.25 * tile.noise(2.3) + 0.3 * grain
    colour = mix(colour, tile.subject.colour("earth"), 0.35 * ramp(worn, 1.6, 3))
    # Clumps of coarser grass, where the ground is damp.
    tufts = ramp(tile.noise(0.9) * 0.6 + tile.noise(2.3) * 0.5 + 0.4 * grain - 0.45 * broad, 1.0, 2.0)
    colour = mix(colour, tile.subject.colour("ground", 1) * np.float32(0.8), 0.5 * tufts)
    # Flowers, in drifts.
    flowers = ramp(tile.noise(0.34), 1.9, 2.5) * ramp(tile.noise(11) + 0.5 * tile.noise(2.3), 0.7, 1.8)
    colour = mix(colour, tile.subject.colour("flowers"), 0.8 * flowers)
    lumps = 0.03 * bumps(tile, 19) + 0.03 * bumps(tile, 6.5) + 0.05 * bumps(tile, 0.9) * (0.4 + tufts)
    return colour * daylit(1 + 0.055 * grain + lumps)


def _sand(tile: Tile, colour: Reals, broad: Reals) -> Reals:
    grain = tile.grain()
    across = (0.8 * tile.xs + 0.6 * tile.ys[:, None]).astype(np.float32).ravel()
    sun = 1 + 0.035 * grain + 0.04 * bumps(tile, 56)
    for step, bend in ((3.4, 19), (0.6, 6.5)):
        if sharpness := tile.sharpness(step / 1.5):
            phase = across * np.float32(2 * np.pi / step) + 2.4 * tile.noise(bend) + 0.5 * tile.noise(2.3)
            sun += 0.075 * sharpness * np.sin(phase + 0.6 * np.sin(phase)) * ramp(broad, -0.7, 0.8)
    gravel = ramp(grain - 0.7 * broad, 1.6, 2.6)
    return mix(colour, tile.subject.colour("earth") * np.float32(0.8), 0.6 * gravel) * daylit(sun)


def _paving(tile: Tile, colour: Reals, broad: Reals) -> Reals:
    grain = tile.grain()
    long, wide = _SLAB
    ys = tile.ys.astype(np.float32)[:, None]
    # Each course starts elsewhere, so that the joints cannot be taken for the map's grid.
    xs = tile.xs.astype(np.float32) + long * luck_of(ys / wide)
    joints = np.maximum(tile.joints(xs, long, 0.07), tile.joints(ys, wide, 0.07)).ravel()
    joints *= ramp(broad + 0.4 * tile.noise(6.5), -1.6, 1)
    slabs = 0.5 + (luck_of(xs / long, ys / wide).ravel() - 0.5) * np.float32(tile.sharpness(wide))
    cracks = tile.line((tile.noise(11) + 0.16 * tile.noise(2.3) + 0.05 * tile.noise(0.34)) * 1.2, 0.05)
    wear = 0.3 * joints + 0.3 * cracks * ramp(slabs, 0.6, 0.8)
    colour = colour * (0.965 + 0.07 * slabs + 0.028 * grain - wear)
    dirt = -broad + 0.3 * tile.noise(2.3) + 0.2 * tile.noise(0.9) + 0.35 * grain + 0.9 * joints
    index = indices_of(dirt > 0.4)
    colour[:, index] = mix(colour[:, index], tile.subject.colour("earth"), 0.5 * ramp(dirt[index], 0.4, 2.4))
    return colour
