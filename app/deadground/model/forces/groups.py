"""Squads and platoons."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from deadground.limits import MAX_UNITS
from deadground.model.records import Id, Length, Record, Text


class Group(Record):
    """What is said of the units whose `group` is `id`. A `coherency` of None is the rules' own."""

    id: Id
    name: Text = ""
    coherency: Length | None = None

    @property
    def label(self) -> str:
        return self.name or self.id


def _as_list(groups: Any) -> Any:
    """A file may also give them by id, each as its fields or as just its name."""
    if not isinstance(groups, dict):
        return groups
    return [{**(one if isinstance(one, dict) else {"name": one}), "id": name} for name, one in groups.items()]


Groups = Annotated[tuple[Group, ...], Field(max_length=MAX_UNITS, fail_fast=True), BeforeValidator(_as_list)]
