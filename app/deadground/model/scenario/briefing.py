"""What a scenario's pack says in words."""

from pydantic import Field

from deadground.model.records import Prose, Record, Text


class Briefing(Record):
    """`sides` has each side's own orders, by its id, and `referee` is secret. Everyone reads the rest."""

    situation: Prose = ""
    victory: Prose = ""
    special_rules: Prose = ""
    referee: Prose = ""
    sides: dict[Text, Prose] = Field(default={})
