"""Which selections of a BattleScribe tree are models.

A catalogue may give any entry the type `unit`, `model` or `upgrade`, so profiles and names count too.
"""

import re
from dataclasses import replace

from deadground.formats.roster.armies import names
from deadground.formats.roster.armies.army import Models
from deadground.formats.roster.armies.tree import Node, children, descendants, entry_name, name_of, number_of

_MODEL_PROFILE = re.compile(r"\W*\d*\W*(unit|model|operative|fighter)s?( (stat|profile)s?)?\W*", re.I)
# Some games give a mount a profile of one of these types too.
_BODY_PROFILE = re.compile(
    r"\W*\d*\W*(hero|warrior|character|infantry|troop|vehicle|walker|monster|creature|war ?machine)s?\W*",
    re.I,
)
_MOVES = {"m", "move", "movement", "mv", "speed", "sp", "spd", "adv", "quality"}
_LASTS = {"w", "wounds", "t", "toughness", "health", "hp", "defence", "defense", "def", "armour", "save"}
_TYPE_FIELDS = ("type", "unit type", "model type", "troop type")
_MOST_TAGS = 20


def models_in(selection: Node, *, is_paid: bool) -> list[Models]:
    """The models of a top-level selection. An option has none."""
    if found := _models(selection, ()):
        return found
    return [_own(selection, ())] if is_paid and not _is_option(selection) else []


def _models(node: Node, above: tuple[Node, ...]) -> list[Models]:
    """`above` are the selections that hold it, the nearest first."""
    if not number_of(node):
        return []
    inner = [models for one in children(node, "selections") for models in _models(one, (node, *above))]
    if not _is_model(node, above) or (inner and _only_holds(node, inner)):
        return inner
    return [_own(node, above), *inner]


def _is_model(node: Node, above: tuple[Node, ...]) -> bool:
    is_typed = node.get("type") in ("model", "unit")
    profiles = _stat_profiles(node)
    if not above:
        return is_typed or bool(profiles)
    count, name = names.split_count(entry_name(node))
    carrier = next((one for one in above if one.get("type") == "model"), None)
    if any(names.is_same(name, entry_name(it)) for one in above for it in _stat_profiles(one)):
        # A unit often holds the profiles of all its models, and of their mounts.
        return not _is_mount(node, above) and (is_typed or not carrier or number_of(node) > 1 or bool(count))
    if profiles:
        is_plain = any(_MODEL_PROFILE.fullmatch(_type_name(one)) for one in profiles)
        return (is_typed or is_plain or not carrier) and not _is_mount(node, above)
    if not is_typed:
        return bool(count) and (names.is_same(name, entry_name(above[0])) or names.is_same(name, "models"))
    if _is_weapon(node, name, above) or _is_mount(node, above):
        return False
    is_crew = names.is_member(name, entry_name(carrier or node)) or names.is_person(name)
    return (
        not carrier
        or is_crew
        or number_of(node) > 2 * number_of(carrier)
        or bool(children(node, "selections"))
    )


def _only_holds(node: Node, inner: list[Models]) -> bool:
    """Whether it is a name for the models in it, as a squad is and a leader with two drones is not."""
    name = names.split_count(entry_name(node))[1]
    if names.is_body(name) or any(names.is_member(models.name, name) for models in inner):
        return True
    if node.get("type") == "model":
        return not _stat_profiles(node) and any(map(_stat_profiles, descendants(node, "selections")))
    own = [one for one in _stat_profiles(node) if names.is_same(entry_name(one), name)]
    typed = (one for one in descendants(node, "selections") if one.get("type") == "model")
    # With a profile in its own name it is a model, unless that profile is there for the models in it.
    return not own or name.endswith(("s", "men")) or not all(map(_stat_profiles, typed))


def _own(node: Node, above: tuple[Node, ...]) -> Models:
    count, name = names.split_count(entry_name(node))
    line = (node, *above)
    kinds = (names.kind_among(_type_words(one)) for one in line)
    tags = dict.fromkeys(filter(None, (name.casefold() for one in line for name in _categories(one))))
    models = Models(
        name_of(node) if node.get("customName") else name,
        number_of(node) * (count or 1),
        next(filter(None, kinds), "infantry"),
        tuple(tags)[:_MOST_TAGS],
    )
    is_nameless = above and names.is_same(name, "models")
    return replace(models, name=name_of(above[0])) if is_nameless else models


def _type_name(profile: Node) -> str:
    # The second is from before BattleScribe 2.02.
    return str(profile.get("typeName") or profile.get("profileTypeName") or "")[:200]


def _stat_profiles(node: Node) -> list[Node]:
    """Its profiles that describe a model, and not a weapon or a rule."""

    def describes_model(profile: Node) -> bool:
        fields = {entry_name(one).casefold() for one in children(profile, "characteristics")}
        kind = _type_name(profile)
        is_named = _MODEL_PROFILE.fullmatch(kind) or _BODY_PROFILE.fullmatch(kind)
        is_table = re.search("damage|track|wound", kind, re.IGNORECASE)
        return bool(is_named or (fields & _MOVES and fields & _LASTS and not is_table))

    return list(filter(describes_model, children(node, "profiles")))


def _categories(node: Node) -> list[str]:
    return list(map(name_of, children(node, "categories")))


def _type_words(node: Node) -> list[str]:
    profiles = _stat_profiles(node)
    stated = (
        str(one.get("$text") or one.get("value") or "")[:200]
        for profile in profiles
        for one in children(profile, "characteristics")
        if entry_name(one).casefold() in _TYPE_FIELDS
    )
    return [
        *_categories(node),
        *(word for text in stated for word in text.split(",")),
        *map(_type_name, profiles),
    ]


def _is_weapon(node: Node, name: str, above: tuple[Node, ...]) -> bool:
    """For a selection that has the type `model`, and no model's profile."""
    holder = above[0]
    is_carried = holder.get("type") == "model"
    if not is_carried and (children(node, "selections") or names.gives_name(name, entry_name(holder))):
        return False
    weapons = (one for one in children(node, "profiles") if "weapon" in _type_name(one).casefold())
    others = (
        one for one in children(holder, "selections") if one.get("type") == "model" or _stat_profiles(one)
    )
    has_bearer = (
        is_carried or _stat_profiles(holder) or any(not names.is_gear(entry_name(it)) for it in others)
    )
    is_named_so = names.is_gear(name) or any(names.is_same(entry_name(one), name) for one in weapons)
    return bool(has_bearer) and is_named_so


def _is_mount(node: Node, above: tuple[Node, ...]) -> bool:
    """A mount and its rider are one model."""
    name = entry_name(node)
    if names.is_member(names.split_count(name)[1], entry_name(above[0])):
        return False
    labels = [str(node.get("group") or "")[:200], *_categories(node), *map(_type_name, _stat_profiles(node))]
    is_ridden = node.get("type") != "model" or above[0].get("type") == "model"
    return any(names.is_same(label, "mount") for label in labels) or (is_ridden and names.is_mount(name))


def _is_option(selection: Node) -> bool:
    """For something paid for that shows no model."""
    categories = " ".join(_categories(selection))
    if names.says(categories, "roles"):
        return False
    return names.says(f"{categories} {entry_name(selection)}", "options")
