"""The manual's pages on the rules say what the data and the code do."""

import json
import re

import pytest
from PySide6.QtGui import QImage

import deadground
from deadground.bundled import MAPS
from deadground.cli import main
from deadground.formats.native import dgmap
from deadground.rules.parts import PARTS
from deadground.rules.rulesets import house_rule_keys, rule_set, rule_set_ids
from deadground.rules.verdict import REASON_WORDS
from tests.boards import box, make_board
from tests.manual import DOCS, code_blocks, rows_under, tables, text_of

RULES = DOCS / "rules"
OVERVIEW = RULES / "README.md"
HOUSE_RULES = DOCS / "house-rules.md"
PAGES = [*sorted(RULES.glob("*.md")), HOUSE_RULES]
FIGURE_MAPS = [*sorted(MAPS.glob("*.dgmap")), *sorted((RULES / "maps").glob("*.dgmap"))]
KEYS = house_rule_keys()


def number(cell):
    return float(re.match(r"[-+]?[\d.]+", cell)[0])


def assert_shows(cell, key):
    parameter = KEYS[key]
    assert cell.endswith(" †") == parameter.is_house, key
    if isinstance(parameter.default, str | bool):
        assert cell.removesuffix(" †") == json.dumps(parameter.default).strip('"'), key
    else:
        assert number(cell) == pytest.approx(parameter.default, abs=1e-4), key


def verdict_between(rules, distance, target, terrain=()):
    units = [{"id": "a", "at": [0, 50]}, {"id": "b", "at": [distance, 50], **target}]
    return deadground.look(make_board(rules=rules, terrain=list(terrain), units=units), "a", "b")


def test_the_house_rules_page_gives_each_slot_its_choices():
    shown = {row["Key"]: row["Choices"] for row in rows_under(HOUSE_RULES, "Key", "Choices")}
    assert shown == {f"{slot}.use": ", ".join(KEYS[f"{slot}.use"].choices) for slot in PARTS}


def test_the_json_and_toml_examples_both_deepen_the_woods(tmp_path):
    scene = {
        "terrain": [{"kind": "woods", "points": box(0, 0, 500, 500)}],
        "units": [{"id": "a", "at": [100, 100]}, {"id": "b", "at": [240, 100]}],
    }
    plain = make_board(rules="contours", **scene)
    file = tmp_path / "club.toml"
    file.write_text(code_blocks(HOUSE_RULES, "toml")[0])
    housed = dgmap.from_fields(json.loads(code_blocks(HOUSE_RULES, "json")[0]) | scene)
    assert not deadground.look(plain, "a", "b").seen
    assert deadground.look(housed, "a", "b").state == "observed"
    assert deadground.look(plain, "a", "b", rules=file).state == "observed"


def test_every_number_beside_a_key_is_the_default():
    rows = [row for page in PAGES for table in tables(page) for row in table if "Default" in row]
    assert rows
    for row in rows:
        assert_shows(row["Default"], row["Key"])


# By page, words in which each key stands for its default.
QUOTED = {
    "README": [
        "A contour is {ground.contour} m",
        "{ground.model_contour} mm on a model building",
        "a hedge or wall {ground.height.hedge}, and bocage {ground.height.bocage};",
        "a hedge or wall {ground.height.wall},",
        "trees {ground.height.woods}, and a built-up area {ground.height.built-up} †",
        "trees {ground.height.forest},",
        "trees {ground.height.jungle},",
        "a building {ground.storeys} storeys, each {ground.storey} of a contour",
        "smoke {ground.height.smoke} at its upwind end, sloping evenly to {ground.height.smoke_end} downwind",
    ],
    "contours": [
        "{range.category.normal} m for normal, {range.category.A} m for A, {range.category.B} m for B",
        "{range.category.C} m for C",
        "Infantry see {arcs.half_width.infantry}° to either side",
        "vehicles {arcs.half_width.frontal}°, and a suppressed AFV {arcs.half_width.suppressed}°",
        "by {foliage.fired.small} for a rifle",
        "by {foliage.fired.large} for a gun",
        "otherwise by {foliage.fired.medium}.",
        "{snow.acquisition.full} for `full`, {snow.acquisition.partial} for `partial`",
        "{snow.acquisition.none} for `none`",
    ],
    "optics": [
        "begins at {range.begins.dawn}:00, day at {range.begins.day}:00",
        "again at {range.begins.dusk}:00, and night at {range.begins.night}:00",
        "{arcs.half_width.closed_hull}° to either side of its hull, and {arcs.half_width.turret}°",
        "all foot within {arcs.blind.all_round} m",
        "turret's arc within {arcs.blind.off_turret} m †",
        "seen into for {foliage.depth.woods} m, wild forest for {foliage.depth.forest} m",
        "jungle for {foliage.depth.jungle} m and a built-up area for {foliage.depth.built-up} m †",
        "only within {hiding.seen_within.foot} m",
        "vehicle within {hiding.seen_within.vehicle} m",
        "Camouflaged foot are revealed within {hiding.revealed_within.camouflaged_foot} m",
        "Other foot are revealed within {hiding.revealed_within.foot_in_open} m",
        "vehicle is revealed within {hiding.revealed_within.camouflaged_vehicle} m",
        "revealed within {hiding.revealed_within.vehicle} m, and so is a plain one †",
    ],
    "signature": [
        "foot {sound.moving.foot}, fast foot {sound.moving.fast_foot},",
        "a soft vehicle {sound.moving.vehicle} and an AFV {sound.moving.afv}.",
        "a rifle {sound.firing.rifle}, an LMG {sound.firing.lmg}, an HMG or mortar {sound.firing.hmg},",
        "mortar {sound.firing.mortar}, a gun up to {sound.large_gun} mm {sound.firing.gun},",
        "recoilless gun or rocket {sound.firing.recoilless},",
        "rocket {sound.firing.rocket}, and a bigger gun {sound.firing.large_gun}.",
    ],
    "skirmish": [
        "within {hiding.detected_within.foot} inches, or {hiding.detected_within.gone_to_ground} if",
    ],
}


@pytest.mark.parametrize("page", QUOTED)
def test_a_page_quotes_the_defaults(page):
    text = " ".join(text_of(RULES / f"{page}.md").split())
    for words in QUOTED[page]:
        assert re.sub("{(.*?)}", lambda key: f"{KEYS[key[1]].default:.4g}", words) in text


def test_the_eye_s_range_chart_is_whole_and_matches_the_data():
    shown = {
        f"range.distance.{row['Light']}.{column}.{row['Instrument']}": row[column]
        for row in rows_under(RULES / "optics.md", "Instrument", "Light")
        for column in list(row)[2:]
    }
    assert len(shown) == 30
    for key, cell in shown.items():
        assert_shows(cell, key)


def test_each_better_instrument_sees_one_rung_further():
    chart = {key: one.default for key, one in KEYS.items() if one.table == "range.distance"}
    ladder = sorted(set(chart.values()))
    assert ladder[-3:] == [7500, 15000, 30000]
    for key in (key for key in chart if key.endswith(".eye")):
        for rungs, instrument in enumerate(("optics", "rangefinder-1m", "rangefinder-3m"), 1):
            shown = ladder[ladder.index(chart[key]) + rungs]
            actual = chart[key.removesuffix("eye") + instrument]
            assert actual == shown if chart[key] else actual <= shown, key


@pytest.mark.parametrize(
    ("page", "heading", "table"),
    [("optics", "Column", "range.column"), ("contours", "Category", "range.weather")],
)
def test_every_weather_is_in_its_right_row(page, heading, table):
    shown = {
        f"{table}.{weather.removesuffix(' †')}": (row[heading], weather.endswith("†"))
        for row in rows_under(RULES / f"{page}.md", heading, "Weather")
        for weather in row["Weather"].split(", ")
    }
    assert shown == {key: (one.default, one.is_house) for key, one in KEYS.items() if one.table == table}


@pytest.mark.parametrize(
    ("page", "columns"),
    [
        ("contours", {"Limit A": "foliage.depth.{}", "Limit B": "foliage.outside.{}"}),
        ("optics", {"First shot": "shots.penalty.{}.first", "Later shots": "shots.penalty.{}.later"}),
    ],
)
def test_the_tables_by_terrain_match_the_data(page, columns):
    for row in rows_under(RULES / f"{page}.md", "Terrain", *columns):
        for heading, key in columns.items():
            assert_shows(row[heading], key.format(row["Terrain"]))


def test_the_dead_ground_chart_matches_the_data():
    for row in rows_under(RULES / "contours.md", "h"):
        for higher in range(int(row["h"]) + 1, 7):
            assert_shows(row[f"H = {higher}"], f"relief.printed.obstacle_{row['h']}.from_{higher}")


def test_the_table_of_sound_ranges_is_what_the_rules_give():
    for row in rows_under(RULES / "signature.md", "Noise"):
        noise, *ranges = map(number, row.values())
        for count, expected in enumerate(ranges):
            walls = [{"kind": "wall", "points": [[x, 0], [x, 100]]} for x in (20, 40, 60)[:count]]
            assert verdict_between("signature", 100, {"noise": noise}, walls).sound_range == expected


def test_the_table_of_squares_is_what_the_rules_give():
    for row in rows_under(RULES / "fog.md", "Square"):
        square, sight, *answers = row.values()
        for camouflage, answer in zip((0, 50, 80), answers, strict=True):
            verdict = verdict_between("fog", int(square) * 100, {"camouflage": camouflage})
            assert (verdict.sight, verdict.seen) == (number(sight), answer == "yes")


def test_the_table_of_brackets_is_what_the_rules_give():
    hidden = {"traits": ["stealth"], "status": ["gone-to-ground"]}
    smoke = [{"kind": "smoke", "points": box(20, 0, 40, 100)}]
    scenes = {
        1: ({"status": ["marked"]}, []),
        0: ({}, []),
        -1: ({}, smoke),
        -2: (hidden, []),
        -3: (hidden, smoke),
    }
    for row in rows_under(RULES / "warstrike.md", "Visibility", "Bonus 0"):
        visibility, *ends = map(number, row.values())
        for bonus, inches in enumerate(ends):
            at_end, past = (
                verdict_between("warstrike", inches * 50 + x, *scenes[visibility]) for x in (0, 1)
            )
            assert (at_end.visibility, at_end.evasion_bonus, past.evasion_bonus) == (
                visibility,
                bonus,
                bonus + 1,
            )


def test_the_overview_gives_each_set_its_parts():
    rows = {row.pop("Set"): row for row in rows_under(OVERVIEW, "Set")}
    extras = rows_under(OVERVIEW, "Slot")
    assert list(rows) == list(rule_set_ids())
    for name, row in rows.items():
        rules = rule_set(name)
        cells = row | {one["Slot"]: KEYS[f"{one['Slot']}.use"].choices[0] for one in extras}
        cells |= {one["Slot"]: one["Part"] for one in extras if name in one["Filled in"]}
        shown = {slot: re.search(r"[\w-]+", cell)[0] for slot, cell in cells.items()}
        assert shown == {slot: rules.part_name(slot) for slot in PARTS}
        assert {slot for slot, cell in row.items() if "†" in cell} == set(rules.house_slots)


def test_the_overview_names_every_field_and_reason_of_a_verdict():
    board = deadground.load(MAPS / "mill-ridge.dgmap")
    given = {
        key for name in rule_set_ids() for key in deadground.look(board, "panther", "t34", name).to_dict()
    }
    assert {field for row in rows_under(OVERVIEW, "Field") for field in row["Field"].split(", ")} == given
    assert [row["reason"] for row in rows_under(OVERVIEW, "reason")] == [*REASON_WORDS, "clear"]


def test_the_overview_quotes_the_command_line_truly(capsys, monkeypatch):
    command, printed = code_blocks(OVERVIEW, "console")[0].split("\n", 1)
    monkeypatch.chdir(DOCS.parent)
    assert main(command.split()[2:]) == 0
    assert capsys.readouterr().out == printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_plain_markdown(page):
    assert not re.search("<[a-zA-Z/]", text_of(page))


@pytest.mark.parametrize("name", rule_set_ids())
def test_a_rule_set_has_an_illustrated_page(name):
    assert "](pictures/" in text_of(RULES / f"{name}.md")


def test_the_pictures_are_those_that_the_maps_rebuild_and_the_pages_show(tmp_path, qapp):
    """To rebuild them, run these in the project's folder. `pngquant` only makes them smaller.

    deadground render maps/*.dgmap docs/rules/maps/*.dgmap --all-figures --width 760 -o docs/rules/pictures
    pngquant --nofs --strip --ext .png --force 96 docs/rules/pictures/*.png

    Mill Ridge and Dead Ground need 160 colours to keep those of their badges.
    """
    for path in FIGURE_MAPS:
        assert main(["render", str(path), "--all-figures", "--width", "190", "-o", str(tmp_path)]) == 0
    stored = list((RULES / "pictures").iterdir())
    pages = [*PAGES, RULES.parent / "checking.md"]
    shown = {name for page in pages for name in re.findall(r"\((?:rules/)?pictures/(.*?)\)", text_of(page))}
    assert {path.name for path in stored} == {path.name for path in tmp_path.iterdir()} == shown
    for path in stored:
        assert 0 < QImage(str(path)).width() <= 760, path.name
        assert path.stat().st_size < 200_000, path.name


@pytest.mark.parametrize(
    ("name", "outcomes"),
    [
        ("touching", {"lining": "cover", "behind": "blocked", "back": "open"}),
        ("crests", {"behind": "hull-down", "turret": "turret-down", "rim": "hull-down", "back": "blocked"}),
        ("dead-ground", {"hidden": "blocked", "seen": "open"}),
        ("hatches", {"close": "blind-spot", "far": "clear", "turret": "clear", "rear": "arc"}),
        ("own-stretch", {"beyond": "blocked"}),
        ("true-heights", {"tank": "clear", "men": "blocked"}),
    ],
)
def test_a_figure_shows_what_its_page_says(name, outcomes):
    board = deadground.load(RULES / "maps" / f"{name}.dgmap")
    verdicts = {unit.id: deadground.look(board, board.units[0].id, unit.id) for unit in board.units[1:]}
    assert {unit: (one.seen and one.cover) or one.reason for unit, one in verdicts.items()} == outcomes
