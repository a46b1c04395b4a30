"""What all kinds of relief share."""

from collections.abc import Iterable
from typing import ClassVar

from deadground.arrays import Values
from deadground.rules.facts.blockers import Blocker, Hits, first_blocks, hits_on
from deadground.rules.facts.ends import End, Sightlines
from deadground.rules.facts.obstacles import Obstacles
from deadground.rules.part import JudgedLine, Part


class Relief(Part):
    """With no relief in force, this stands in: units are at their floors and nothing blocks."""

    is_sloping: ClassVar[bool] = False

    def height(self, end: End) -> Values:
        """Where the sight line meets the unit."""
        return end.floor

    def obstacles(self, lines: Sightlines, eye: Values) -> list[Obstacles]:
        return []

    def hits(self, lines: Sightlines) -> Iterable[Hits]:
        eye = lines.at_last_span(lines.near.height)
        return [hits_on(lines, group) for group in self.obstacles(lines, eye)]

    def blockers(self, lines: Sightlines) -> dict[int, Blocker]:
        """By ray, the first thing that blocks the line to its target."""
        hits = list(self.hits(lines))
        return first_blocks(hits, on_slopes=lines.spans.slopes is not None) if hits else {}

    def heights(self, judged: JudgedLine) -> tuple[float, float]:
        return judged.of(judged.lines.observer.height), judged.of(judged.lines.target.height)
