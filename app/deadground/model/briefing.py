"""What a scenario's pack says in words."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from deadground.limits import MAX_PROSE
from deadground.model.records import Record, Text


def _joined(given: object) -> object:
    """JSON has no long strings, so a list of paragraphs will do."""
    is_list = isinstance(given, list) and all(isinstance(one, str) for one in given)
    return "\n".join(given) if is_list and isinstance(given, list) else given


Prose = Annotated[str, Field(strict=True, max_length=MAX_PROSE), BeforeValidator(_joined)]


class Briefing(Record):
    """`sides` has each side's own orders, by its id, and `referee` is secret. Everyone reads the rest."""

    situation: Prose = ""
    victory: Prose = ""
    special_rules: Prose = ""
    referee: Prose = ""
    sides: dict[Text, Prose] = Field(default={})
