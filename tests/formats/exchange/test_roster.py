import pytest

from deadground.errors import MapError
from deadground.formats.exchange import import_file
from tests.boards import make_board

CLEAN = """id,name,side,type,x,y,facing,status,weapon,calibre
panther,Müller,grey,afv,870.5,500,90,closed-up,gun,75
mg,MG team,red,heavy-weapon,1500,1900.25,270,dug-in fired,hmg,12.7
"""
UNITS = make_board(
    units=[
        {"id": "panther", "name": "Müller", "side": "grey", "type": "afv", "at": [870.5, 500], "facing": 90}
        | {"status": ["closed-up"], "weapon": {"kind": "gun", "calibre": 75}},
        {"id": "mg", "name": "MG team", "side": "red", "type": "heavy-weapon", "at": [1500, 1900.25]}
        | {"facing": 270, "status": ["dug-in", "fired"], "weapon": {"kind": "hmg", "calibre": 12.7}},
    ]
).units
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def imported(tmp_path):
    def imported(content, into=None):
        file = tmp_path / "roster.csv"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_file(file, into)

    return imported


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
        ("sep=;\n" + EUROPEAN).encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "Order of battle, 6 June;;\nSide;both\n;;\n" + EUROPEAN.replace("\n", "\n;;;\n\n"),
        CLEAN.replace("id,name,side,type,x,y", "ID, Unit Name, SIDE, Type, X (m), Y [m]"),
        CLEAN.replace("grey,afv", "GREY,AFV").replace("heavy-weapon", "Heavy Weapon").replace("-up", " Up."),
        CLEAN.replace("1500,1900.25,270", '"1,500","1,900.25",W').replace(",75", ",75 mm"),
        EUROPEAN.replace("1500;1900,25;270", "1.500;1\u00a0900,25;270°"),
        CLEAN.replace("1500", '30"').replace("870.5", "\uff18\uff17\uff10.5"),
        CLEAN + CLEAN.splitlines()[0] + "\nTotal,,,,,,,,,87.7\n# checked\n",
    ],
)
def test_a_roster_as_spreadsheets_save_it_gives_the_same_units(imported, content):
    assert imported(content).board.units == UNITS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name;x;y\na;1.500;20", r'line 2: column "x": "1.500" could be 1500 or 1.5000'),
        ("name,x,y\na,1,5,20", "line 2: has more cells than the header"),
        ("name,x,y\na,,20", "line 2: x is missing"),
        ("name,x,y\na,#DIV/0!,20", 'line 2: column "x": "#DIV/0!" is not a length'),
        ("name,type\n\na,infantery", 'line 3: type: .* did you mean "infantry"'),
        ("id,side\na,red\na,blue", 'line 3: the id "a" is also on line 2'),
        ('name,side\n"a,red\nb,blue', "line 2: a quote"),
        ("name,army,team\na,b,c", "mean the same"),
        ("name,side\n", "no units"),
        ("price,colour\n1,2", "no header row"),
        ("name\n" + "a\n" * 5001, "too many rows"),
        (b"PK\3\4", "is damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_an_unclear_roster_is_refused_with_the_line_and_cause(imported, content, cause):
    with pytest.raises(MapError, match=cause):
        imported(content)


def test_units_with_no_position_line_up_facing_each_other(imported):
    result = imported("Name,Side,Morale,Recon\nRifles,US Army,10,yes\nRifles,US ARMY,10,\nTiger,Axis,99,no")
    board = result.board
    assert [(unit.id, unit.side, unit.at, unit.facing, unit.traits) for unit in board.units] == [
        ("us-army-rifles", "us army", (1200, 2280), 0, ("recon",)),
        ("us-army-rifles-2", "us army", (2400, 2280), 0, ()),
        ("axis-tiger", "axis", (1800, 120), 180, ()),
    ]
    assert [board.side(side).name for side in board.side_ids] == ["US Army", "Axis"]
    assert result.summary.skipped == {'column "Morale": units have no such field': 1}


def test_a_roster_joins_a_map_at_its_scale_and_with_its_sides(imported):
    into = make_board(metres_per_inch=10, units=[{"id": "a", "side": "Blue", "at": [1, 1]}])
    result = imported("id,side,x (in),y (in)\na,BLUE,12,6", into)
    assert [(unit.id, unit.side, unit.at) for unit in result.board.units][1] == ("blue-a", "Blue", (120, 60))
    assert "got new ones: blue-a" in result.summary.text()
