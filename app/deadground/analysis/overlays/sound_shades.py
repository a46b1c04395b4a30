"""Outlines where a unit is heard."""

from deadground.analysis.overlays.overlay import Shade
from deadground.model.forces.units import Unit
from deadground.model.geometry import sector
from deadground.rules.context import RulesContext
from deadground.rules.part import Guide
from deadground.rules.visibility import earshots, rings_heard
from deadground.sight import Region
from deadground.text.lengths import counted


def _sounds(context: RulesContext, unit: Unit) -> dict[str, Unit]:
    """The unit as it is, or if it is silent, as it would be moving and firing."""
    sound = context.sound
    if sound is None:
        return {}
    if sound.carry(unit):
        return {"": unit}
    moving = unit.replace(noise=None, movement="slow")
    firing = unit.replace(noise=None, status=(*unit.status, "fired"))
    return {
        when: source
        for when, source in ((" if moving", moving), (" if firing", firing))
        if sound.carry(source)
    }


def sound_shades(context: RulesContext, unit: Unit, *, draft: bool, in_detail: bool) -> list[Shade]:
    """One ring, as far as its sound carries in the open or, `in_detail`, the exact outline of each sound."""
    sounds = dict(list(_sounds(context, unit).items())[: None if in_detail else 1])
    if not sounds or not context.sound:
        return []
    sources = list(sounds.values())
    # A range in cells is no circle.
    is_ring = not (in_detail or context.grid)
    if is_ring:
        regions = [Region.of(sector(unit.at, 0, 180, context.sound.carry(sources[0])))]
    else:
        regions = earshots(context, sources, draft=draft)
    show = context.scale.show
    return [
        Shade(
            "faint-sound" if index else "sound",
            f"Heard{when}, up to {show(context.sound.carry(source))}",
            region,
            label=f"Heard in the open{when}" if is_ring else f"Heard{when}",
        )
        for index, ((when, source), region) in enumerate(zip(sounds.items(), regions, strict=True))
    ]


def sound_rings(context: RulesContext, unit: Unit) -> list[Guide]:
    source = next(iter(_sounds(context, unit).values()), None)
    rings = rings_heard(context, source) if source else ()
    return [ring._replace(label=counted(n, "obstruction") if n else "") for n, ring in enumerate(rings)]
