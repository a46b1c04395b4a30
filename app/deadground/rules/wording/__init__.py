"""The sentences of a verdict. Each module registers its parts' wording with `explain`."""

from deadground.rules.wording import arcs, cover, foliage, hiding, ranges, relief, shooting, sound
from deadground.rules.wording.steps import Step, explain

__all__ = ["Step", "arcs", "cover", "explain", "foliage", "hiding", "ranges", "relief", "shooting", "sound"]
