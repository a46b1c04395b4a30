"""A map's pieces or its units: a tuple that also finds them by id."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, Field, GetPydanticSchema

from deadground.caching import cached_property
from deadground.model.forces.units import Unit
from deadground.model.terrain.pieces import Piece

Member = TypeVar("Member", Piece, Unit)


class ThingList(tuple[Member, ...]):
    """Maps share a list that an edit did not touch, and with it the list's indexes."""

    @cached_property
    def places(self) -> dict[str, int]:
        """Each id's position."""
        return {thing.id: place for place, thing in enumerate(self)}

    @cached_property
    def sides(self) -> tuple[str, ...]:
        """In order of first mention."""
        return tuple(dict.fromkeys(thing.side for thing in self if thing.side is not None))

    @cached_property
    def platforms(self) -> list[Piece]:
        """The pieces that a model can stand on."""
        things: Iterable[object] = self
        return [thing for thing in things if isinstance(thing, Piece) and thing.type.is_platform]

    @cached_property
    def flares(self) -> list[Piece]:
        """The lights that have a source."""
        things: Iterable[object] = self
        return [thing for thing in things if isinstance(thing, Piece) and thing.source is not None]

    @cached_property
    def shining(self) -> list[Unit]:
        """The units whose searchlights are on."""
        things: Iterable[object] = self
        return [thing for thing in things if isinstance(thing, Unit) and thing.is_shining]

    def find(self, thing_id: str) -> Member | None:
        place = self.places.get(thing_id)
        return None if place is None else self[place]

    def adding(self, things: Sequence[Member]) -> Self:
        return type(self)(chain(self, things)) if things else self

    def replacing(self, things: Sequence[Member]) -> Self:
        """With these in place of the members that have their ids."""
        new: dict[int, Member] = {self.places[thing.id]: thing for thing in things if thing.id in self.places}
        if not new:
            return self
        members = list(self)
        for place, thing in new.items():
            members[place] = thing
        # Every frame of a drag comes this way, so the indexes are handed on.
        result = type(self)(members)
        result.places = self.places
        if all(self[place].side == thing.side for place, thing in new.items()):
            result.sides = self.sides
        swapped: list[object] = [*things, *(self[place] for place in new)]
        if not any(isinstance(thing, Piece) and thing.type.is_platform for thing in swapped):
            result.platforms = self.platforms
        if not any(isinstance(thing, Piece) and thing.source for thing in swapped):
            result.flares = self.flares
        if not any(isinstance(thing, Unit) and thing.searchlight for thing in swapped):
            result.shining = self.shining
        return result

    def forget(self) -> None:
        """Free its indexes."""
        vars(self).clear()


def read_as_list(member: Any, most: int) -> GetPydanticSchema:
    """Makes a field that is read and written as a plain list, and held as a `ThingList`."""
    plain = Annotated[tuple[member, ...], Field(max_length=most, fail_fast=True), AfterValidator(ThingList)]
    return GetPydanticSchema(lambda _, schema_of: schema_of(plain))
