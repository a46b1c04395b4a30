"""A spotting table gives the odds that counting every roll does, and says how."""

import itertools
import json
import random
from fractions import Fraction

import numpy as np
import pytest
import shapely

import deadground
from deadground import MapError
from deadground.formats.native import dgmap
from deadground.formats.native.house_rules import house_rules_from_text, load_house_rules, save_house_rules
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import adopting
from deadground.rules.visibility import View, judge, sees
from tests.boards import box, make_board

CLUB = """
extends = "true-sight"
[spotting]
use = "table"
dice = "2d6"
bands = ["6 in", "12 in", "24 in", "48 in"]
[spotting.needs]
foot.open = ["auto", 4, 7, 10]
foot.cover = [5, 8]
vehicles.open = "48 in"
[[spotting.modifiers]]
name = "Moving"
target = "moving"
roll = 2
[[spotting.modifiers]]
name = "Muzzle flash"
target = "fired"
bands = 1
"""
TABLE = {"use": "table", "dice": "2d6", "bands": [60, 120, 240, 480], "needs": {"any": {"open": [7] * 4}}}


def scene(distance=200, target=None, observer=None, table=None, house=None, **fields):
    units = [
        {"id": "a", "side": "blue", "at": [100, 500], **(observer or {})},
        {"id": "b", "side": "red", "at": [100 + distance, 500], **(target or {})},
    ]
    house_rules = {"spotting": TABLE | (table or {}), **(house or {})}
    return make_board(
        **{"rules": "true-sight", "metres_per_inch": 10, **fields}, units=units, house_rules=house_rules
    )


def needs(*arguments, **named):
    verdict = deadground.look(scene(*arguments, **named), "a", "b")
    return verdict.spot_needs or {0: "no", 1: "auto"}[verdict.spot_chance]


def area(kind, left=290, right=400):
    return {"kind": kind, "points": box(left, 400, right, 600)}


def club(distance, target=None, **fields):
    board = adopting(scene(distance, target, **fields), house_rules_from_text(CLUB))
    return deadground.look(board, "a", "b")


@pytest.mark.parametrize(("count", "sides"), [(1, 6), (1, 10), (2, 6), (3, 6), (1, 100), (2, 10)])
def test_the_odds_are_those_of_counting_every_roll(count, sides):
    rolls = [sum(roll) for roll in itertools.product(range(1, sides + 1), repeat=count)]
    dice = random.Random(sides)
    for _ in range(25):
        row = [dice.randint(0, count * sides + 2) for _ in range(dice.randint(1, 4))]
        added = dice.randint(-3, 3)
        nearer = dice.randint(-1, 2)
        times = dice.choice([0.5, 1, 2])
        distance = dice.choice([dice.uniform(1, 600), 120 * times])
        modifiers = [{"name": "A", "roll": added}, {"name": "B", "bands": nearer, "times": times}]
        table = {"dice": f"{count}d{sides}", "needs": {"foot": {"open": row}}, "modifiers": modifiers}
        board = scene(distance, table=table)
        band = sum(distance > edge * times for edge in TABLE["bands"])
        counted = max(band - nearer, 0)
        wins = [roll for roll in rolls if band < 4 and counted < len(row) and roll + added >= row[counted]]
        chance = Fraction(len(wins), len(rolls))
        verdict = deadground.look(board, "a", "b")
        assert verdict.spot_chance == pytest.approx(float(chance), abs=1e-12)
        assert verdict.spot_needs == (min(wins) if 0 < chance < 1 else None)
        assert verdict.reason == ("clear" if wins else "camouflage")
        assert deadground.view(board, "a").contains(100 + distance, 500) == bool(wins)


def test_a_d66_is_read_as_tens_and_units():
    verdict = deadground.look(scene(table={"dice": "D66", "needs": {"any": [61] * 4}}), "a", "b")
    assert verdict.spot_chance == pytest.approx(1 / 6)


def test_the_verdict_reads_out_the_row_the_band_each_modifier_and_the_odds():
    verdict = club(400, {"movement": "slow", "status": ["fired"]})
    assert verdict.steps[-5:-1] == [
        "Spotting: foot, in the open. 400 m is in band 4 (up to 480 m), "
        "but counts as band 3, which takes 7+.",
        "Moving: +2 to the roll.",
        "Muzzle flash: 1 band nearer.",
        "Needs 5+ on 2D6: 83%.",
    ]
    assert "Needs 7+ on 2D6: 58%." in club(200).steps
    assert json.loads(json.dumps(club(200).to_dict()))["spot_needs"] == 7


def test_a_plain_length_is_automatic_within_it_and_a_blocked_target_has_no_chance():
    assert [club(far, {"type": "afv"}).spot_chance for far in (480, 480.1)] == [1, 0]
    hidden = club(200, terrain=[area("building", 150, 200)])
    assert (hidden.reason, hidden.spot_chance, hidden.spot_needs) == ("blocked", 0, None)


def test_the_row_is_the_first_of_tags_type_foot_and_any():
    rows = {"any": 3, "foot": 4, "heavy-weapon": 5, "Sniper team": 6, "scout": 8}
    table = {"needs": {row: {"open": [roll] * 4} for row, roll in rows.items()}}
    targets = [{"type": "afv"}, {}, {"type": "heavy-weapon"}, {"tags": ["x", "sniper-team", "scout"]}]
    assert [needs(target=target, table=table) for target in targets] == [3, 4, 5, 6]
    assert needs(target={"type": "afv"}, table={"needs": {"foot": [7]}}) == "auto"


def test_the_column_is_the_first_of_terrain_hull_down_cover_and_open():
    columns = {"open": 3, "cover": 4, "hull-down": 5, "woods": 6, "field": 8, "trench": 9}
    table = {"needs": {"any": {column: [roll] * 4 for column, roll in columns.items()}}}
    kinds = ("water", "forest", "building", "rubble", "woods", "field")
    assert [needs(table=table, terrain=[area(kind)]) for kind in kinds] == [3, 4, 4, 4, 6, 8]
    assert needs(table=table, terrain=[{"kind": "trench", "points": [[300, 400], [300, 600]]}]) == 9
    lining = {
        "target": {"type": "afv"},
        "terrain": [{"kind": "wall", "height": 1, "points": [[297, 400], [297, 600]]}],
        "house": {"cover": {"use": "positions"}},
    }
    assert needs(table=table, **lining) == 5
    del table["needs"]["any"]["hull-down"]
    assert needs(table=table, **lining) == 4


LIT = {"terrain": [area("light")], "conditions": {"time": "01:00"}}


@pytest.mark.parametrize(
    ("condition", "met", "unmet"),
    [
        ({"target": "fast"}, {"target": {"movement": "fast"}}, {"target": {"movement": "slow"}}),
        ({"target": "Dug in"}, {"target": {"status": ["dug-in"]}}, {"observer": {"status": ["dug-in"]}}),
        ({"observer": "recon"}, {"observer": {"traits": ["recon"]}}, {"target": {"traits": ["recon"]}}),
        ({"observer": ["afv", "radar"]}, {"observer": {"tags": ["radar"]}}, {}),
        ({"weather": "mist"}, {"conditions": {"weather": "mist"}}, {}),
        ({"light": "night"}, {"conditions": {"time": "01:00"}}, LIT),
        ({"light": "lit"}, LIT, {"conditions": {"time": "01:00"}}),
        ({"higher": True}, {"terrain": [area("contour", 0, 101)]}, {}),
        ({"observer": "higher"}, {"observer": {"elevation": 3}}, {"target": {"elevation": 3}}),
        ({"target": "foot", "weather": "fog"}, {"conditions": {"weather": "fog"}}, {}),
    ],
)
def test_a_modifier_applies_when_its_conditions_hold(condition, met, unmet):
    table = {"modifiers": [{"name": "Bonus", "roll": 2, **condition}]}
    assert (needs(table=table, **met), needs(table=table, **unmet)) == (5, 7)


def test_the_snow_s_bonus_can_be_a_modifier():
    table = {"modifiers": [{"name": "Snow", "roll": "acquisition"}]}
    found = [
        needs(target={"snow_camouflage": worn}, table=table, conditions={"snow": True})
        for worn in ("full", "partial", "none")
    ]
    assert (found, needs(table=table)) == ([7, 6, 5], 7)


def test_a_model_that_is_partly_hidden_is_read_from_the_cover_column():
    table = {"needs": {"any": {"open": [3] * 4, "cover": [9, 9, 9]}}}
    for distance, roll in ((200, 9), (300, "no")):
        wall = {"kind": "wall", "height": 1, "points": [[80 + distance, 400], [80 + distance, 600]]}
        assert needs(distance, table=table, rules="skirmish", terrain=[wall]) == roll
        context = RulesContext(scene(distance, table=table, rules="skirmish", terrain=[wall]))
        observer, target = context.board.units
        assert sees(context, observer, target, np.array([target.at], float)).tolist() == [roll != "no"]


@pytest.mark.parametrize("rules", ["true-sight", "contours", "skirmish"])
def test_the_shading_agrees_with_the_ruler_in_cover_and_out_of_it(rules):
    table = {"needs": {"foot": {"open": [3, 4, 5, 6], "cover": [7, 8], "field": [9], "trench": [9]}}}
    terrain = [
        area("rubble", 150, 260),
        area("field", 300, 400),
        {"kind": "trench", "points": [[0, 300], [500, 380]]},
    ]
    context = RulesContext(scene(table=table, rules=rules, terrain=terrain, observer={"facing": 60}))
    observer, target = context.board.units
    points = np.random.default_rng(1).uniform((0, 200), (650, 700), (500, 2))
    verdicts = judge(
        context, observer, [target.replace(at=tuple(at)) for at in points.tolist()], explain=False
    )
    shaded = shapely.contains_xy(View(context, [observer], target, draft=False).seen, *points.T)
    assert np.mean(shaded != [verdict.seen for verdict in verdicts]) <= 0.015


def test_bands_and_needs_together_replace_a_rule_set_s_table_and_less_amends_it():
    moving_tank = {"type": "afv", "movement": "slow"}
    assert needs(target=moving_tank, rules="spotting") == 7
    board = scene(1500, moving_tank, rules="spotting").replace(house_rules={"spotting.needs.foot.open": [2]})
    assert deadground.look(board, "a", "b").spot_needs == 8 - 2


def test_a_table_survives_a_map_and_a_house_rules_file(tmp_path):
    rules = house_rules_from_text(CLUB)
    save_house_rules(rules, tmp_path / "club.toml")
    assert load_house_rules(tmp_path / "club.toml") == rules
    board = adopting(scene(), rules)
    assert dgmap.from_text(dgmap.to_text(board)) == board
    assert deadground.look(scene(), "a", "b", tmp_path / "club.toml").steps == club(200).steps


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"needs": {"foot": {"open": [3, 4, 5, 6, 7]}}}, "spotting.needs.foot.open: band 5: has a roll, but"),
        ({"needs": {"foot": {"open": [3, "", 5]}}}, "spotting.needs.foot.open: band 2: expected a roll"),
        ({"needs": {"foot": {"open": [3, 4.5]}}}, "foot.open: band 2: expected a whole number"),
        ({"needs": {"foot": {"open": 7}}}, "foot.open: expected a list of rolls, or a length"),
        ({"needs": {"foot": {"wods": [7]}}}, 'foot.wods: unknown column "wods"; did you mean "woods"'),
        ({"needs": {"foot": {"hedge": [7]}}}, "foot.hedge: a unit cannot be in a hedge"),
        ({"needs": {"foot": {"open": [7]}, "Foot": {"Open": [7]}}}, "Foot.Open: is given twice"),
        ({"needs": {f"r{n}": [] for n in range(201)}}, "has 201 rows (the limit is 200)"),
        ({"needs": [1]}, "spotting.needs: expected a row and a column"),
        ({"bands": ["6 in", "50 m", 70, 80]}, 'spotting.bands: band 2: "50 m" must be longer than "6 in"'),
        ({"bands": ["6 in", "far"]}, 'spotting.bands: band 2: "far" is not a length'),
        ({"bands": list(range(1, 26))}, "has 25 bands (the limit is 24)"),
        ({"dice": "2x6"}, "spotting.dice: expected dice such as"),
        ({"dice": "d1"}, "must have from 2 to 1,000 sides"),
        ({"dice": "1000000d6"}, "must have from 1 to 10 dice"),
        ({"dise": "d6"}, 'did you mean "spotting.dice"'),
        (
            {"modifiers": [{"name": "Rain", "weather": "rian", "roll": 1}]},
            'modifier 1 ("Rain"): weather: unk',
        ),
        ({"modifiers": [{"name": "Idle", "target": "moving"}]}, 'modifier 1 ("Idle"): has no effect'),
        ({"modifiers": [{"rol": 1}]}, 'did you mean "roll"'),
        ({"modifiers": [{"times": 0}]}, "times: expected a number above 0"),
        ({"modifiers": {"roll": 1}}, "begin each with [[spotting.modifiers]]"),
    ],
)
def test_a_bad_table_is_refused_by_its_cell(table, message):
    with pytest.raises(MapError) as refusal:
        scene(table=table)
    assert message in str(refusal.value)
