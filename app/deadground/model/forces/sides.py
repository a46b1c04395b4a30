"""Sides' names, colours and roles."""

from typing import Annotated, Literal

from deadground.model.records import Colour, Flag, Record, Text, spelled

Role = Literal["attacker", "defender"]


class Side(Record):
    """How the side that units name by `id` is shown. With no colour, the theme picks one."""

    id: Text
    name: Text = ""
    colour: Colour | None = None
    role: Annotated[Role, spelled(Role)] | None = None
    goes_first: Flag = False
