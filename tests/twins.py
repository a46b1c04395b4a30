"""Seeded games that differ only in what Blue cannot know."""

import json
import random

from deadground.formats.native import dgmap
from tests.boards import box, make_board
from tests.games import game

# Fields that Blue may know. Every other field must have an entry in the tables of secrets below.
PUBLIC_OF_MAP = {
    *("name", "size", "metres_per_inch", "length_unit", "grid", "grid_style", "unit_style", "turn_minutes"),
    *("rules", "house_rules", "rules_name", "terrain_types", "conditions", "place", "attribution"),
    *("ground", "terrain", "spot_heights", "surveys", "backdrop", "viewer", "contact_markers"),
}
PUBLIC_OF_ENEMY = {
    *("side", "seen_as", "type", "at", "facing", "turret", "base", "radius", "height", "storey", "elevation"),
    *("movement", "drawing", "arrives"),
}


def _word(dice):
    return f"secret{dice.randrange(10**6)}"


def _hidden_place(dice):
    return [dice.uniform(1300, 1900), dice.uniform(100, 700)]


def _hidden_unit(dice, **fields):
    kind = dice.choice(["infantry", "afv", "vehicle"])
    return {"side": "red", "name": _word(dice), "type": kind, "at": _hidden_place(dice), "noise": 0, **fields}


# For the scout, which Blue sees on turn 1.
SECRETS_OF_ENEMY = {
    "id": _word,
    "name": _word,
    "group": _word,
    "notes": _word,
    "another tool's field": _word,
    "instrument": lambda dice: "optics",
    "traits": lambda dice: ["veteran"],
    "status": lambda dice: ["closed-up"],
    "tags": lambda dice: [_word(dice)],
    "move": lambda dice: dice.uniform(10, 2000),
    "weapon": lambda dice: {"kind": "lmg", "name": _word(dice), "range": dice.uniform(10, 900)},
    "firing_arc": lambda dice: {"axis": dice.uniform(0, 360)},
    "searchlight": lambda dice: {"range": dice.uniform(10, 900)},
    "noise": lambda dice: 0.001,
    "snow_camouflage": lambda dice: "full",
    "sight_range": lambda dice: dice.randint(1, 3),
    "deterioration": lambda dice: dice.randint(1, 19),
    "camouflage": lambda dice: dice.randint(1, 9),
    "skill": lambda dice: dice.randint(1, 5),
    "evasion": lambda dice: dice.randint(1, 5),
    "route": lambda dice: [_hidden_place(dice)],
    "letter": lambda dice: dice.choice("XYZ"),
    "points": lambda dice: dice.randint(1, 99),
}


def _more_units(dice, fields):
    for _ in range(dice.randint(1, 5)):
        fields["units"].insert(dice.randint(0, len(fields["units"])), _hidden_unit(dice))
    fields["units"].append(_hidden_unit(dice, at=[600, 1000], arrives=9))


def _third_side(dice, fields):
    fields["sides"].insert(0, {"id": "partisans", "name": _word(dice)})
    fields["units"].insert(0, _hidden_unit(dice, side="partisans"))


def _group(dice, fields):
    fields["groups"] = [{"id": "ring", "name": _word(dice), "orders": _word(dice)}]
    fields["units"] += [_hidden_unit(dice, group="ring") for _ in range(2)]


def _turns(dice, fields):
    x, y = _hidden_place(dice)
    smoke = {"kind": "smoke", "name": _word(dice), "height": 3, "points": box(x, y, x + 50, y + 50)}
    fields["turns"][0] |= {"name": _word(dice), "add": {"terrain": [smoke], "units": [_hidden_unit(dice)]}}
    fields["turns"][0]["moves"]["decoy"] = {"at": _hidden_place(dice), "via": [_hidden_place(dice)]}
    fields["units"].append(_hidden_unit(dice, id="decoy"))
    fields["turns"][2]["moves"] = {"scout": {"at": _hidden_place(dice), "via": [_hidden_place(dice)]}}
    fields["turns"][1]["messages"] = {"red": _word(dice)}
    fields["turns"][1]["plan"] = _word(dice)


def _note(dice):
    return {"kind": "text", "text": _word(dice), "points": [[dice.uniform(0, 2000), dice.uniform(0, 2000)]]}


def _set(name, make):
    return lambda dice, fields: fields.update({name: make(dice)})


SECRETS_OF_MAP = {
    "units": _more_units,
    "sides": _third_side,
    "groups": _group,
    "turns": _turns,
    "briefing": _set("briefing", lambda dice: {"referee": _word(dice), "sides": {"red": _word(dice)}}),
    "annotations": _set("annotations", lambda dice: [_note(dice)]),
    "figures": _set("figures", lambda dice: [{"name": _word(dice), "annotations": [_note(dice)]}]),
    "themes": _set("themes", lambda dice: {f"{_word(dice)}.toml": {}}),
    "kit": _set("kit", lambda dice: {"name": _word(dice), "pieces": []}),
    "checks": _set("checks", lambda dice: {"dismissed": [{"code": "outside-zone", "ids": [_word(dice)]}]}),
    "must": _set("must", lambda dice: [{"observer": "post", "target": "scout", "seen": False}]),
    "pending_orders": _set(
        "pending_orders",
        lambda dice: {side: {"text": _word(dice), "message": _word(dice)} for side in ("red", "blue")},
    ),
    "another tool's field": _set("orders", _word),
    "another tool's field of a piece": lambda dice, fields: fields["terrain"][0].update(mined=_word(dice)),
}


def twin(seed=None):
    """With no seed, the plain game. Seed 0 changes every secret, and any other about half of them."""
    fields = json.loads(dgmap.to_text(game()))
    scout = fields["units"][1]
    scout["drawing"] = "figure"
    if seed is None:
        return make_board(**fields)
    dice = random.Random(seed)
    for change in SECRETS_OF_MAP.values():
        if not seed or dice.random() < 0.5:
            change(dice, fields)
    scout |= {name: make(dice) for name, make in SECRETS_OF_ENEMY.items() if not seed or dice.random() < 0.5}
    return make_board(**json.loads(json.dumps(fields).replace('"scout"', json.dumps(scout["id"]))))
