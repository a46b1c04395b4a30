"""Rosters as players keep them: in workbooks, in list builders, and in their own words."""

import json
import math

import pytest

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, import_file
from tests.boards import make_board
from tests.formats.exchange.roster_files import ARMY, ROS, ods, pick, xlsx, xml, zipped
from tests.formats.exchange.sources import LATITUDE, LONGITUDE, degrees

RUSSIAN = "name;side;x;y\nКомандир;красные;870,5;500\nПехота;красные;900;600\n"  # noqa: RUF001


@pytest.fixture
def imported(tmp_path):
    def imported(content, into=None, name="roster.csv", **options):
        file = tmp_path / name
        content = zipped(content) if isinstance(content, dict) else content
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_file(file, into, ImportOptions(**options))

    return imported


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "Windows-1251"),
        (RUSSIAN, "UTF-8"),
        ("name;side\nТанк ИС-2;red\n", "UTF-8"),  # noqa: RUF001
        ("name;side\nScouts 👩\u200d💻 ✅;red\n", "UTF-8"),
        ("name;side\nForêt;bleu\nChâteau;bleu\n", "Windows-1252"),
        ("name;side\n" + "Rifles;blue\n" * 400 + "Jäger;grey\n", "Windows-1252"),
    ],
    ids=range(6),
)
def test_the_summary_names_the_encoding(imported, text, encoding):
    result = imported(text.encode(encoding))
    assert result.board.units[-1].name == text.splitlines()[-1].partition(";")[0]
    assert f"The text is in {encoding} (--encoding)." in result.summary.assumed


def test_the_encoding_can_be_given(imported):
    polish = "name\nŁódź".encode("cp1250")
    assert imported(polish, encoding="windows-1250").board.units[0].name == "Łódź"
    for name, cause in [
        ("utf-8", "is not in the encoding"),
        ("elvish", "unknown encoding"),
        ("zip", "unknown"),
    ]:
        with pytest.raises(MapError, match=cause):
            imported(polish, encoding=name)


@pytest.mark.parametrize(
    ("typed", "kind", "tags"),
    [
        ("Artillery", "heavy-weapon", ("artillery",)),
        ("Anti-tank gun", "heavy-weapon", ("anti-tank gun",)),
        ("Cavalry", "infantry", ("cavalry",)),
        ("Armoured infantry", "infantry", ("armoured infantry",)),
        ("Light Tanks", "afv", ("light tanks",)),
        ("Self-propelled gun", "afv", ("self-propelled gun",)),
        ("Half-track", "afv", ("half-track",)),
        ("Jeep", "vehicle", ("jeep",)),
        ("Heavy Weapon", "heavy-weapon", ()),
    ],
)
def test_everyday_types_are_understood_and_reported(imported, typed, kind, tags):
    result = imported(f"Unit,Type,Strength\nA,{typed},6")
    assert [(unit.type, unit.tags) for unit in result.board.units] == [(kind, tags)]
    assert (f"is taken as {kind}" in result.summary.text()) == bool(tags)


@pytest.mark.parametrize(
    ("heading", "typed", "millimetres"),
    [
        *(("calibre", *pair) for pair in {".50": 12.7, ".303": 7.7, "0,303": 7.7, "50 cal": 12.7}.items()),
        *(("calibre", *pair) for pair in {"3-inch": 76.2, "3″": 76.2, "8,8 cm": 88, "17pdr": 76.2}.items()),
        *(("calibre", *pair) for pair in {"7.62x51": 7.62, "75": 75, "0.5 mm": 0.5}.items()),
        ("calibre (in)", "3", 76.2),
    ],
)
def test_calibres_become_millimetres(imported, heading, typed, millimetres):
    weapon = imported(f"name;weapon;{heading}\nA;Cannon;{typed}").board.units[0].weapon
    assert (weapon.kind, weapon.calibre) == ("gun", millimetres)


def groups_of(board):
    return [(unit.name, unit.group and board.group(unit.group).name) for unit in board.units]


@pytest.mark.parametrize("blank", [",,", ""])
def test_a_heading_groups_the_units_under_it_as_far_as_a_total(imported, blank):
    board = imported(f"name,side,type\n1st Platoon{blank}\nA,red,afv\nSubtotal,,\nB,blue,afv\nC,,").board
    assert groups_of(board) == [("A", "1st Platoon"), ("B", None), ("C", None)]


def test_a_unit_that_has_only_a_name_is_not_a_heading(imported):
    board = imported("name,side,type\nA,red,afv\nTiger,,\nB,red,afv\n2nd Troop,,\nC,red,afv").board
    assert groups_of(board) == [("A", None), ("Tiger", None), ("B", None), ("C", "2nd Troop")]


def test_a_heading_in_the_side_column_is_a_side(imported):
    board = imported("side,name,type\nRed,,\n,A,afv\nBlue,,\n,B,afv").board
    assert [(unit.name, unit.side, unit.group) for unit in board.units] == [
        ("A", "red", None),
        ("B", "blue", None),
    ]


def test_a_group_does_not_take_the_id_of_a_unit_that_a_turn_adds(imported):
    into = make_board(turns=[{"add": {"units": [{"id": "late", "at": [5, 5]}]}}])
    assert list(imported("name,platoon\nA,Late\nB,Late", into).board.members) == ["late-2"]


def test_a_group_never_takes_an_id_that_the_map_has(imported):
    into = make_board(units=[{"id": "a", "at": [1, 1], "group": "first"}])
    board = imported("name,platoon\nFirst,First\nB,First", into).board
    assert {name: len(units) for name, units in board.members.items()} == {"first": 1, "first-3": 2}


@pytest.mark.parametrize(
    "text",
    [
        "Unit,Qty,x,y\nRifle squad,3,500,500\n4x4 truck,,,\nSniper,0,,",
        "Unit,Side\n3 x Rifle squad,red\n4x4 truck,red",
        "Unit\nRifle squad (x3)\n4x4 truck",
    ],
)
def test_a_quantity_makes_that_many_units_in_different_places(imported, text):
    units = imported(text).board.units
    assert [unit.name for unit in units] == ["Rifle squad"] * 3 + ["4x4 truck"]
    assert len({unit.at for unit in units}) == 4


@pytest.mark.parametrize(("count", "cause"), [("2.5", "whole number"), ("1e9", "from 1 to 5,000 units")])
def test_an_absurd_quantity_is_refused(imported, count, cause):
    with pytest.raises(MapError, match=cause):
        imported(f"name,qty\nA,{count}")


def test_reserves_keep_their_details_and_wait_at_their_own_edge(imported):
    text = "name,side,x,y,points,notes,arrives\nA,blue,100,300,,,\nB,blue,,,300,Reserve,Turn 3\n"
    board = imported(text + "C,red,800,100,,,\nD,red,,,220 pts,,4", make_board(size=[900, 600])).board
    _, blue, _, red = board.units
    assert (blue.at, blue.facing, blue.arrives) == ((45, 300), 90, 3)
    assert (red.at, red.facing, red.arrives) == ((855, 300), 270, 4)
    assert (blue.points, blue.notes, red.points) == (300, "Reserve", 220)


def test_bases_and_moves_are_table_lengths(imported):
    text = 'name,base,move\nA,32,6"\nB,60 x 35mm,\nC,2 in square,'
    units = imported(text, make_board(metres_per_inch=2.54)).board.units
    assert [(unit.base.shape, unit.base.width, unit.base.length) for unit in units] == [
        ("round", 3.2, None),
        ("oval", 3.5, 6),
        ("rectangle", 5.08, 5.08),
    ]
    assert (units[0].move, units[0].radius) == (15.24, 1.6)


def in_degrees(headings):
    return f"{headings},name\n" + "".join("{:.7f},{:.7f},A\n".format(*degrees(x, -50)) for x in (30, 430))


@pytest.mark.parametrize("headings", ["X,Y", "lon,lat", "Longitude,Latitude"])
def test_degrees_line_up_with_the_maps_place(imported, headings):
    into = make_board(place={"longitude": LONGITUDE, "latitude": LATITUDE})
    first, second = imported(in_degrees(headings), into).board.units
    assert (*first.at, *second.at) == pytest.approx((30, 50, 430, 50), abs=0.1)
    assert imported("x,y\n10,53\n400,300", into).board.units[0].at == (10, 53)


def test_degrees_without_a_place_make_one_or_are_queried(imported):
    board = imported(in_degrees("lon,lat")).board
    assert [unit.at[0] for unit in board.units] == pytest.approx([1600, 2000], abs=0.1)
    assert "name the columns longitude" in imported(in_degrees("X,Y")).summary.warnings[0]
    with pytest.raises(MapError, match="the map has no place"):
        imported(in_degrees("lon,lat"), make_board())


SHEETS = {
    "Notes": [["Turn", "Weather"], [1, "Rain"]],
    "Blue": [["Order of battle"], [""], ["name", "x", "y", "qty"], ["Müller, J", 870.125, 500, 1]],
    "Red": [["name"], ["Ivan"]],
}


@pytest.mark.parametrize("kind", [xlsx, ods])
def test_a_workbook_gives_its_fullest_roster_or_the_chosen_one(imported, kind):
    name = f"forces.{kind.__name__}"
    result = imported(kind(SHEETS), name=name)
    assert [(unit.name, unit.at) for unit in result.board.units] == [("Müller, J", (870.125, 500))]
    assert 'sheet "Red": one sheet is read at a time' in result.summary.skipped
    (ivan,) = imported(kind(SHEETS), name=name, sheet="red", side="Red").board.units
    assert (ivan.name, ivan.side) == ("Ivan", "red")


def test_a_stray_cell_in_the_far_corner_of_a_workbook_is_refused(imported):
    with pytest.raises(MapError, match="as far out as column 16,384, row 1,048,576"):
        imported(xlsx({"Blue": [["name", "x"]]}, ["A", "XFD"], 1_048_576), name="forces.xlsx")
    book = ods({"Blue": [["name", "x"], ["", ""], ["", "stray"]]})
    blank = '<table:table-cell office:value-type="string"><text:p></text:p></table:table-cell>'
    far = '<table:table-cell table:number-columns-repeated="40"/>'
    book["content.xml"] = (
        book["content.xml"]
        .replace(f"-row>{blank}{blank}", '-row table:number-rows-repeated="1000000">')
        .replace(blank, far)
    )
    with pytest.raises(MapError, match="as far out as column 41, row 1,000,002"):
        imported(book, name="forces.ods")


def test_of_two_columns_for_one_field_notes_are_joined_and_the_field_s_own_name_wins(imported):
    result = imported("Army,Unit,Name,Side,Notes,Remarks\nEighth,Rifles,Able,blue,green,late\n")
    (unit,) = result.board.units
    assert (unit.name, unit.side, unit.notes) == ("Able", "blue", "green; late")
    assert set(result.summary.skipped) == {
        'column "Army": the column "side" is read instead',
        'column "Unit": the column "name" is read instead',
    }
    with pytest.raises(MapError, match='"Army" and "Team" mean the same'):
        imported("Name,Army,Team\nAble,Eighth,blue\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [("army.ros", ROS), ("army.rosz", {"Mine.ros": ROS}), ("army.json", json.dumps({"roster": ARMY}))],
    ids=range(3),
)
def test_an_army_list_gives_groups_of_models(imported, name, content):
    result = imported(content, make_board(size=[108, 72], metres_per_inch=1.5), name)
    board = result.board
    squad = [("Captain", "Pikes"), *[("Pikeman", "Pikes")] * 4]
    assert groups_of(board) == [*squad, *squad, ("War wagon", None), ("Hero", None)]
    assert [len(members) for members in board.members.values()] == [5, 5]
    assert [(unit.type, unit.side) for unit in board.units[-2:]] == [
        ("vehicle", "mine"),
        ("infantry", "mine"),
    ]
    assert sum(unit.points or 0 for unit in board.units) == 90
    gaps = [math.dist(one.at, other.at) for one, other in zip(board.units[:4], board.units[1:5], strict=True)]
    assert gaps == pytest.approx([1.8] * 4)
    assert result.summary.skipped == {'"Game size": it is an option, not a unit': 1}


def test_a_large_army_lines_up_on_the_table_with_no_bases_overlapping(imported):
    army = {"forces": [{"selections": [pick("Mob", "unit", 1, pick("Orc", "model", 20))] * 9}]}
    board = imported(xml("roster", army), make_board(size=[108, 72], metres_per_inch=1.5), "army.ros").board
    spots = [unit.at for unit in board.units]
    assert all(0 < x < 108 and 36 < y < 72 for x, y in spots)
    assert min(math.dist(one, other) for n, one in enumerate(spots) for other in spots[:n]) >= 1.5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ROS[:-30], "cut short"),
        ("<catalogue/>", 'has no "roster"'),
        ("<roster/>", "has no units"),
        (ROS.replace('number="4"', 'number="many"'), '"Pikeman": its number'),
        ("<roster>" + "<forces><force>" * 99 + "</force></forces>" * 99 + "</roster>", "nested too deeply"),
        ({"readme.txt": ""}, "holds no .ros file"),
    ],
    ids=range(6),
)
def test_a_broken_army_list_is_refused_with_the_cause(imported, content, cause):
    with pytest.raises(MapError, match=cause):
        imported(content, name="army.ros")


@pytest.mark.parametrize(
    ("typed", "kind", "calibre"),
    [
        (".50 cal", "hmg", 12.7),
        ("75mm", "gun", 75),
        ("8,8 cm KwK 36", "gun", 88),
        ("81 mm mortar", "mortar", 81),
        ("17 pdr", "gun", 76.2),
        ("MG42", "lmg", 0),
        ("Recoilless rifle", "recoilless", 0),
        ("Bolter", "rifle", 0),
    ],
)
def test_a_weapon_may_be_given_by_its_everyday_name(imported, typed, kind, calibre):
    weapon = imported(f"name;weapon\nA;{typed}").board.units[0].weapon
    assert (weapon.name, weapon.kind, weapon.calibre) == (typed, kind, calibre)


def test_an_unknown_weapon_goes_by_the_column_of_calibres(imported):
    result = imported("name,weapon,calibre\nTiger,KwK 36,88")
    assert result.board.units[0].weapon.kind == "gun"
    assert 'The weapon "KwK 36" is taken as gun.' in result.summary.assumed


def test_a_status_that_no_rule_reads_is_kept_as_a_note(imported):
    result = imported("name;status;traits;notes\nStuG;hull down, closed up;fearless;Ace")
    [unit] = result.board.units
    assert (unit.status, unit.traits, unit.notes) == (("closed-up",), (), "Ace; fearless; hull down")
    assert '"hull down": no rule reads it' in result.summary.text()


@pytest.mark.parametrize(("column", "typed"), [("weapon", "morter"), ("status", "camoflaged")])
def test_a_misspelt_word_is_refused_with_the_right_one(imported, column, typed):
    with pytest.raises(MapError, match=r"mortar|camouflaged"):
        imported(f"name,{column}\nA,{typed}")
