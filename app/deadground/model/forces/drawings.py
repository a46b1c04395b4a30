"""Which model stands for a unit."""

from typing import Literal

from deadground.model.forces.units import DrawingName, Unit
from deadground.text.words import spoken

# Calibres, in millimetres.
_MEDIUM_GUN = 57
_HEAVY_GUN = 88
# In metres: no tank is this tall, and only one person fits on a base this narrow.
_WALKER_HEIGHT = 4
_ONE_PERSON = 3

Posture = Literal["standing", "kneeling", "prone"]
# As shares of a standing man's height.
POSTURE_HEIGHTS: dict[Posture, float] = {"standing": 1, "kneeling": 0.74, "prone": 0.3}
# In metres: people who are given no more than these heights are in that posture.
_TALLEST: dict[Posture, float] = {"prone": 0.8, "kneeling": 1.35}

_CALLED = {"light-tank": "Tank", "medium-tank": "Tank", "heavy-tank": "Tank", "figure": "Soldier"}


def drawing_of(unit: Unit) -> DrawingName:
    """The one that it names, or else the one that its type, weapon and traits suggest."""
    if unit.drawing:
        return unit.drawing
    kind = unit.armament.kind
    match unit.type:
        case "afv":
            return _armour(unit)
        case "vehicle":
            return "car" if unit.weapon or "recon" in unit.traits else "lorry"
        case "heavy-weapon" if kind in ("gun", "recoilless", "rocket"):
            return "towed-gun"
        case "heavy-weapon":
            return "mortar" if kind == "mortar" else "machine-gun"
    return "figure" if "lone" in unit.traits or 0 < 2 * unit.radius <= _ONE_PERSON else "infantry"


def posture_of(unit: Unit, *, by_status: bool = True) -> Posture:
    """A low `height` says, or else its status. Vehicles, riders and crews are always as they stand."""
    if drawing_of(unit) not in ("figure", "infantry"):
        return "standing"
    for posture, tallest in _TALLEST.items():
        if unit.stature <= tallest:
            return posture
    if by_status and (unit.has("gone-to-ground") or unit.has("suppressed")):
        return "prone"
    return "kneeling" if by_status and unit.has("dug-in") else "standing"


def standing_height(unit: Unit) -> float:
    """How tall it would be if it stood up."""
    return unit.stature / POSTURE_HEIGHTS[posture_of(unit, by_status=False)]


def posed_name(drawing: str, posture: Posture) -> str:
    """The name of its drawing in that posture."""
    return drawing if posture == "standing" else f"{drawing}-{posture}"


def _armour(unit: Unit) -> DrawingName:
    weapon = unit.weapon
    has_gun = weapon is not None and weapon.kind == "gun"
    if unit.stature >= _WALKER_HEIGHT:
        return "walker"
    if "recon" in unit.traits:
        return "armoured-car"
    if "open-topped" in unit.traits:
        return "tank-destroyer" if has_gun else "half-track"
    if weapon is None or (has_gun and not weapon.calibre):
        return "medium-tank"
    if not has_gun or weapon.calibre < _MEDIUM_GUN:
        return "light-tank"
    return "medium-tank" if weapon.calibre < _HEAVY_GUN else "heavy-tank"


def name_as_seen(unit: Unit) -> str:
    """What an enemy that sees it calls it."""
    return unit.seen_as.strip() or name_of_drawing(drawing_of(unit))


def name_of_drawing(drawing: DrawingName) -> str:
    return _CALLED.get(drawing) or spoken(drawing)
