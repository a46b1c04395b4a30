"""The unit that the window and figures judge ground with, unless another is chosen."""

from collections import Counter
from collections.abc import Sequence

from deadground.model.forces.units import Unit, UnitType, ground_point


def usual_unit(units: Sequence[Unit], unit_type: UnitType) -> Unit:
    """A plain unit of that type, on the commonest base of its type, or else of those that move alike."""
    plain = Unit(id=ground_point().id, type=unit_type, at=(0, 0))
    alike = (
        [unit for unit in units if unit.type == unit_type]
        or [unit for unit in units if unit.is_foot == plain.is_foot]
        or units
    )
    sized = [unit for unit in alike if unit.radius]
    if not sized:
        return plain
    counts = Counter(unit.radius for unit in sized)
    model = max(sized, key=lambda unit: counts[unit.radius])
    return plain.replace(base=model.base, radius=model.radius)
