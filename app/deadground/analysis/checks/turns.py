"""Findings about a game's turns."""

from collections.abc import Iterator

from deadground.analysis.checks.findings import Finding
from deadground.analysis.sampling.survey import Survey
from deadground.model.turns.timeline import Timeline
from deadground.text.words import quoted, suggestion


def missing_from_turns(survey: Survey) -> Iterator[Finding]:
    """One for each id that turns name when nothing has it. Those entries have no effect."""
    game = survey.game
    timeline = Timeline.of(survey.game)
    found = set()
    for number, turn in enumerate(game.turns, 1):
        before = timeline.state(number - 1)
        there = {*before.units, *before.pieces, *(thing.id for thing in turn.added)}
        for name in (*turn.moves, *turn.remove):
            if name not in there and name not in found:
                found.add(name)
                hint = suggestion(name, there)
                message = f"Turn {number} names {quoted(name)}, which is not on the map then{hint or '.'}"
                yield Finding("missing-unit", message, (name,))
