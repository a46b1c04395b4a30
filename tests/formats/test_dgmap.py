"""Maps that must open, and what saving them gives."""

import json
import re
from pathlib import Path

import pytest

from deadground.errors import MapError
from deadground.formats.native import dgmap
from tests.boards import box, make_board, map_fields
from tests.rules.battlefields import KINDS

EVERY_FIELD = Path(__file__).with_name("fixtures") / "every-field-v1.dgmap"
TEXT = EVERY_FIELD.read_text(encoding="utf-8").replace('"version": 1,', '"version": 2,', 1)


def test_a_version_1_map_that_uses_every_field_opens():
    board = dgmap.load(EVERY_FIELD)
    assert (board.name, board.size, board.rules) == ("Côte 112 – every field", (3600, 2400), "contours")
    assert (board.conditions.weather, board.conditions.wind) == ("light-rain", 225)
    assert {piece.kind for piece in board.terrain} == set(KINDS)
    assert board.find("ridge").holes == (((400, 400), (500, 400), (450, 500)),)
    panther = board.unit("panther")
    assert (panther.turret, panther.weapon.calibre, panther.firing_arc.half_width) == (120, 75, 45)
    records = [board, board.conditions, board.place, board.backdrop, *board.sides, *board.things.values()]
    records += [*board.annotations, *board.figures]
    assert not any(record.model_extra for record in [*records, panther.weapon, panther.firing_arc])


def test_saving_an_unchanged_map_changes_only_its_version(tmp_path):
    dgmap.save(dgmap.load(EVERY_FIELD), tmp_path / "copy.dgmap")
    assert (tmp_path / "copy.dgmap").read_bytes() == TEXT.encode()


def test_only_format_version_and_size_are_needed():
    board = dgmap.from_text('{"format": "deadground", "version": 1, "size": [600, 400]}')
    assert (board.metres_per_inch, board.grid, board.rules, board.terrain) == (50, 100, "combined", ())
    sky = board.conditions
    assert (sky.time, sky.sunrise, sky.sunset, sky.weather) == ("12:00", "06:30", "20:30", "clear")
    assert (sky.moon, sky.season, sky.wind, sky.atmosphere) == ("full", "winter", None, True)
    assert json.loads(dgmap.to_text(board)) == {"format": "deadground", "version": 2, "size": [600, 400]}


def test_moving_a_unit_changes_one_line():
    board = dgmap.from_text(TEXT)
    moved = dgmap.to_text(board.replacing([board.unit("mortar").replace(at=(1.5, 2))]))
    changed = [new for old, new in zip(TEXT.splitlines(), moved.splitlines(), strict=True) if old != new]
    assert len(changed) == 1
    assert '"at": [1.5, 2]' in changed[0]


def test_unknown_fields_survive_a_load_an_edit_and_a_save():
    later = {"later": {"list": [1, 2.5, None, {"deep": "é"}]}, "shape": "round", "things": None}
    fields = map_fields(
        **later,
        conditions=later,
        terrain=[{"id": "w", "kind": "woods", "points": box(0, 0, 9, 9), **later}],
        units=[{"id": "u", "at": [1, 1], "weapon": later, **later}],
    )
    board = dgmap.from_fields(fields)
    assert board.find("w").shape.area == 81
    edited = board.replacing([board.unit("u").checked(facing=90)])
    fields["units"][0]["facing"] = 90
    assert json.loads(dgmap.to_text(edited)) == fields


def test_things_with_no_id_get_one_that_nothing_else_has():
    hedge = {"kind": "Hedge", "points": [[0, 0], [9, 9]]}
    board = make_board(
        terrain=[hedge, hedge | {"id": ""}], units=[{"id": "hedge-1", "at": [1, 1]}, {"at": [2, 2]}]
    )
    assert list(board.things) == ["hedge-2", "hedge-3", "hedge-1", "unit-1"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_map_reads_the_same_however_an_editor_saved_it(tmp_path, encoding, newline):
    (tmp_path / "saved.dgmap").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert dgmap.load(tmp_path / "saved.dgmap") == dgmap.load(EVERY_FIELD)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('"light-rain"', '"Light Rain"'),
        ('"light-rain"', '" light_rain "'),
        ('"06:10"', '"6:10"'),
        ('"21:15"', '"9.15 pm"'),
        ('"kind": "built-up"', '"kind": "Built up"'),
        ('"afv"', '"AFV"'),
        ('"closed-up"', '"ClosedUp"'),
        ('"deadground"', '"Deadground"'),
        ('"version": 2', '"version": 2.0'),
        ('"level": 2', '"level": 2.0'),
        ("[240, 760]]", "[240, 760], [240, 760], [200, 300]]"),
        ("\n  ", "\n\u00a0\u00a0"),
    ],
)
def test_a_map_reads_the_same_however_it_was_typed(clean, typed):
    assert clean in TEXT
    assert dgmap.from_text(TEXT.replace(clean, typed)) == dgmap.from_text(TEXT)


def test_names_keep_every_character(tmp_path):
    name = 'Höhe\u00a0112 "north" \\\u00a0<b>&\n丘 🌲'
    dgmap.save(make_board(name=name), tmp_path / "höhe 112.dgmap")
    assert dgmap.load(tmp_path / "höhe 112.dgmap").name == name


@pytest.mark.parametrize(
    ("at", "cause"),
    [((2e6, 0), "must be at most 1,000,000"), ((float("nan"), 0), "expected a finite number")],
)
def test_a_map_that_would_not_open_never_replaces_one_that_does(tmp_path, at, cause):
    board = dgmap.from_text(TEXT)
    file = tmp_path / "good.dgmap"
    dgmap.save(board, file)
    with pytest.raises(MapError, match=rf"good\.dgmap: cannot be written: units\[2\].*at\[0\]: {cause}"):
        dgmap.save(board.replacing([board.unit("mortar").replace(at=at)]), file)
    assert dgmap.load(file) == board


def test_a_map_too_large_to_open_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(dgmap, "MAX_FILE_BYTES", 1000)
    with pytest.raises(MapError, match="too large"):
        dgmap.save(dgmap.from_text(TEXT), tmp_path / "big.dgmap")
    assert not list(tmp_path.iterdir())


def test_a_map_with_every_added_field_opens_whole_and_saves_unchanged():
    text = EVERY_FIELD.with_name("additions.dgmap").read_text(encoding="utf-8")
    board = dgmap.from_text(text)
    assert dgmap.to_text(board) == text
    records = [
        board,
        board.conditions,
        *board.things.values(),
        *board.annotations,
        *board.figures,
        *board.turns,
    ]
    assert not any(record.model_extra for record in records)
    used = {name for one in (text, TEXT) for name in re.findall(r'"(\w+)":', one)}
    declared = {
        name for one in records for name, field in type(one).model_fields.items() if not field.exclude
    }
    # Units' pictures have tests of their own.
    assert declared - used <= {"picture"}


@pytest.mark.parametrize(
    "path", sorted(EVERY_FIELD.with_name("version-1").iterdir()), ids=lambda path: path.stem
)
def test_a_map_that_a_release_saved_opens_whole(path):
    saved = json.loads(path.read_text(encoding="utf-8"))
    assert json.loads(dgmap.to_text(dgmap.load(path))) == saved | {"version": 2}


def test_a_side_s_id_means_the_same_in_any_letter_case():
    smoke = {"kind": "smoke", "side": "RED", "points": box(0, 0, 9, 9)}
    board = make_board(
        sides=[{"id": "red"}],
        units=[
            {"id": name, "side": side, "at": [1, 1]}
            for name, side in zip("abcd", ("Red", "Blue", "BLUE", "red "), strict=True)
        ],
        terrain=[smoke | {"kind": "zone"}],
        briefing={"sides": {"RED": "Hold.", "red": "Then go."}},
        turns=[{"moves": {"b": {"side": "rED"}}, "add": {"terrain": [smoke]}}],
    )
    assert board.side_ids == ("red", "Blue")
    assert board.briefing.sides == {"red": "Hold.\nThen go."}
    assert (board.turns[0].moves["b"]["side"], board.turns[0].add.terrain[0].side) == ("red", "red")


def test_a_map_that_lists_both_spellings_of_a_side_keeps_both():
    units = [{"side": side, "at": [1, 1]} for side in ("Red", "red")]
    board = make_board(sides=[{"id": "red"}, {"id": "Red"}], units=units)
    assert [unit.side for unit in board.units] == ["Red", "red"]


def test_a_version_1_map_keeps_another_tool_s_data_under_a_name_that_is_now_ours():
    fields = {
        "ground": "Club hall, table 4",
        "viewer": "Anyone",
        "sides": [{"id": "blue", "role": "Away team"}],
        "terrain_types": {"bog": {"going": "soft"}},
        "units": [{"id": "a", "at": [1, 1], "searchlight": True}],
        "turns": [{"rolls": [3, 4], "moves": {"a": {"searchlight": "off"}}}],
    }
    saved = json.loads(dgmap.to_text(make_board(**fields, version=1)))
    assert (saved["ground_old"], saved["viewer_old"]) == ("Club hall, table 4", "Anyone")
    assert saved["sides"] == [{"id": "blue", "role_old": "Away team"}]
    assert saved["terrain_types"] == {"bog": {"going_old": "soft"}}
    assert saved["units"][0]["searchlight_old"] is True
    assert saved["turns"] == [{"rolls_old": [3, 4], "moves": {"a": {"searchlight_old": "off"}}}]
    with pytest.raises(MapError, match="ground"):
        make_board(**fields)
    with pytest.raises(MapError, match='did you mean "attacker"'):
        make_board(sides=[{"id": "blue", "role": "atacker"}], version=1)
