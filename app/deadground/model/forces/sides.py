"""Sides' names and colours."""

from deadground.model.records import Colour, Record, Text


class Side(Record):
    """How the side that units name by `id` is shown. With no colour, the theme picks one."""

    id: Text
    name: Text = ""
    colour: Colour | None = None
