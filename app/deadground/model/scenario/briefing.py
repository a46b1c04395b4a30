"""What a scenario's pack says in words."""

from typing import Annotated

from pydantic import Field

from deadground.limits import MAX_TURNS
from deadground.model.records import Prose, Record, Text, Whole


class Briefing(Record):
    """`sides` has each side's own orders, by its id, and `referee` is secret. Everyone reads the rest."""

    # The game's length.
    turns: Annotated[Whole, Field(ge=1, le=MAX_TURNS)] | None = None
    situation: Prose = ""
    victory: Prose = ""
    special_rules: Prose = ""
    referee: Prose = ""
    sides: dict[Text, Prose] = Field(default={})
