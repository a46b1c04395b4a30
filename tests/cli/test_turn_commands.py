import json

import pytest
from PIL import Image

import deadground
from deadground.cli import main
from tests.render.export.exports import pdf_sizes
from tests.twins import twin


@pytest.fixture
def run(tmp_path, capsys, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    deadground.save(twin(), "one.dgmap")
    deadground.save(twin(0), "twin.dgmap")
    return lambda words: (main(words.split()), *capsys.readouterr())


def test_look_matrix_check_and_export_follow_the_turn(run, tmp_path):
    assert [json.loads(run(f"look one.dgmap post scout --json --turn {n}")[1])["seen"] for n in range(3)] == [
        False,
        True,
        False,
    ]
    assert run("matrix one.dgmap --turn 1")[1] != run("matrix one.dgmap")[1]
    assert "seen on turn 1" in run("check one.dgmap --turn 1")[1]
    for turn in (0, 1):
        run(f"export twin.dgmap -o late.geojson --turn {turn}")
        features = json.loads((tmp_path / "late.geojson").read_text())["features"]
        assert any(one["properties"].get("kind") == "smoke" for one in features) == bool(turn)


@pytest.mark.parametrize(
    "command",
    [
        "look {} post scout",
        "matrix {}",
        "check {}",
        "render {} -o x.png",
        "export {} -o x.geojson",
        "report {} -o x.pdf",
    ],
)
def test_a_turn_that_does_not_exist_is_refused(run, command):
    status, _, error = run(command.format("one.dgmap") + " --turn 4")
    assert (status, error) == (2, "deadground: one.dgmap: there is no turn 4: the map has turns 0 to 3\n")


def test_a_report_has_a_page_or_a_frame_for_each_turn(run, tmp_path):
    assert [run(f"report twin.dgmap -o all.{ending}")[0] for ending in ("pdf", "gif", "doc")] == [0, 0, 2]
    assert len(pdf_sizes((tmp_path / "all.pdf").read_bytes())) == 4
    with Image.open(tmp_path / "all.gif") as animation:
        assert animation.n_frames == 4


@pytest.mark.parametrize(
    "command", ["report {0}.dgmap -o {0}.gif", "report {0}.dgmap -o {0}.txt", "render {0}.dgmap -o {0}.svg"]
)
def test_a_side_s_files_are_the_same_whatever_it_cannot_know(run, tmp_path, command):
    def written(name, options):
        assert run(f"{command.format(name)} --turn 2 {options}")[0] == 0
        return (tmp_path / command.format(name).split()[-1]).read_bytes()

    assert written("one", "--as-side blue") == written("twin", "--as-side blue")
    assert written("one", "") != written("twin", "")
