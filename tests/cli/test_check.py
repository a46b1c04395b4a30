import csv
import io
import json
import re
import shutil
import subprocess
import sys

import pytest

import deadground
from deadground.cli import main
from tests.analysis.scenarios import EAST, WEST, high_wall, unit
from tests.boards import map_fields

PAIR = [unit("p", "blue", 100, 500), unit("q", "red", 1900, 500)]


@pytest.fixture
def write(tmp_path):
    def write(file="map", **fields):
        path = tmp_path / f"{file}.dgmap"
        path.write_text(json.dumps(map_fields(**{"size": [2000, 1000], "units": PAIR, **fields})))
        return str(path)

    return write


def test_the_matrix_is_each_opposing_pair_as_look_judges_it(write, capsys):
    path = write(units=[*PAIR, unit("r", "red", 300, 500)], terrain=[high_wall(1000)])
    assert main(["matrix", path, "--json", "--rules", "contours"]) == 0
    board = deadground.load(path)
    assert json.loads(capsys.readouterr().out) == [
        {"observer": a, "target": b, **deadground.look(board, a, b, "contours").to_dict()}
        for a, b in ("pq", "pr", "qp", "rp")
    ]


def test_names_stay_text_in_a_spreadsheet(write, capsysbinary):
    names = ["=1+1", "+a", "-b", "@c", 'Höhe, "12"\nnorth']
    main(["matrix", write(units=[PAIR[0], *(unit(name, "red", 400, 900) for name in names)]), "--csv"])
    content = capsysbinary.readouterr().out
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert content.startswith(b"\xef\xbb\xbf")
    assert [row["target"] for row in rows[:5]] == ["'=1+1", "'+a", "'-b", "'@c", names[4]]
    assert [rows[0][name] for name in ("seen", "heard", "cover", "distance")] == [
        "true",
        "false",
        "open",
        "500.0",
    ]


def test_a_map_with_one_side_has_an_empty_matrix(write, capsys):
    main(["matrix", write(units=PAIR[:1]), "--json"])
    assert json.loads(capsys.readouterr().out) == []


def test_too_many_pairs_are_refused_at_once(write, capsys):
    assert main(["matrix", write(units=[unit(f"u{n}", "ab"[n % 2], n, 5) for n in range(1002)])]) == 2
    assert "map.dgmap: has 502,002 opposing pairs" in capsys.readouterr().err


@pytest.mark.parametrize("change", ["weather=fog", "time=2300", "fog"])
def test_compare_lists_the_pairs_that_change(write, capsys, change):
    assert main(["matrix", write(), "--compare", change]) == 0
    assert re.search(
        r"change: 2 of 2.*\np +q +Seen, in the open +Not seen: out of range", capsys.readouterr().out, re.S
    )


def test_a_misspelt_condition_is_refused(write, capsys):
    assert main(["matrix", write(), "--compare", "weather=fogg"]) == 2
    assert 'did you mean "fog"' in capsys.readouterr().err


def test_only_an_error_fails_the_check(write, capsys):
    assert main(["check", write()]) == 0
    assert "warning  seen-at-start" in capsys.readouterr().out
    assert main(["check", write(must=[{"observer": "p", "target": "q", "seen": False}]), "--json"]) == 1
    first = json.loads(capsys.readouterr().out)["findings"][0]
    assert (first["code"], first["severity"], first["ids"]) == ("must-failed", "error", ["p", "q"])


def test_check_goes_on_past_a_bad_map(write, capsys):
    bad = write("bad", size=[0, 0])
    good = write("good")
    assert main(["check", bad, good, "--json"]) == 2
    out, err = capsys.readouterr()
    assert "bad.dgmap: size" in err
    assert [one["passes"] for one in json.loads(out)["maps"]] == [False, True]
    assert {finding["map"] for finding in json.loads(out)["findings"]} == {good}


def test_progress_shows_only_on_a_terminal(write, capsys, monkeypatch):
    main(["check", write()])
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["check", write()])
    assert "100% Checking" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_the_report_says_that_a_file_of_house_rules_was_used(write, tmp_path, qapp):
    (rules := tmp_path / "club.toml").write_text('extends = "optics"\n[ground]\ncontour = 6\n')
    assert main(["check", write(), "--rules", str(rules), "--report", str(out := tmp_path / "out.pdf")]) == 0
    assert "withhouserules" in "".join(subprocess.check_output(["pdftotext", out, "-"], text=True).split())


def test_the_report_is_two_pages(write, tmp_path, qapp):
    out = tmp_path / "out.pdf"
    assert main(["check", write(terrain=[WEST, EAST, high_wall(700)]), "--report", str(out)]) == 0
    assert len(re.findall(rb"/Type /Page\b", out.read_bytes())) == 2


@pytest.mark.parametrize(("name", "size"), [("out.pdf", [0, 0]), ("out.dgmap", [9, 9])])
def test_bad_input_leaves_the_old_report(write, tmp_path, name, size):
    (out := tmp_path / name).write_text("old")
    assert main(["check", write(size=size), "--report", str(out)]) == 2
    assert out.read_text() == "old"
