"""The fields that the inspector offers: only those that the rules in force read."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, get_args

from deadground.editor.document.sides import side_choices
from deadground.editor.features.editing.appearance import appearance_fields
from deadground.editor.features.editing.model_fields import model_fields
from deadground.editor.features.editing.placement_fields import placement_fields
from deadground.editor.features.editing.support_fields import round_fields, searchlight_fields
from deadground.editor.widgets.form import Field, FieldKind, choice_field, plain_field, words_of
from deadground.model.board import Board, Thing
from deadground.model.forces.groups import Group
from deadground.model.forces.units import (
    FiringArc,
    Instrument,
    Movement,
    SnowCamouflage,
    Status,
    Trait,
    Unit,
    UnitType,
    Weapon,
    WeaponKind,
)
from deadground.model.terrain.pieces import Piece
from deadground.rules.context import RulesContext
from deadground.rules.parts.sound.base import noise_of
from deadground.rules.rolled_heights import with_rolled_height
from deadground.rules.terrain_index import end_height_of, height_of, metres_per_model_mm
from deadground.text.words import spoken

_ID_TIP = "What scripts, commands and the map file call it"
_OF_ARMOUR = ("turret", "status.closed-up", "status.suppressed", "traits.open-topped")


def name_bearer(things: Sequence[Thing], board: Board) -> Piece | None:
    """The piece that holds the name of a whole ruin or other model. None unless these are all of one."""
    pieces = [thing for thing in things if isinstance(thing, Piece)]
    if len(pieces) < 2 or {each.id for each in board.whole_of(pieces[0])} != {each.id for each in things}:
        return None
    return max(pieces, key=lambda piece: (bool(piece.name), piece.shape.area))


def _name_field(things: Sequence[Thing], board: Board) -> Field:
    field = plain_field("name", "Name", "text", default=lambda thing: thing.id)
    if not (bearer := name_bearer(things, board)):
        return field

    def put(piece: Piece, name: str | None) -> Piece:
        # The map writes every piece's name, so only one may have the model's.
        is_bearer = piece.id == bearer.id
        named: Piece = field.put(piece, name if is_bearer else None)
        return named if is_bearer or piece.name == bearer.name else piece

    return Field("Name", "text", lambda _: bearer.name, put, default=bearer.id)


def _group_id_field() -> Field:
    def put(unit: Unit, group: str | None) -> Unit:
        return unit.replace(group=Group.read({"id": group}).id)

    return Field("Id", "text", lambda unit: unit.group, put, tip=_ID_TIP)


def fields_for(
    things: Sequence[Thing], context: RulesContext, *, is_whole_group: bool = False
) -> list[Field]:
    pieces = [thing for thing in things if isinstance(thing, Piece)]
    units = [thing for thing in things if isinstance(thing, Unit)]
    if not things:
        return []
    # A group is named as a whole.
    is_group = len(units) > 1 and all(unit.group for unit in units)
    fields = [] if is_group else [_name_field(things, context.board)]
    if pieces and not units:
        heading, *placement = placement_fields(pieces, context.board)
        fields += [*_terrain_fields(pieces, context), heading, *_model_height(pieces, context), *placement]
    elif units and not pieces:
        fields += _unit_fields(units, context)
    if is_whole_group or len(things) == 1:
        own_id = _group_id_field() if is_whole_group else plain_field("id", "Id", "text", tip=_ID_TIP)
        fields.append(own_id)
    return fields


def _terrain_fields(pieces: list[Piece], context: RulesContext) -> Iterator[Field]:
    parameters = context.parameters
    types = {piece.kind: piece.type for piece in pieces}.values()
    is_smoke = all(each.is_smoke for each in types)
    if len({piece.is_line for piece in pieces}) == 1:
        choices = [
            (kind, each.name)
            for kind, each in context.board.types.items()
            if each.is_line == pieces[0].is_line
        ]
        yield choice_field("kind", "Kind", choices)
    if all(each.is_contour for each in types):
        yield plain_field(
            "level", "Level", "number", tip="Whole contours above the table; below 0 for a hollow"
        )
    if all(each.width for each in types):
        yield plain_field("width", "Line width", "length", default="usual")
    if all(each.is_zone for each in types):
        choices_of_side = [
            (None, "None: an objective"),
            *(side for side in side_choices(context.board) if side[0]),
        ]
        yield choice_field("side", "Side", choices_of_side)
    if all(each.is_passing for each in types):
        tip = "How many turns it is there for, counting this one"
        yield plain_field("lasts", "Lasts, in turns", "number", default="for good", tip=tip)
    yield from round_fields(pieces, context)
    if not _have_heights(pieces, context):
        return
    yield plain_field(
        "height",
        "Upwind height" if is_smoke else "Height",
        "height",
        default=lambda piece: height_of(piece, parameters),
    )
    if is_smoke:
        tip = "With no wind, its height all over"
        yield plain_field(
            "end_height",
            "Downwind height",
            "height",
            default=lambda piece: end_height_of(piece, parameters),
            tip=tip,
        )
    if all(each.is_building for each in types):
        yield Field(
            "Storeys",
            "number",
            lambda piece: piece.storeys if piece.height is None else None,
            lambda piece, storeys: piece.checked(storeys=storeys, height=None),
            default=lambda piece: height_of(piece, parameters) / (parameters.contours("ground.storey") or 1),
        )
    if all(each.usual_height for each in types):
        yield Field(
            "Roll the height",
            "button",
            put=lambda piece, _: with_rolled_height(piece, parameters, random.Random()),
        )


def _have_heights(pieces: list[Piece], context: RulesContext) -> bool:
    return all(piece.type.has_height for piece in pieces) and bool(
        {"relief", "to_hit"} & context.parts.keys()
    )


def _model_height(pieces: list[Piece], context: RulesContext) -> Iterator[Field]:
    if _have_heights(pieces, context) and all(piece.type.is_building for piece in pieces):
        metres_per_mm = metres_per_model_mm(context.parameters)
        yield Field(
            "Model, in mm",
            "number",
            put=lambda piece, mm: piece.checked(
                height=None if mm is None else round(mm * metres_per_mm, 3), storeys=None
            ),
            default=lambda piece: height_of(piece, context.parameters) / metres_per_mm,
            tip="The height of the model on the table",
        )


def _inner_field(
    owner: str, blank: Weapon | FiringArc, name: str, label: str, kind: FieldKind, **details: Any
) -> Field:
    """A field of a unit's weapon or firing arc, which it may not have yet."""
    inner = plain_field(name, label, kind)

    def put(unit: Unit, value: Any) -> Unit:
        changed = inner.put(getattr(unit, owner) or blank, value)
        return unit.replace(**{owner: changed if changed.fields() else None})

    # The rules read a firing arc as a whole.
    read_as = owner if isinstance(blank, FiringArc) else f"{owner}.{name}"
    return Field(
        label, kind, lambda unit: inner.get(getattr(unit, owner) or blank), put, name=read_as, **details
    )


def _member(owner: str, word: str) -> Field:
    def put(unit: Unit, on: bool) -> Unit:
        others = tuple(other for other in getattr(unit, owner) if other != word)
        return unit.replace(**{owner: (*others, word) if on else others})

    return Field(
        spoken(word), "switch", lambda unit: word in getattr(unit, owner), put, name=f"{owner}.{word}"
    )


def _unit_fields(units: list[Unit], context: RulesContext) -> Iterator[Field]:
    parameters = context.parameters
    weapon = partial(_inner_field, "weapon", Weapon())
    arc = partial(_inner_field, "firing_arc", FiringArc())
    reads = set(context.rules.reads)
    if not any(unit.type == "afv" for unit in units):
        reads -= set(_OF_ARMOUR)
    if all(unit.is_foot for unit in units):
        reads -= {"traits.roof-sight"}
    yield choice_field("side", "Side", side_choices(context.board))
    yield choice_field("type", "Type", words_of(UnitType))
    yield plain_field("facing", "Facing", "bearing")
    cells = context.board.cells
    sections = {
        "": [
            plain_field("turret", "Turret", "bearing", default=lambda unit: unit.facing),
            choice_field("movement", "Movement", words_of(Movement)),
            choice_field("instrument", "Sees with", words_of(Instrument)),
            plain_field("height", "Height", "height", default=lambda unit: unit.stature),
            plain_field("sight_range", f"Sight, in {cells.plural}", "number"),
            plain_field("deterioration", f"Loss a {cells.noun}, %", "number"),
            plain_field("camouflage", "Camouflage, %", "number"),
            plain_field("skill", "Skill", "number"),
            plain_field("evasion", "Evasion", "number"),
        ],
        "Status": [_member("status", word) for word in get_args(Status) if word != "light-on"],
        "Traits": [_member("traits", word) for word in get_args(Trait)],
        "Weapon": [
            weapon("kind", "Kind", "choice", choices=words_of(WeaponKind)),
            weapon("name", "Weapon name", "text"),
            weapon("calibre", "Calibre, in mm", "number"),
            weapon("range", "Range", "length", default="unlimited", scale=context.scale),
            arc("axis", "Firing axis", "bearing", default=lambda unit: unit.facing),
            arc("half_width", "Either side", "bearing", default=parameters["firing_arc.half_width"]),
        ],
        "Signature": [
            plain_field("noise", "Noise, 0 to 20", "number", default=lambda unit: noise_of(unit, parameters)),
            choice_field("snow_camouflage", "Snow camouflage", words_of(SnowCamouflage)),
        ],
    }
    for title, fields in sections.items():
        used = [field for field in fields if field.name in reads]
        yield from [Field(title, "heading"), *used] if used and title else used
    yield from searchlight_fields(units, context)
    yield Field("Base and move", "heading")
    yield from model_fields(units, context)
    if not any(unit.base for unit in units):
        yield plain_field("radius", "Radius", "length", tip="It touches any crest or hedge this near")
    if "storey" in reads:
        yield plain_field(
            "storey", "Storey", "number", tip="Counts only in a building; 0 is the ground floor"
        )
    yield from appearance_fields(units, are_models=context.board.unit_style == "models")
    yield from placement_fields(units, context.board)
