"""Sides' names and colours."""

import re
from typing import Annotated

from pydantic import AfterValidator

from deadground.errors import MapError
from deadground.model.records import Record, Text
from deadground.text.words import quoted


def _hex_colour(colour: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise MapError(f'expected a colour such as "#1f6fb5", not {quoted(colour)}')
    return colour


class Side(Record):
    """How the side that units name by `id` is shown. With no colour, the theme picks one."""

    id: Text
    name: Text = ""
    colour: Annotated[Text, AfterValidator(_hex_colour)] | None = None
