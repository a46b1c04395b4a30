"""What the referee has in hand for the next turn. Replies may come days apart, so the map keeps them."""

from typing import Annotated

from pydantic import Field

from deadground.limits import MAX_ORDER_BYTES, MAX_UNITS
from deadground.model.records import Record, Text


class Pending(Record):
    """One side's orders, as the `text` that it sent, and the referee's private `message` for it."""

    text: Annotated[str, Field(strict=True, max_length=MAX_ORDER_BYTES)] = ""
    message: Text = ""


PendingBySide = Annotated[dict[Text, Pending], Field(max_length=MAX_UNITS)]
