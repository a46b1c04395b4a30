"""The inspector's fields for a model: its base, its move, what it stands on, and its tags."""

from collections.abc import Iterator

from deadground.editor.widgets.form import Field, plain_field, words_field
from deadground.model.forces.base_sizes import COMMON_BASES, base_text, read_base
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.going.floors import Floors
from deadground.rules.terrain_index import height_scale
from deadground.text.lengths import format_number


def model_fields(units: list[Unit], context: RulesContext) -> Iterator[Field]:
    board = context.board
    scale = board.scale

    def with_base(unit: Unit, text: str | None) -> Unit:
        base = None if text is None else read_base(text, scale)
        return unit.checked(base=base, radius=base.least_width / 2 if base else unit.radius)

    yield Field(
        "Base",
        "text",
        lambda unit: unit.base and base_text(unit.base, scale),
        with_base,
        [(size, size) for size in COMMON_BASES],
        lambda unit: f"{format_number(20 * unit.radius / scale.metres_per('centimetres'))} mm round",
        "In mm, such as 32, 60 x 35 oval, or 25 x 50 for frontage by depth",
    )
    yield plain_field(
        "move",
        "Move",
        "length",
        default=lambda unit: board.move_of(unit),
        tip="How far it goes in a turn",
        scale=context.scale,
    )
    floors = Floors(board)
    upwards = height_scale(context.parameters, scale.unit)
    heights = sorted({height for unit in units for height in floors.under(unit)})
    yield plain_field(
        "elevation",
        "Above the ground",
        "height",
        choices=[(height, upwards.show(height, places=2)) for height in heights] if any(heights) else (),
        tip="On an upper floor, on a container or in the air. Page Up and Page Down climb a floor.",
    )
    if any(unit.tags for unit in units) or any(
        own.only_hides or own.ignored_by for own in board.terrain_types.values()
    ):
        yield words_field("tags", "Tags", tip="Words that terrain types can name, such as flying, towering")
