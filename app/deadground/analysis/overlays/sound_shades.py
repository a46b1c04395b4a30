"""Outlines where a unit is heard."""

import numpy as np

from deadground.analysis.overlays.overlay import Shade
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.part import Guide
from deadground.rules.visibility import heard_strips
from deadground.sight import Strips, to_table_edge, trace
from deadground.text.lengths import counted

_BEARINGS = 360
_ANGLES = np.linspace(-np.pi, np.pi, _BEARINGS, endpoint=False)
# The widest notch that is left out, in bearings.
_NOTCH = 7
# For each bearing, those within that of it, and their weights in rounding a corner.
_AROUND = (np.arange(_BEARINGS)[:, None] + np.arange(-_NOTCH, _NOTCH + 1)) % _BEARINGS
_ROUNDING = np.pad([1, 2, 3, 2, 1], _NOTCH - 2) / 9


def _sounds(context: RulesContext, unit: Unit) -> dict[str, Unit]:
    """The unit as it is, or if it is silent, as it would be moving and firing."""
    sound = context.sound
    if sound is None:
        return {}
    if sound.carry(unit):
        return {"Heard": unit}
    moving = unit.replace(noise=None, movement="slow")
    firing = unit.replace(noise=None, status=(*unit.status, "fired"))
    return {
        name: source
        for name, source in (("Heard if moving", moving), ("Heard if firing", firing))
        if sound.carry(source)
    }


def sound_shades(context: RulesContext, unit: Unit, *, draft: bool, in_detail: bool) -> list[Shade]:
    """One smooth line for its present sound or, `in_detail`, the exact outline of each."""
    sounds = dict(list(_sounds(context, unit).items())[: None if in_detail else 1])
    if not sounds or not context.sound:
        return []
    sources = list(sounds.values())
    heard = heard_strips(context, sources, draft=draft)
    if not in_detail:
        heard = [_smoothed(heard[0], unit, context.board.size, context.sound.carry(sources[0]))]
    regions = trace(heard, unit.at)
    show = context.board.scale.show
    return [
        Shade(
            "faint-sound" if index else "sound",
            f"{name}, up to {show(context.sound.carry(source))}",
            region,
            label=name,
        )
        for index, ((name, source), region) in enumerate(zip(sounds.items(), regions, strict=True))
    ]


def _smoothed(heard: Strips, unit: Unit, size: tuple[float, float], carry: float) -> Strips:
    """The usual reach on each bearing, without the narrow notch that every house and hedge cuts."""
    reach = heard.farthest()
    # Sound that reaches the table's edge is drawn running off it, so that no line cuts a corner.
    reach[reach >= to_table_edge(unit.at, size, heard.angle) - 1e-3] = carry
    reach = np.interp(_ANGLES, heard.angle, reach, period=2 * np.pi)
    median = np.sort(reach[_AROUND], axis=1)[:, _NOTCH]
    return Strips(_ANGLES, np.arange(_BEARINGS), np.zeros(_BEARINGS), median[_AROUND] @ _ROUNDING)


def sound_rings(context: RulesContext, unit: Unit) -> list[Guide]:
    source = next(iter(_sounds(context, unit).values()), None)
    rings = context.sound.rings(source) if source and context.sound else ()
    return [ring._replace(label=counted(n, "obstruction") if n else "") for n, ring in enumerate(rings)]
