"""Which of the lines under a unit in a text list are models. Equipment is written in just the same way."""

import re
from dataclasses import replace

from deadground.formats.roster.armies import names
from deadground.formats.roster.armies.army import Models
from deadground.formats.roster.armies.lines import Line

_REMARK = re.compile(
    r"warlord|general$|enhancement|attached|lead(ing|er of)|led by|support(ing|ed)|joined|categories|rules"
    r"|selections|profiles?|abilities|unit$|model$|weapons?$|psy(ker|chic)|\d+ with ",
    re.IGNORECASE,
)
_ARMED = re.compile(r" (w/|with )", re.IGNORECASE)
_HULL = re.compile(r"armou?red hull|\b(tracks|wheels)\b|\btransport ?\(\d", re.IGNORECASE)
_MOST_VEHICLES = 3
# No one model has more of one weapon than this.
_MOST_ALIKE = 4


def models_of(unit: Line, section: str) -> tuple[str, list[Models]]:
    """The unit's name without any number, and its models. There are none if the list does not count them."""
    stated, name = names.split_count(unit.name)
    if stated and unit.name.endswith("]"):
        return name, [Models(name, stated)]
    is_single = names.says(section, "singles")
    models = _listed(unit.details, name, is_single=is_single)
    inline = _inline(unit.rest, name)
    if inline and not any(names.is_same(one.name, inline[0].name) for one in models):
        models = [*inline, *models]
    if models and all(
        names.says(one.name, "escorts") and not names.is_member(one.name, name) for one in models
    ):
        models = [Models(name), *models]
    size = sum(one.count for one in models)
    if stated and stated != size and (stated > 1 or not size):
        models = [Models(name, stated)]
    return name, models


def with_kind(models: list[Models], unit: Line, section: str) -> tuple[Models, ...]:
    has_hull = _HULL.search(" ".join([unit.rest, *(line.text for line in unit.details)]))
    by_section = names.kind_by_heading(section)
    by_gear = "vehicle" if has_hull else "infantry"
    # A squad of "Night Walkers" is on foot.
    is_few = sum(one.count for one in models) <= _MOST_VEHICLES
    return tuple(
        replace(one, kind=by_section or (is_few and names.kind_by_name(one.name)) or by_gear)
        for one in models
    )


def _counted(name: str) -> Models | None:
    """A count may be given twice, as in "2x 10 Spearmen"."""
    count, name = names.split_count(name)
    each, name = names.split_count(name)
    return None if count is None else Models(name, count * (each or 1))


def _inline(text: str, unit: str) -> list[Models]:
    """Models among the equipment on a unit's own line."""
    items = (re.sub(r" ?\[.*", "", item).strip() for item in re.split(r",(?![^(\[]*[)\]])", text))
    counted = (_counted(item) for item in items if not _REMARK.match(item))
    return [one for one in counted if one and names.is_member(one.name, unit)]


def _listed(details: list[Line], unit: str, *, is_single: bool) -> list[Models]:
    lines = [line for line in details if not _REMARK.match(line.name)]
    entries = [(line, _counted(line.name.partition(":")[0])) for line in lines]
    counted = [one for _, one in entries if one]
    # A line that has a number, and equipment of its own, is a model in every style.
    is_nested = any(
        one and (line.details if _is_gear(one, unit) else _is_equipped(line)) for line, one in entries
    )
    is_all_models = is_nested or _are_models(counted, unit, is_single=is_single)
    has_squad = any(
        _unnumbered(line, unit, is_among_models=False) for line, one in entries if not one and line.details
    )
    models: list[Models] = []
    for line, one in entries:
        if one is None:
            models += _unnumbered(line, unit, is_among_models=is_all_models or (has_squad and not is_single))
        elif _is_gear(one, unit):
            models += [one] if is_nested and _is_equipped(line) else []
        elif (
            is_all_models or names.is_member(one.name, unit) or (not is_single and names.is_person(one.name))
        ):
            models.append(one)
    return models


def _is_equipped(line: Line) -> bool:
    return bool(line.details or line.rest)


def _is_gear(models: Models, unit: str) -> bool:
    return names.is_gear(models.name) and not names.is_member(models.name, unit)


def _are_models(counted: list[Models], unit: str, *, is_single: bool) -> bool:
    """Whether numbered lines with nothing under them are a squad's models, or one model's equipment."""
    if is_single:
        return False
    has_people = any(names.is_person(one.name) for one in counted)
    members = [one for one in counted if names.is_member(one.name, unit)]
    if any(_is_gear(one, unit) for one in counted):
        # Once the rank and file are found, a word that is not known is likelier to be one more weapon.
        return names.is_body(unit) and has_people and all(one.count == 1 for one in members)
    return (
        names.is_body(unit) or has_people or bool(members) or any(one.count > _MOST_ALIKE for one in counted)
    )


def _unnumbered(line: Line, unit: str, *, is_among_models: bool) -> list[Models]:
    """BattleScribe leaves out "1x", and puts models under the name of a choice between them."""
    inner = [one for one in _listed(line.details, unit, is_single=False) if names.is_member(one.name, unit)]
    if inner := inner or _inline(line.rest, unit):
        return inner
    name = line.name.partition(":")[0]
    if names.is_gear(name) or names.is_option(name):
        return []
    is_named_so = names.is_member(name, unit) or names.is_person(name)
    if _is_equipped(line) or _ARMED.search(name):
        return [Models(name)] if is_named_so or is_among_models else []
    return [Models(name)] if is_named_so and is_among_models else []
