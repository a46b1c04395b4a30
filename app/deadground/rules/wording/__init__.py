"""The sentences of a verdict. Each module registers its parts' wording with `explain`."""

from deadground.rules.wording import (
    arcs,
    cells,
    cover,
    foliage,
    hiding,
    ranges,
    relief,
    shooting,
    sound,
    spotting,
)
from deadground.rules.wording.steps import Step, explain
from deadground.rules.wording.summary import closing_steps, in_brief

__all__ = [
    "Step",
    "arcs",
    "cells",
    "closing_steps",
    "cover",
    "explain",
    "foliage",
    "hiding",
    "in_brief",
    "ranges",
    "relief",
    "shooting",
    "sound",
    "spotting",
]
