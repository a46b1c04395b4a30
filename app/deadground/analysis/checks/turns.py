"""Findings about a game's turns."""

from collections.abc import Iterator

from deadground.analysis.checks.findings import Finding
from deadground.analysis.sampling.survey import Survey
from deadground.model.turns.paths import is_too_far, length_of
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


def moves_too_far(survey: Survey) -> Iterator[Finding]:
    """One for each unit: the first turn on which it goes further than its `move`."""
    timeline = Timeline.of(survey.game)
    show = survey.board.scale.show
    found = set()
    for number in range(1, timeline.last + 1):
        for _, after, path in timeline.moves(number):
            if after.id not in found and is_too_far(after, path):
                found.add(after.id)
                lengths = f"{show(length_of(path))} on turn {number}, with a move of {show(after.move or 0)}"
                yield Finding("moved-too-far", f"{after.label}: {lengths}.", (after.id,), spot=after.at)
