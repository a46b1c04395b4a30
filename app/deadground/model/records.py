"""The base of every value in a map file, and the field types they share."""

import json
import re
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from operator import itemgetter
from types import MappingProxyType
from typing import Annotated, Any, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    StrictBool,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from deadground.errors import MapError
from deadground.limits import MAX_COORDINATE, MAX_HEIGHT, MAX_PROSE, MAX_TEXT
from deadground.text.words import choose, quoted, suggestion


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise MapError("must not be blank")
    return text


def _hex_colour(colour: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise MapError(f'expected a colour such as "#1f6fb5", not {quoted(colour)}')
    return colour


def spelled(words: Any) -> BeforeValidator:
    """Lets a `Literal` of words be typed in any case, with spaces or underscores for hyphens."""
    options = get_args(words)
    return BeforeValidator(lambda word: choose(word, options))


def _as_text(given: object) -> object:
    """A list gives paragraphs. Other data, which another tool may have kept there, is written out."""
    paragraphs = given if isinstance(given, list) else [] if given is None else [given]
    return "\n".join(one if isinstance(one, str) else json.dumps(one, default=str) for one in paragraphs)


CellNames = Callable[[str], tuple[float, float]]
_cell_names: ContextVar[CellNames] = ContextVar("cell_names")


@contextmanager
def reading_cells(point_named: CellNames) -> Iterator[None]:
    """Inside, a record may give a cell's name for any point."""
    token = _cell_names.set(point_named)
    try:
        yield
    finally:
        _cell_names.reset(token)


def _placed(given: object) -> object:
    point_named = _cell_names.get(None)
    return point_named(given) if point_named and isinstance(given, str) else given


def _all_placed(given: object) -> object:
    if isinstance(given, list | tuple) and str in set(map(type, given)):
        return list(map(_placed, given))
    return given


Flag = StrictBool
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Whole = Annotated[int, Field(strict=True), BeforeValidator(_whole)]
TurnNumber = Annotated[Whole, Field(ge=0, le=100_000)]
Text = Annotated[str, Field(strict=True, max_length=MAX_TEXT)]
Prose = Annotated[str, Field(strict=True, max_length=MAX_PROSE), BeforeValidator(_as_text)]
Id = Annotated[Text, AfterValidator(_not_blank)]
Colour = Annotated[Text, AfterValidator(_hex_colour)]
# One word may stand for a list of one.
Tags = Annotated[
    tuple[Id, ...],
    Field(max_length=100, fail_fast=True),
    BeforeValidator(lambda words: (words,) if isinstance(words, str) else words),
]
Coordinate = Annotated[Number, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Length = Annotated[Number, Field(ge=0, le=MAX_COORDINATE)]
Extent = Annotated[Number, Field(ge=0.001, le=MAX_COORDINATE)]
Height = Annotated[Number, Field(ge=0, le=MAX_HEIGHT)]
Bearing = Annotated[Number, Field(ge=-1e6, le=1e6)]
Point = Annotated[tuple[Coordinate, Coordinate], BeforeValidator(_placed)]
# Stop at the first bad point: describing a million of them takes many seconds.
Ring = Annotated[
    tuple[tuple[Coordinate, Coordinate], ...], Field(fail_fast=True), BeforeValidator(_all_placed)
]


# While an older map is read: by the name of a record, the fields that its version did not have.
LATER_FIELDS: ContextVar[Mapping[str, Collection[str]]] = ContextVar(
    "later fields", default=MappingProxyType({})
)


def _is_foreign(error: ErrorDetails, later: Collection[str]) -> bool:
    """Whether a later field holds what another tool kept under that name, and not a slip in ours."""
    if not error["loc"] or error["loc"][0] not in later:
        return False
    is_wrong_kind = error["type"].endswith("_type") or error["type"] == "value_error"
    return len(error["loc"]) == 1 and is_wrong_kind and "did you mean" not in error["msg"]


class Record(BaseModel):
    """An immutable value. It keeps the fields that this version does not know, to save them again."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    @model_validator(mode="wrap")
    @classmethod
    def _names_in_any_case(cls, given: Any, read: ModelWrapValidatorHandler[Self]) -> Self:
        """A field named in another letter case is that field, unless its value shows it is another tool's.

        Another tool's field whose name has since become ours is kept too, with `_old` after its name.
        """
        if isinstance(given, dict) and (renamed := in_own_case(given, _field_names(cls))) is not given:
            with suppress(ValidationError):
                return read(renamed)
        later = LATER_FIELDS.get().get(cls.__name__, ())
        if later and isinstance(given, dict) and not given.keys().isdisjoint(later):
            try:
                return read(given)
            except ValidationError as error:
                foreign = {one["loc"][0] for one in error.errors() if _is_foreign(one, later)}
                given = {f"{name}_old" if name in foreign else name: value for name, value in given.items()}
        return read(given)

    def __eq__(self, other: object) -> bool:
        """By fields alone, whatever has been worked out from them."""
        if self is other or not isinstance(other, type(self)):
            return self is other
        values = _values_of(type(self))
        return values(self.__dict__) == values(other.__dict__) and self.model_extra == other.model_extra

    @classmethod
    def read(cls, fields: object, *, as_typed: object = None) -> Self:
        """Build one from a file's fields, or raise a `MapError` that names the field at fault.

        Where `fields` was filled in first, `as_typed` keeps made-up ids out of the message.
        """
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors(include_url=False)[0]
            place = _place(first["loc"], as_typed or fields)
            raise MapError(f"{place}: {_cause(first)}" if place else _cause(first)) from None

    def fields(self) -> dict[str, Any]:
        """What a file holds for it: every field that is not at its default."""
        return self.model_dump(exclude_defaults=True)

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed, unchecked. The other fields keep their identity."""
        copy = self.model_copy(update=changes)
        copy.forget()
        return copy

    def forget(self) -> None:
        """Free its cached properties."""
        for cached in set(self.__dict__).difference(type(self).model_fields):
            self.__dict__.pop(cached, None)

    def checked(self, **changes: Any) -> Self:
        """A copy with some fields changed, checked as a file's would be."""
        known = {name: getattr(self, name) for name in type(self).model_fields}
        for name in changes.keys() - known.keys() - set(self.model_extra or ()):
            warnings.warn(f"the field {quoted(name)} has no effect{suggestion(name, known)}", stacklevel=2)
        return self._following(self.read({**known, **(self.model_extra or {}), **changes}), changes)

    def _following(self, changed: Self, changes: Collection[str]) -> Self:
        """`changed`, with any other fields that follow from those changes."""
        return changed


def in_own_case(fields: dict[str, Any], known: frozenset[str]) -> dict[str, Any]:
    """With each name that is a known one but for its case spelled as that, unless that one is given too."""
    if known.issuperset(fields):
        return fields
    unused = known.difference(fields)
    names = {name.lower(): name for name in fields if isinstance(name, str) and name.lower() in unused}
    spelling = {given: name for name, given in names.items()}
    return {spelling.get(name, name): value for name, value in fields.items()} if names else fields


@cache
def _field_names(kind: type[Record]) -> frozenset[str]:
    return frozenset(kind.model_fields)


def differences(old: Record, new: Record) -> dict[str, Any]:
    """The fields of `new` that are not as in `old`."""
    return {
        name: value for name in type(new).model_fields if (value := getattr(new, name)) != getattr(old, name)
    }


@cache
def _values_of(kind: type[Record]) -> Callable[[dict[str, Any]], object]:
    return itemgetter(*kind.model_fields)


def _place(path: Sequence[int | str], fields: object) -> str:
    """Such as `units[2] ("t34").at[0]`."""
    text = ""
    for step in path:
        text += f"[{step}]" if isinstance(step, int) else f".{step}"
        try:
            fields = fields[step]  # type: ignore[index]
        except (LookupError, TypeError):
            fields = None
        if isinstance(step, int) and isinstance(fields, dict) and isinstance(fields.get("id"), str):
            text += f" ({quoted(fields['id'])})"
    return text.removeprefix(".")


_EXPECTED = {
    "bool_type": "true or false",
    "dict_type": "an object in { }",
    "finite_number": "a finite number",
    "float_type": "a number",
    "int_type": "a whole number",
    "model_type": "an object in { }",
    "string_type": "text in quotes",
    "string_unicode": "valid text",
    "tuple_type": "a list in [ ]",
}


def _cause(error: ErrorDetails) -> str:
    kind = error["type"]
    given = quoted(error["input"])
    context = error.get("ctx", {})
    if kind in _EXPECTED:
        return f"expected {_EXPECTED[kind]}, not {given}"
    match kind:
        case "value_error":
            return str(context["error"])
        case "missing":
            return "is missing"
        case "greater_than_equal":
            return f"must be at least {context['ge']:,.10g}, not {given}"
        case "less_than_equal":
            return f"must be at most {context['le']:,.10g}, not {given}"
        case "too_long":
            return f"holds too many entries (the limit is {context['max_length']:,})"
        case "string_too_long":
            return f"is too long (the limit is {context['max_length']:,} characters)"
    return error["msg"]
