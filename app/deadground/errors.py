"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class MapError(ValueError):
    """Bad input. The message is short, names the place and the cause, and is fit to show to a user."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, such as a file or a field, in front of any `MapError` raised inside."""
    try:
        yield
    except MapError as error:
        raise MapError(f"{place}: {error}") from None
