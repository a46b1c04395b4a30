"""Findings about fields that have no effect, because their names are misspelt."""

from collections.abc import Iterator

from deadground.analysis.checks.findings import Finding
from deadground.analysis.sampling.survey import Survey
from deadground.model.records import Record
from deadground.model.scenario.turn import MOVE_FIELDS
from deadground.text.words import misspelling_of, quoted

_LONGEST_PLACE = 200


def misspelt_fields(survey: Survey) -> Iterator[Finding]:
    """A field that is like no known one is another tool's data, and is left in peace."""
    board = survey.game
    rest = board.replace(terrain=(), units=(), checks=board.checks.replace(stand_in=survey.stand_in))
    for place, meant in _misspelt(rest):
        yield _finding("The map", (), place, meant)
    for thing in board.things.values():
        for place, meant in _misspelt(thing):
            yield _finding(thing.label, (thing.id,), place, meant)
    for number, turn in enumerate(board.turns, 1):
        for name, fields in turn.moves.items():
            for field in sorted(fields.keys() - MOVE_FIELDS):
                if known := misspelling_of(field, MOVE_FIELDS):
                    yield _finding(f"Turn {number}", (name,), f"moves.{name}.{field}", known)


def _finding(owner: str, ids: tuple[str, ...], place: str, meant: str) -> Finding:
    message = f"{owner}: the field {quoted(place)} has no effect; did you mean {quoted(meant)}?"
    return Finding("unknown-field", message, ids, place[:_LONGEST_PLACE])


def _misspelt(record: Record, place: str = "") -> Iterator[tuple[str, str]]:
    """Where each lies, in the record or in those within it, and the field that was meant."""
    known = type(record).model_fields
    for name in record.model_extra or ():
        if meant := misspelling_of(name, known):
            yield place + name, meant
    for name in known:
        value = getattr(record, name)
        if isinstance(value, tuple):
            for index, inner in enumerate(value if value and isinstance(value[0], Record) else ()):
                yield from _misspelt(inner, f"{place}{name}[{index}].")
        elif value and isinstance(value, Record):
            yield from _misspelt(value, f"{place}{name}.")
