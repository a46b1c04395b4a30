"""The inspector's fields for lights, barrages and searchlights."""

from collections.abc import Iterator
from typing import Any

from deadground.editor.widgets.form import Field, FieldKind, plain_field
from deadground.model.edits.transforms import centre_of
from deadground.model.forces.units import Searchlight, Unit
from deadground.model.terrain.pieces import Piece
from deadground.rules.context import RulesContext
from deadground.rules.daylight import daylight
from deadground.rules.facts.lamps import flare_height


def round_fields(pieces: list[Piece], context: RulesContext) -> Iterator[Field]:
    roles = {piece.type.role for piece in pieces}
    if roles == {"light"}:
        yield Field(
            "Throws shadows",
            "switch",
            lambda piece: piece.source is not None,
            lambda piece, on: piece.replace(source=(piece.source or centre_of([piece])) if on else None),
            tip="It shines from its middle, and drifts with the wind",
        )
        if all(piece.source for piece in pieces):
            tip = "A low flare throws long shadows"
            yield plain_field(
                "height",
                "Height",
                "height",
                default=lambda one: flare_height(one, context.parameters),
                tip=tip,
            )
    if roles == {"barrage"} and not any(piece.is_dust for piece in pieces):
        tip = "For heavy shells and salvo rockets: how long their dust hangs on, where the ground is dusty"
        yield plain_field("dust_lasts", "Dust, in turns", "number", default="none", tip=tip)


def searchlight_fields(units: list[Unit], context: RulesContext) -> Iterator[Field]:
    """Offered in the dark, under rules that go by light."""
    have = [unit.searchlight is not None for unit in units]
    if not any(have) and ("searchlight" not in context.rules.reads or daylight(context).period == "day"):
        return

    def fit(unit: Unit, on: bool) -> Unit:
        return unit.replace(searchlight=(unit.searchlight or Searchlight()) if on else None).with_light(on)

    def inner(name: str, label: str, kind: FieldKind) -> Field:
        field = plain_field(name, label, kind)

        def put(unit: Unit, value: Any) -> Unit:
            return unit.replace(searchlight=field.put(unit.searchlight, value))

        return Field(label, kind, lambda unit: field.get(unit.searchlight), put)

    yield Field("Searchlight", "heading")
    yield Field("Fitted", "switch", lambda unit: unit.searchlight is not None, fit)
    if all(have):
        yield Field("Light on", "switch", lambda unit: unit.is_shining, Unit.with_light)
        yield inner("range", "Beam range", "length")
        yield inner("half_width", "Half width", "bearing")
