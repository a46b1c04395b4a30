"""How an overlay shows what the rules report: the grades of seen ground, and the labels of guides."""

from collections.abc import Callable
from typing import Any, NamedTuple

from deadground.analysis.overlays.overlay import Layer, ShadeStyle
from deadground.rules.part import GuideStyle
from deadground.rules.wording.shooting import roll_text
from deadground.text.lengths import format_number


class Grading(NamedTuple):
    """`label` is empty for a value that is left plain. `strength` is 0 for the best and 1 for the worst."""

    layer: Layer
    style: ShadeStyle
    legend: str
    label: Callable[[Any], str]
    strength: Callable[[Any], float]


# By the field of the verdict that grades the ground.
GRADINGS = {
    "obscured": Grading("dust", "dust", "Seen, but obscured", lambda is_so: "Obscured" * is_so, float),
    "sight": Grading(
        "vision",
        "grade",
        "Sight",
        lambda sight: f"{format_number(sight)}%",
        lambda sight: 1 - sight / 100,
    ),
    "hindrance": Grading(
        "vision",
        "grade",
        "Hindrance",
        lambda hindrance: f"+{format_number(hindrance, 2)}" if hindrance else "",
        lambda hindrance: min(hindrance / 4, 1),
    ),
    "to_hit": Grading(
        "vision", "grade", "Roll needed to hit", roll_text, lambda roll: min(max(roll - 2, 0) / 5, 1)
    ),
}

# The layer that shows each kind of guide, and its label.
GUIDES: dict[GuideStyle, tuple[Layer, str]] = {
    "range": ("vision", "Range"),
    "arc": ("firing-arc", "Facing"),
    "turret": ("firing-arc", "Turret"),
    "firing": ("firing-arc", "Firing arc"),
    "reveal": ("reveal", "Reveals"),
    "dust": ("dust", "Dust"),
    "sound": ("sound-rings", ""),
}
