"""Outlines where a unit is heard."""

from deadground.analysis.overlays.overlay import Shade
from deadground.model.units import Unit
from deadground.rules.context import Setting
from deadground.rules.earshots import earshots
from deadground.rules.part import Guide


def _sounds(setting: Setting, unit: Unit) -> dict[str, Unit]:
    """The unit as it is, or if it is silent, as it would be moving and firing."""
    sound = setting.sound
    if sound is None:
        return {}
    if sound.carry(unit):
        return {"Heard": unit}
    moving, firing = (
        unit.but(noise=None, movement="slow"),
        unit.but(noise=None, status=(*unit.status, "fired")),
    )
    return {
        name: source
        for name, source in (("Heard if moving", moving), ("Heard if firing", firing))
        if sound.carry(source)
    }


def sound_shades(setting: Setting, unit: Unit, *, draft: bool) -> list[Shade]:
    sounds = _sounds(setting, unit)
    if not sounds or not setting.sound:
        return []
    regions = earshots(setting, list(sounds.values()), draft=draft)
    show = setting.board.scale.show
    return [
        Shade(
            "faint-sound" if index else "sound",
            f"{name}, up to {show(setting.sound.carry(source))}",
            region,
            label=name,
        )
        for index, ((name, source), region) in enumerate(zip(sounds.items(), regions, strict=True))
    ]


def sound_rings(setting: Setting, unit: Unit) -> list[Guide]:
    source = next(iter(_sounds(setting, unit).values()), None)
    return list(setting.sound.rings(source)) if source and setting.sound else []
