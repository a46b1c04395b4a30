"""Turns a roster's everyday words for weapons, statuses and traits into a unit's fields."""

from typing import Any, get_args

from deadground.formats.exchange.summary import Summary
from deadground.formats.roster.columns import WORD_LISTS
from deadground.formats.roster.vocabulary import is_misspelt, kind_by_calibre, weapon_called
from deadground.model.forces.units import WeaponKind
from deadground.text.words import quoted, same_word


def settle_words(fields: dict[str, Any], summary: Summary) -> None:
    """Words that the rules do not have are kept. A misspelling of one that they do is left to be refused."""
    _settle_weapon(fields.get("weapon", {}), summary)
    for name, known in WORD_LISTS.items():
        for word in list(fields.get(name, ())):
            if not (same_word(word, known) or is_misspelt(word, known)):
                fields[name].remove(word)
                fields["notes"] = "; ".join(filter(None, (fields.get("notes"), word)))
                summary.skip(quoted(word), "no rule reads it, so it is kept as a note")


def _settle_weapon(weapon: dict[str, Any], summary: Summary) -> None:
    name = weapon.get("kind")
    if name is None or same_word(name, get_args(WeaponKind)):
        return
    called = weapon_called(name)
    if not called and is_misspelt(name, get_args(WeaponKind)):
        return
    del weapon["kind"]
    # A column of calibres or of names says more.
    for field, value in {"name": name, **called}.items():
        weapon.setdefault(field, value)
    if "kind" not in weapon:
        weapon["kind"] = kind_by_calibre(weapon.get("calibre", 0))
        summary.assume(f"The weapon {quoted(name)} is taken as {weapon['kind']}.")
