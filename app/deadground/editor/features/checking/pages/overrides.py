"""Form fields for conditions that differ from the map's."""

from typing import Any

from deadground.editor.widgets.form import Field, FieldKind, words_of
from deadground.model.scenario.checks import some_conditions
from deadground.model.setting.conditions import Moon, Season, Weather

AS_THE_MAP = "As the map"
_YES_OR_NO = [(True, "Yes"), (False, "No")]
_CONDITIONS: dict[str, tuple[str, FieldKind, list[Any]]] = {
    "time": ("Time", "text", []),
    "weather": ("Weather", "choice", words_of(Weather)),
    "moon": ("Moon", "choice", words_of(Moon)),
    "season": ("Season", "choice", words_of(Season)),
    "sunrise": ("Sunrise", "text", []),
    "sunset": ("Sunset", "text", []),
    "wind": ("Wind towards", "bearing", []),
    "snow": ("Settled snow", "choice", _YES_OR_NO),
    "dusty": ("Dusty ground", "choice", _YES_OR_NO),
    "atmosphere": ("Air", "choice", _YES_OR_NO),
}


def _field(name: str, label: str, kind: FieldKind, choices: list[Any]) -> Field:
    def put(record: Any, value: Any) -> Any:
        others = {key: old for key, old in record.conditions.items() if key != name}
        return record.replace(
            conditions=some_conditions(others if value is None else {**record.conditions, name: value})
        )

    return Field(
        label,
        kind,
        lambda record: record.conditions.get(name),
        put,
        [(None, AS_THE_MAP), *choices] if kind == "choice" else (),
        AS_THE_MAP,
    )


# For any record that has `conditions` and `replace`.
CONDITION_FIELDS = [_field(name, *details) for name, details in _CONDITIONS.items()]
# The fold for those that a short panel has no room for.
OTHER_CONDITIONS = Field("Other conditions", "heading")
