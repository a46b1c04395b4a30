"""The form of an import: only the options that this file takes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from deadground.editor.features.importing.plan import Plan, Trial
from deadground.editor.features.importing.wording import LABELS
from deadground.editor.widgets.form import Field, FieldKind
from deadground.errors import MapError
from deadground.formats.exchange import importers_by_ending
from deadground.formats.exchange.options import CHOICES
from deadground.model.records import Point
from deadground.text.lengths import Scale, format_number
from deadground.text.numbers import read_number

_SCALINGS = (("size", "Its size"), ("points", "Two points"), ("corners", "The table's corners"))
_UNITS = ((None, "As the file says"), ("metres", "Metres"), ("feet", "Feet"), ("cm", "Centimetres"))
_HILLS = ((None, "Automatic"), ("slopes", "Slopes"), ("steps", "Steps"))
_INCH = 0.0254
# A table typed as "6 x 4" is in feet, and one typed as "72 x 48" in inches.
_MOST_FEET = 16
_SELDOM_NEEDED = ("centre", "bounds", "crs", "hills", "nodata", "credit")
_HIDDEN_BY_SCALING = {"size": "distance", "points": "size", "corners": "distance"}


def fields_for(
    plan: Plan, trial: Trial | None, scale: Scale, sides: Sequence[tuple[str, str]]
) -> list[Field]:
    if plan.importer is None:
        return []
    fields = [
        Field(
            "Import as",
            "choice",
            lambda plan: plan.adds,
            # A frame is measured differently on a map that has a place.
            lambda plan, adds: plan if adds == plan.adds else replace(plan.unplaced, adds=adds),
            ((False, "A new map"), (True, "Part of the open map")),
        )
    ]
    if len(kinds := importers_by_ending(plan.path)) > 1:
        choices = [(kind.id, kind.name) for kind in kinds]
        fields.append(Field("The file is", "choice", lambda plan: plan.importer.id, Plan.as_kind, choices))
    if "points" in plan.importer.options:
        fields.append(Field("Set the scale by", "choice", lambda plan: plan.scaling, _rescaled, _SCALINGS))
    idle = (trial.fit.idle if trial and trial.fit else set()) - plan.options.given().keys()
    taken = set(plan.importer.options) - idle - {_HIDDEN_BY_SCALING[plan.scaling]}
    every = {field.name: field for field in _option_fields(trial, scale)}
    every["side"] = replace(every["side"], choices=sides if plan.adds else ())
    usual = [every[name] for name in LABELS if name in taken and name not in _SELDOM_NEEDED]
    seldom = [every[name] for name in LABELS if name in taken and name in _SELDOM_NEEDED]
    return [*fields, *usual, *[Field("More", "heading")] * (len(seldom) > 1), *seldom]


def _rescaled(plan: Plan, scaling: Any) -> Plan:
    if scaling == plan.scaling:
        return plan
    return replace(plan, scaling=scaling, marks=()).with_options(size=None, distance=None)


def _option_fields(trial: Trial | None, scale: Scale) -> list[Field]:
    made = trial and trial.imported and trial.imported.board
    inch = f"{format_number(made.metres_per_inch, 2)} m" if made else "automatic"
    return [
        _size_field(trial, scale),
        _table_field(),
        _plain("scale", "metres", inch, "The ground that one inch of the table stands for"),
        _plain("bearing", "bearing", "north", "The compass bearing that points up the table"),
        _at_field(scale),
        _option(
            "fit",
            "switch",
            lambda plan: bool(plan.options.fit),
            lambda plan, fits: plan.with_options(fit=fits or None, at=None),
            tip="Stretch the ground over the whole table",
        ),
        _plain("nodata", "number", tip="The value that marks a cell with no height"),
        _plain("side", "text", "as the file says", "For units that the file gives no side"),
        _plain("sheet", "text", tip="The name of the workbook's sheet"),
        _plain("encoding", "text", tip="If names are garbled: such as windows-1250 or shift-jis"),
        _degrees("centre", "latitude, longitude", "53.46, 10.14", {"bounds": None}),
        _degrees(
            "bounds", "west, south, east, north", "10.1, 53.4, 10.2, 53.5", {"centre": None, "size": None}
        ),
        _plain("crs", "text", "as the file says", "The file's coordinate system, such as EPSG:27700"),
        _plain("interval", "metres", tip="The real height from one contour to the next"),
        replace(_plain("hills", "choice"), choices=_HILLS),
        _plain("height_field", "text", tip="The property that holds the lines' heights"),
        replace(_plain("height_unit", "choice"), choices=_UNITS),
        _plain("relief", "metres", tip="From the darkest ground to the lightest"),
        _plain("distance", "length", 'such as 600 m or 12"', "Between the two marks"),
        Field(
            f"{LABELS['opacity']} (%)",
            "number",
            lambda plan: plan.options.opacity and plan.options.opacity * 100,
            _with_opacity,
            default=100,
            name="opacity",
        ),
        _plain("metres_per_square", "metres", tip="The ground that a square stands for"),
        _plain("wall_height", "metres", tip="Low walls can be seen over"),
        _plain("credit", "text", "none added", "An attribution to keep in the map and its exports"),
    ]


def _option(
    name: str,
    kind: FieldKind,
    get: Callable[[Plan], Any],
    put: Callable[[Plan, Any], Plan],
    blank: str = "",
    tip: str = "",
) -> Field:
    return Field(LABELS[name], kind, get, put, default=blank, tip=tip, name=name)


def _plain(name: str, kind: FieldKind, blank: str = "automatic", tip: str = "") -> Field:
    def put(plan: Plan, value: Any) -> Plan:
        if isinstance(value, float):
            _require_within(name, value)
        # Other coordinates move the data under the frame.
        return plan.with_options(**{name: value}, **({"crop": None} if name == "crs" else {}))

    return _option(name, kind, attrgetter(f"options.{name}"), put, blank, tip)


def _require_within(name: str, *numbers: float) -> None:
    choice = CHOICES[name]
    if not all(choice.least <= number <= choice.most for number in numbers):
        raise MapError(f"must be from {choice.least:,.10g} to {choice.most:,.10g}")


def _with_opacity(plan: Plan, percent: float | None) -> Plan:
    if percent is not None and not 0 <= percent <= 100:
        raise MapError("must be from 0 to 100")
    return plan.with_options(opacity=percent and percent / 100)


def _degrees(name: str, blank: str, example: str, clashing: dict[str, None]) -> Field:
    def put(plan: Plan, text: str | None) -> Plan:
        if text is None:
            return plan.with_options(**{name: None})
        count = len(CHOICES[name].values)
        bare = text.replace("°", " ").strip()
        # Commas part the numbers, unless spaces already do, when they may be decimal commas.
        words = [word.strip(",") for word in re.split(r"[\s;]+", bare)]
        words = words if len(words) == count else bare.split(",")
        if len(words) != count:
            raise MapError(f"type the {blank} in degrees, such as {example}")
        numbers = tuple(read_number(word, decimal=".,") for word in words)
        _require_within(name, *numbers)
        if name == "centre" and (crop := plan.options.crop):
            plan = plan.with_options(size=(crop[2] - crop[0], crop[3] - crop[1]))
        return plan.with_options(**{name: numbers}, crop=None, **clashing)

    def shown(plan: Plan) -> str:
        return ", ".join(f"{number:.10g}" for number in getattr(plan.options, name) or ())

    return _option(name, "text", shown, put, blank, f"Such as {example}")


def _size_field(trial: Trial | None, scale: Scale) -> Field:
    """Where there is a frame to drag, this is the frame's size."""
    whole = trial and trial.whole

    def shown(plan: Plan) -> str:
        crop = plan.options.crop
        size = (crop[2] - crop[0], crop[3] - crop[1]) if crop else plan.options.size
        return f"{format_number(size[0], 2)} × {format_number(size[1], 2)} m" if size else ""

    def put(plan: Plan, text: str | None) -> Plan:
        if text is None:
            return plan.with_options(size=None, crop=None)
        width, depth = _read_size(text, scale)
        # A table and a scale together would overrule the size.
        plan = plan.with_options(scale=None) if plan.options.table else plan
        if not (whole and plan.can_crop):
            return plan.with_options(size=(width, depth), bounds=None, crop=None)
        left, top, right, bottom = plan.options.crop or (0, 0, *whole.size)
        x = (left + right - width) / 2
        y = (top + bottom - depth) / 2
        return plan.with_options(crop=(x, y, x + width, y + depth))

    tip = "On the ground, such as 3600 × 2400 m; or on the table, such as 6 × 4 ft"
    return _option("size", "text", shown, put, "width × depth", tip)


def _table_field() -> Field:
    def shown(plan: Plan) -> str:
        if not (table := plan.options.table):
            return ""
        each, unit = (1, "in") if table[0] % 12 or table[1] % 12 else (12, "ft")
        return f"{format_number(table[0] / each, 2)} × {format_number(table[1] / each, 2)} {unit}"

    def put(plan: Plan, text: str | None) -> Plan:
        if text is None:
            return plan.with_options(table=None)
        # On a table, a metre is a metre of table.
        width, depth = (round(side / _INCH, 4) for side in _read_size(text, Scale(_INCH, "inches")))
        if re.fullmatch(r"[\d.,]+\s*[x×*]\s*[\d.,]+", text) and max(width, depth) <= _MOST_FEET:
            width = 12 * width
            depth = 12 * depth
        _require_within("table", width, depth)
        return plan.with_options(table=(width, depth))

    tip = "The table that this ground is played on. The scale follows, unless you give that too"
    return _option("table", "text", shown, put, "such as 6 × 4 ft", tip)


def _at_field(scale: Scale) -> Field:
    def put(plan: Plan, text: str | None) -> Plan:
        if text is None:
            return plan.with_options(at=None)
        parts = re.split(r";|, " if re.search(r";|, ", text) else ",", text)
        if len(parts) != 2:
            raise MapError('type the distances from the left and the top, such as 600 m, 12"')
        at = tuple(round(scale.read(part), 6) for part in parts)
        _require_within("at", *at)
        return plan.with_options(at=at, fit=None)

    def shown(plan: Plan) -> str:
        return ", ".join(scale.show(side, places=2) for side in plan.options.at or ())

    return _option("at", "text", shown, put, "left, top", "Where it starts on the map")


def _read_size(text: str, scale: Scale) -> Point:
    parts = [part.strip() for part in re.split(r"[x×*]|\bby\b", text.casefold())]
    if len(parts) != 2 or not all(parts):
        raise MapError("type a width and a depth, such as 3600 × 2400 m or 6 × 4 ft")
    width, depth = parts
    if width[-1].isdigit():
        width += re.split(r"\d", depth)[-1]
    size = round(scale.read(width), 6), round(scale.read(depth), 6)
    _require_within("size", *size)
    return size
