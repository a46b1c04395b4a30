"""What a scenario's pack says in words."""

import json
from typing import Annotated

from pydantic import BeforeValidator, Field

from deadground.limits import MAX_PROSE
from deadground.model.records import Record, Text


def _as_text(given: object) -> object:
    """A list gives paragraphs. Other data, which another tool may have kept there, is written out."""
    paragraphs = given if isinstance(given, list) else [] if given is None else [given]
    return "\n".join(one if isinstance(one, str) else json.dumps(one, default=str) for one in paragraphs)


Prose = Annotated[str, Field(strict=True, max_length=MAX_PROSE), BeforeValidator(_as_text)]


class Briefing(Record):
    """`sides` has each side's own orders, by its id, and `referee` is secret. Everyone reads the rest."""

    situation: Prose = ""
    victory: Prose = ""
    special_rules: Prose = ""
    referee: Prose = ""
    sides: dict[Text, Prose] = Field(default={})
