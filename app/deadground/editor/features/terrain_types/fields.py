"""The fields of a terrain type. Each change leaves a whole definition, by filling in what it then needs."""

from collections.abc import Callable, Iterator
from typing import Any, get_args

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QWidget

from deadground.editor.widgets.form import Field, choice_field, plain_field, words_field
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.forces.units import UnitType
from deadground.model.terrain.going import BARRED
from deadground.model.terrain.own_types import TypeDefinition
from deadground.render.terrain.patterns import pattern_names
from deadground.rules.rulesets import rules_on
from deadground.text.lengths import Scale, format_number
from deadground.text.words import spoken

_SIGHTS = {
    "clear": "No effect",
    "solid": "Solid: blocks by its height",
    "depth": "Seen into only so far",
    "in-out": "Seen into and out of, not across",
}
_FOR_LINES = ("clear", "solid")
_MUFFLING = {"none": "No effect", "wall": "Muffles as a wall does", "trees": "Muffles as trees do"}
_MOVERS = {"foot": "On foot", "vehicles": "Vehicles", "afv": "Armour, if different"}
_SEEING_OUT = {"partly": "With any of its base inside", "wholly": "Only from wholly inside"}
# In metres: above the head of anyone on foot.
_USUAL_HEIGHT = 3.0
_USUAL_DEPTH = "2 in"
NEW_TYPE = TypeDefinition(sight="in-out", height=_USUAL_HEIGHT, cover=True, pattern="scrub")


def _with_sight(own: TypeDefinition, sight: str) -> TypeDefinition:
    height = _USUAL_HEIGHT if own.height is None and sight != "clear" and not own.any_height else own.height
    return own.checked(
        sight=sight, height=height, depth=(own.depth or _USUAL_DEPTH) if sight == "depth" else None
    )


def _with_shape(own: TypeDefinition, shape: str) -> TypeDefinition:
    if shape == own.shape:
        return own
    if shape == "line":
        own = _with_sight(own, own.sight if own.sight in _FOR_LINES else "solid")
        own = own.replace(muffles="wall" if own.muffles == "trees" else own.muffles, hinders=None)
    return own.checked(
        shape=shape, pattern=None, going={mover: cost for mover, cost in own.going.items() if cost == BARRED}
    )


def _with_any_height(own: TypeDefinition, is_on: bool) -> TypeDefinition:
    return own.checked(any_height=is_on, height=_USUAL_HEIGHT if own.height is None else own.height)


def _length_field(name: str, label: str, scale: Scale, tip: str) -> Field:
    """A length on the table is kept as text, so that the type serves every scale."""
    bare = scale.unit

    def get(own: TypeDefinition) -> Any:
        value = getattr(own, name)
        return scale.show(value, places=2) if isinstance(value, int | float) else value

    def put(own: TypeDefinition, text: str | None) -> TypeDefinition:
        if text is None:
            raise MapError("must not be blank")
        metres = scale.read(text, bare)
        is_on_ground = metres == Scale(2 * scale.metres_per_inch).read(text, bare)
        has_unit = metres == scale.read(text, "metres")
        kept = round(metres, 6) if is_on_ground else text if has_unit else scale.show(metres, bare, 3)
        return own.checked(**{name: kept})

    return Field(label, "text", get, put, tip=tip)


def _going_field(own: TypeDefinition, mover: str, scale: Scale) -> Field:
    is_crossed = own.shape == "line" and own.pattern != "road"

    def get(one: TypeDefinition) -> str | None:
        cost = one.going.get(mover)
        if not isinstance(cost, int | float):
            return cost
        return scale.show(cost, places=2) if is_crossed else format_number(cost, 2)

    def put(one: TypeDefinition, text: str | None) -> TypeDefinition:
        rest = {name: cost for name, cost in one.going.items() if name != mover}
        if text and is_crossed and text.strip()[-1:].isdigit():
            text = scale.show(scale.read(text), places=3)
        return one.checked(going=rest | {mover: text.strip().lstrip("x×")} if text else rest)

    costs = ('1"', '2"') if is_crossed else ("0.5", "1.5", "2", "3")
    return Field(
        _MOVERS.get(mover, spoken(mover)),
        "text",
        get,
        put,
        [(cost, cost) for cost in (*costs, BARRED)],
        default="barred if it is taller" if own.sight == "solid" else "no effect",
        tip='What crossing costs, or "no"'
        if is_crossed
        else 'What each inch costs, in inches of a move, or "no"',
    )


def type_fields(own: TypeDefinition, board: Board, colour: Callable[[], QColor]) -> Iterator[Field]:
    is_line = own.shape == "line"
    scale = board.scale

    def ask_colour(parent: QWidget) -> str | None:
        chosen = QColorDialog.getColor(colour(), parent, "Colour")
        return chosen.name() if chosen.isValid() else None

    yield plain_field("name", "Name", "text")
    yield Field(
        "Shape", "choice", lambda one: one.shape, _with_shape, [("area", "An area"), ("line", "A line")]
    )
    yield Field("Look", "heading")
    patterns = [(name, spoken(name)) for name in sorted(pattern_names(own.shape))]
    yield Field(
        "Pattern",
        "choice",
        lambda one: one.as_type("").pattern,
        lambda one, pattern: one.checked(pattern=pattern),
        patterns,
    )
    yield plain_field("colour", "Colour", "text", default="the pattern's own", tip="Such as #7a9c4e")
    yield Field("Pick a colour…", "button", put=lambda one, name: one.checked(colour=name), ask=ask_colour)
    yield Field("Effect", "heading")
    sights = [choice for choice in _SIGHTS.items() if not is_line or choice[0] in _FOR_LINES]
    yield Field("On sight", "choice", lambda one: one.sight, _with_sight, sights)
    if own.sight == "depth":
        yield _length_field("depth", "Depth", scale, 'How far sight reaches into it, such as 2" or 25 m')
    if own.sight == "in-out":
        yield choice_field("see_out", "Sees out", list(_SEEING_OUT.items()))
    if own.sight != "clear":
        yield _length_field("height", "Height", scale, 'On the table such as 3", or in metres')
        tags = sorted({tag for unit in board.units for tag in unit.tags})
        words = [
            (word, word) for word in ("infantry, heavy-weapon", "vehicle, afv", *get_args(UnitType), *tags)
        ]
        tip = "Unit types or tags, with commas between"
        yield words_field("only_hides", "Hides only", default="everyone", choices=words, tip=tip)
        yield words_field("ignored_by", "Ignored by", default="nobody", choices=words, tip=tip)
    if not is_line and rules_on(board).part_name("foliage") == "hindrance":
        usual = int(own.sight == "depth")
        yield plain_field("hinders", "Hinders", "number", default=usual, tip="What each cell of it adds")
    muffling = [choice for choice in _MUFFLING.items() if not (is_line and choice[0] == "trees")]
    yield choice_field("muffles", "On sound", muffling)
    yield plain_field("cover", "Gives cover", "switch")
    if own.sight != "clear":
        yield Field("Blocks at any height", "switch", lambda one: one.any_height, _with_any_height)
    yield Field("Going", "heading")
    for mover in dict.fromkeys((*_MOVERS, *own.going)):
        yield _going_field(own, mover, scale)
