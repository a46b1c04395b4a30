"""The lists of what a side may know. A field that is not listed here is the referee's.

A side's map is built up from these, so a field added to the model stays secret until it is listed.
"""

from typing import Any, TypeVar, cast

from deadground.model.forces.drawings import drawing_of, name_as_seen
from deadground.model.forces.units import Unit
from deadground.model.records import Record
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.surveyed import SurveyedGround

# Of the map: what both players see on the table, or agreed before the game.
MAP_FIELDS = (
    *("name", "size", "metres_per_inch", "length_unit", "grid", "grid_style", "unit_style", "turn_minutes"),
    *("ground", "rules", "house_rules", "rules_name", "conditions"),
    *("terrain_types", "spot_heights", "surveys", "backdrop", "place", "attribution"),
)
BRIEFING_FIELDS = ("turns", "situation", "victory", "special_rules")
# Of an enemy in sight: what the eye gives.
_ENEMY_FIELDS = (
    *("side", "type", "at", "storey", "elevation", "facing", "turret"),
    *("base", "radius", "height", "movement"),
)
_ENEMY_STATUS = ("fired", "dug-in")
# Of smoke, light or a barrage that another side has laid.
_CLOUD_FIELDS = ("kind", "own_type", "height", "end_height", "width", "source", "is_dust", "points", "holes")

Value = TypeVar("Value")


def known_fields(value: Value) -> Value:
    """Without the fields that other tools have added, at any depth. The same object if it has none."""
    if isinstance(value, dict):
        inner: Any = {name: known_fields(each) for name, each in value.items()}
        return value if inner == value else cast(Value, inner)
    if isinstance(value, tuple) and any(map(_has_added_fields, value)):
        return cast(Value, tuple(map(known_fields, value)))
    if isinstance(value, Record):
        fields = {name: known_fields(getattr(value, name)) for name in type(value).model_fields}
        record = type(value).model_construct(**fields)
        return value if record == value else cast(Value, record)
    return value


def _has_added_fields(value: object) -> bool:
    inner = value.traced if isinstance(value, SurveyedGround) else ()
    return isinstance(value, Record) and bool(value.model_extra or any(map(_has_added_fields, inner)))


def as_contact(enemy: Unit, contact_id: str, number: int) -> Unit:
    """All that is known of an enemy in sight, which is a side's contact of that number."""
    called = name_as_seen(enemy)[:200]
    return Unit.model_construct(
        **{name: known_fields(getattr(enemy, name)) for name in _ENEMY_FIELDS},
        id=contact_id,
        name=f"{called} #{number}",
        seen_as=called,
        drawing=drawing_of(enemy),
        # A searchlight shows only while it is on.
        searchlight=known_fields(enemy.searchlight) if enemy.is_shining else None,
        status=(*(word for word in _ENEMY_STATUS if word in enemy.status), *["light-on"] * enemy.is_shining),
    )


def as_cloud(piece: Piece, cloud_id: str) -> Piece:
    return Piece.model_construct(**{name: getattr(piece, name) for name in _CLOUD_FIELDS}, id=cloud_id)


def as_terrain(piece: Piece, side: str) -> Piece:
    """A piece that all can see. Who else laid it, and how long it will last, are not known."""
    if piece.model_extra:
        piece = known_fields(piece)
    is_timed = piece.lasts or piece.dust_lasts
    if piece.side != side and (is_timed or (piece.side is not None and not piece.is_zone)):
        return piece.replace(lasts=None, dust_lasts=None, side=piece.side if piece.is_zone else None)
    return piece
