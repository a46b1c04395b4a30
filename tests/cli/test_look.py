import json
from importlib.metadata import version

import pytest

from deadground.cli import main
from tests.boards import box, map_fields


@pytest.fixture
def look(tmp_path, capsys, monkeypatch):
    """Runs the command on a map with a barn east of unit a, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    units = {"a": [100, 100], "hidden": [300, 100], "open": [400, 500], "1,2": [100, 350]}
    fields = map_fields(
        terrain=[{"id": "barn", "kind": "building", "points": box(190, 90, 210, 110)}],
        units=[{"id": name, "at": at} for name, at in units.items()],
    )
    (tmp_path / "farm.dgmap").write_text(json.dumps(fields))
    return lambda *words: (main(["look", "farm.dgmap", *words]), *capsys.readouterr())


def test_a_bearing_just_west_of_north_reads_as_zero(look):
    assert look("a", "99.9,0")[1].splitlines()[0].endswith("bearing 0°.")


def test_the_first_line_gives_the_verdict_with_both_ranges_and_the_bearing(look):
    status, out, _ = look("a", "open")
    assert (status, out.splitlines()[0]) == (0, 'Seen, in the open. 500 m (10"), bearing 143°.')


def test_an_unseen_target_is_no_error_and_json_names_what_hides_it(look):
    status, out, _ = look("a", "hidden", "--json")
    verdict = json.loads(out)
    assert (status, verdict["seen"], verdict["blocker"], verdict["blocked_at"]) == (0, False, "barn", 90)


@pytest.mark.parametrize(
    ("target", "distance"), [("100,400", 300), ("(100, 400.0)", 300), ("-50,100", 150), ("1,2", 250)]
)
def test_a_target_is_a_point_unless_a_unit_has_that_id(look, target, distance):
    assert json.loads(look("a", target, "--json")[1])["distance"] == distance


def test_rules_come_from_an_id_or_a_file(look, tmp_path):
    (tmp_path / "flat.toml").write_text('extends = "optics"\nground.storey = 0.01')
    seen = [
        json.loads(look("a", "hidden", "--json", "--rules", r)[1])["seen"] for r in ("optics", "flat.toml")
    ]
    assert seen == [False, True]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a", "hiden"], 'farm.dgmap: no unit "hiden"; did you mean "hidden"?'),
        (["barn", "a"], 'no unit "barn"'),
        (["a", "1e99,0"], "must be at most 1,000,000"),
        (["a", "5,5", "--target-type", "boat"], '"boat"'),
        (["a", "open", "--rules", "optic"], 'did you mean "optics"?'),
        (["a", "open", "--rules", "club.toml"], "deadground: club.toml: no such file"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(look, words, cause):
    status, out, error = look(*words)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_version_prints_the_installed_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"Deadground {version('deadground')}\n"
