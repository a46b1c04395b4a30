import json
import math

import pytest
import shapely

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, import_file, importer_for
from deadground.rules.coherency import strays
from tests.boards import box, make_board
from tests.formats.exchange.army_texts import STYLES
from tests.formats.exchange.roster_files import pick, points, xml


@pytest.fixture
def imported(tmp_path):
    def imported(content, name="army.txt", into=None, **options):
        (file := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return import_file(file, into, ImportOptions(**options))

    return imported


@pytest.fixture(params=["ros", "json"])
def listed(request, imported):
    def listed(*selections, total=(), **options):
        roster = {"name": "Mine", "costs": list(total), "forces": [{"selections": list(selections)}]}
        text = xml("roster", roster) if request.param == "ros" else json.dumps({"roster": roster})
        return imported(text, f"army.{request.param}", **options)

    return listed


def body(name, kind, number=1, *inner, profile="Unit", **more):
    """A selection with a profile in its own name."""
    return pick(name, kind, number, *inner, profiles=[{"name": name, "typeName": profile}], **more)


def among(*names):
    return [{"name": name} for name in names]


STATS = [{"name": "Imp", "typeName": "Card", "characteristics": among("Move", "Wounds")}]
OLD_STATS = [{"name": "Imp", "profileTypeName": "Unit"}]
PIKEMAN = [{"name": "Pikeman", "typeName": "Unit"}]
SIZES = {
    "upgrades": (5, pick("Pikemen", "unit", 1, body("Pikeman", "upgrade", 4), body("Corporal", "upgrade"))),
    "upgrade and models": (5, pick("Pikes", "unit", 1, pick("Pikeman", "model", 4), body("Boss", "upgrade"))),
    "profile on the unit": (4, pick("Pikes", "unit", 1, pick("Pikemen", "upgrade", 4), profiles=PIKEMAN)),
    "profile by its fields": (3, pick("Host", "unit", 1, pick("Imp", "upgrade", 3, profiles=STATS))),
    "old profile": (3, pick("Host", "unit", 1, pick("Imp", "upgrade", 3, profiles=OLD_STATS))),
    "blocks": (20, body("Spearmen", "unit", 1, pick("10 Spearmen", "model", 2))),
    "block as a unit": (6, body("Shufflers", "unit", 1, pick("6 Snufflers", "unit"))),
    "block as an upgrade": (10, body("Spearmen", "unit", 1, pick("5 Spearmen", "upgrade", 2))),
    "count last": (10, pick("Spearmen (10)", "model")),
    "a calibre": (1, pick("88 mm gun", "model")),
    "counted weapons": (1, body("Dragon", "unit", 1, pick("2 Dragon claws", "upgrade"))),
    "weapon": (1, body("Ranger", "model", 1, pick("Longbow", "model"))),
    "named weapons": (1, body("Ranger", "model", 1, pick("Old Faithful", "model", 2))),
    "weapons beside": (5, pick("Band", "unit", 1, pick("Outlaw", "model", 5), pick("Bow", "model", 5))),
    "weapon profile": (1, body("Ranger", "unit", 1, body("Sting", "model", 2, profile="Ranged Weapons"))),
    "guns as models": (
        4,
        pick("Mortar Section", "unit", 1, pick("Boss", "model"), pick("Mortar", "model", 3)),
    ),
    "mount": (1, body("Lord", "model", 1, body("Great Elk", "upgrade", profile="Warrior"))),
    "horses": (5, pick("Lancers", "unit", 1, body("Lancer", "model", 5), body("Horse", "upgrade", 5))),
    "escorts": (3, body("Commander", "model", 1, body("Drone", "model", 2))),
    "escorts of a unit": (3, body("Commander", "unit", 1, body("Drone", "upgrade", 2))),
    "squad as a model": (5, pick("Rifle Squad", "model", 1, pick("Conscript", "model", 5))),
    "paid": (1, pick("Bunker", "upgrade", costs=points(40))),
    "paid hero": (1, pick("Relic Keeper", "upgrade", costs=points(40), categories=among("HQ"))),
}


@pytest.mark.parametrize("case", SIZES)
def test_models_are_counted_whatever_type_the_catalogue_gives_them(listed, case):
    size, selection = SIZES[case]
    assert len(listed(selection).board.units) == size


@pytest.mark.parametrize("name", ["Point(s)", " Points", "Pts.", "Punkte", "Ducats"])
def test_points_go_by_many_names(listed, name):
    costs = [{"name": "CP", "value": 99}, {"name": " PL", "value": 4}, {"name": name, "value": 80}]
    assert listed(pick("Captain", "model", costs=costs)).board.units[0].points == 80


@pytest.mark.parametrize(
    ("category", "kind"),
    [
        ("Vehicle Model Type", "vehicle"),
        ("Unit Type: Vehicles", "vehicle"),
        ("DEDICATED TRANSPORT", "vehicle"),
        ("Walker Sub-type", "afv"),
        ("Super-heavy Tank", "afv"),
        ("Tank Hunters", "infantry"),
    ],
)
def test_a_category_gives_the_type_however_it_is_worded(listed, category, kind):
    unit = pick("It", "unit", 1, pick("It", "model", categories=among(category)))
    assert listed(unit).board.units[0].type == kind


def test_the_summary_accounts_for_every_point(listed):
    squad = pick("Rifles", "unit", 1, pick("Rifleman", "model", 10), costs=points(100))
    battalion = pick("Vanguard", "upgrade", costs=points(50), categories=among("Battalion"))
    summary = listed(squad, battalion, total=points(150)).summary
    assert "Units:\n  Rifles: 10 models, 100 points\n  In all: 10 models, 100 points" in summary.text()
    assert summary.warnings == [
        "The units come to 100 points, but the list says 150 points."
        " Options that were skipped cost 50 points."
    ]
    assert not listed(squad, total=points(100)).summary.warnings


ACCOUNT = [
    "Captain: 1 model, 80 points",
    "Rifle Squad: 10 models, 100 points",
    "Carrier: 1 model, 120 points",
    "In all: 12 models, 300 points",
]


@pytest.mark.parametrize("style", STYLES)
def test_every_builder_s_text_gives_the_same_army(imported, style):
    result = imported(STYLES[style])
    assert (result.summary.units, result.summary.warnings) == (ACCOUNT, [])
    assert [unit.type for unit in result.board.units] == ["infantry"] * 11 + ["vehicle"]
    assert [len(members) for members in result.board.members.values()] == [10]


@pytest.mark.parametrize("style", sorted(STYLES.keys() - {"costs first"}))
def test_a_text_s_own_total_is_checked(imported, style):
    (warning,) = imported(STYLES[style].replace("120", "125")).summary.warnings
    assert warning == "The units come to 305 points, but the list says 300 points."


@pytest.mark.parametrize(
    "content",
    [
        STYLES["app"].replace("\n", "\r\n").encode("utf-16"),
        STYLES["flat"].encode("cp1252"),
        STYLES["app"].replace("  ", "").replace("\n\n", "\n"),
        STYLES["app"].replace(" ", "\u00a0"),
        STYLES["flat"].replace("  • ", "\t- "),
        STYLES["flat"].replace("  • ", ""),
        STYLES["flat"].replace("\n", "\n\n"),
        f"```\n{STYLES['tournament']}```",
    ],
    ids=range(8),
)
def test_a_text_survives_pasting_and_saving(imported, content):
    assert imported(content).summary.units == ACCOUNT


def test_army_forge_s_copies_are_units_of_their_own(imported):
    result = imported("++ Hive [GFF 100pts] ++\n\n2x Grunts [3] Q5+ D5+ | 50pts | Fast\n3x Claws (A2)\n")
    assert (result.summary.units[:-1], result.summary.warnings) == (["Grunts: 3 models, 50 points"] * 2, [])


def test_a_list_that_counts_no_models_says_so(imported):
    text = "Host 260/500 pts\n---\nSpell Lore - Fire (20 Points)\nRegiment 1\nSeer (100)\nSpears (140)\n"
    summary = imported(text).summary
    assert summary.units[-1] == "In all: 2 models, 240 points"
    assert "does not say how many models" in summary.warnings[0]
    assert "Options that were skipped cost 20 points" in summary.warnings[1]


def test_a_list_with_no_title_keeps_its_first_unit(imported):
    assert len(imported("Tank (300 pts)\nRifles (100 pts)\nScouts (50 pts)\n").board.units) == 3


@pytest.mark.parametrize("text", ["name\tpoints\nRifles\t100 pts\n", "Name\nRifles (10)\nScouts (5)\n"])
def test_a_table_in_a_text_file_is_still_a_roster(tmp_path, text):
    (file := tmp_path / "units.txt").write_text(text)
    assert importer_for(file).id == "roster"


def test_a_code_fence_round_a_table_is_no_unit(imported):
    assert len(imported("```\nname,side\nRifles,red\n```\n").board.units) == 1


def test_other_text_is_refused_with_what_would_do(imported):
    with pytest.raises(MapError, match="nor the lines of an army list"):
        imported("Dear Sam,\nbring dice.\n")


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("base size", "Use model"),
        ("move", '2D6"'),
        ("range", "Melee"),
        ("points", "free"),
        ("base", "25 or 32"),
    ],
)
def test_a_worded_cell_becomes_a_note(imported, column, cell):
    result = imported(f"name;{column}\nSergeant;32\nCarrier;{cell}\n", "units.csv")
    assert [unit.notes for unit in result.board.units] == ["", f"{column}: {cell}"]
    assert "kept as a note" in result.summary.text()


@pytest.mark.parametrize("column", ["quantity", "arrives"])
def test_words_cannot_stand_for_a_unit_s_number_or_turn(imported, column):
    with pytest.raises(MapError, match=f'line 2: column "{column}"'):
        imported(f"name,{column}\nRifles,later\n", "units.csv")


def table(zone, *terrain, **fields):
    pieces = [{"kind": "zone", "side": "red", "points": zone}, *terrain]
    return make_board(size=[60, 44], metres_per_inch=1, rules="skirmish", terrain=pieces, **fields)


STRIP = box(0, 0, 60, 10)
TABLES = {
    "container": table(STRIP, {"kind": "obstacle", "points": box(24, 1, 36, 5)}),
    "lake": table(STRIP, {"kind": "water", "points": box(10, 0, 50, 10)}),
    "wall": table(STRIP, {"kind": "wall", "points": [[30.6, 0], [30.6, 10]]}),
    "fence": table(STRIP, {"kind": "fence", "points": [[0, 2.2], [60, 2.2]]}),
    "alley": table(STRIP, {"kind": "building", "points": box(0, 1.5, 60, 10)}),
    "corner": table([[0, 0], [16, 0], [0, 16]]),
    "taken": table(STRIP, units=[{"side": "red", "at": [30, 4], "radius": 4}]),
}


@pytest.mark.parametrize("case", TABLES)
def test_models_are_set_out_where_they_can_stand(listed, case):
    into = TABLES[case]
    squad = pick("Rifles", "unit", 1, pick("Rifleman", "model", 10))
    result = listed(squad, squad, squad, into=into, side="red")
    board = result.board
    zone, *obstacles = (piece.shape for piece in board.terrain)
    for index, unit in enumerate(board.units[len(into.units) :], len(into.units)):
        base = shapely.Polygon(unit.footprint)
        assert zone.covers(base)
        assert not any(base.intersects(obstacle) for obstacle in obstacles)
        assert all(math.dist(unit.at, one.at) >= unit.radius + one.radius for one in board.units[:index])
    assert not any(strays(board, group) for group in board.members)
    assert not result.summary.warnings


def test_an_army_too_large_for_its_zone_or_table_says_so(listed):
    mob = pick("Mob", "unit", 1, pick("Orc", "model", 30))
    assert "no room in their zone" in listed(mob, into=table(box(0, 0, 4, 4)), side="red").summary.warnings[0]
    flooded = table(STRIP, {"kind": "water", "points": box(0, 0, 60, 44)})
    assert "no free ground for 30" in listed(mob, into=flooded, side="red").summary.warnings[0]


def test_a_unit_that_the_roster_places_stays_there(imported):
    board = imported("name,side,x,y\nSniper,red,30,3\n", "units.csv", TABLES["container"]).board
    assert board.units[0].at == (30, 3)


def test_a_plain_heading_gives_the_type_until_the_next(imported):
    text = "Infantry\nRifles - 50 pts\n\nArmour\nPanzer IV - 190 pts\n\nSupport\nMG42 team - 60 pts\n"
    assert [unit.type for unit in imported(text).board.units] == ["infantry", "afv", "infantry"]
