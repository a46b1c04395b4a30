"""A map whose terrain is of a kind that only a house-rules file defines."""

import json
from pathlib import Path

import pytest

from deadground.cli import main
from deadground.formats.native import dgmap
from tests.boards import box, map_fields


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    units = [{"id": "a", "side": "blue", "at": [50, 300]}, {"id": "b", "side": "red", "at": [550, 300]}]
    terrain = [{"id": "bale", "kind": "straw", "points": box(250, 250, 350, 350)}]
    terrain += [
        {"kind": "zone", "side": side, "points": box(x, 0, x + 100, 600)}
        for side, x in (("blue", 0), ("red", 500))
    ]
    (tmp_path / "farm.dgmap").write_text(
        json.dumps(map_fields(size=[600, 600], terrain=terrain, units=units))
    )
    (tmp_path / "club.toml").write_text(
        'extends = "true-sight"\n[terrain_types.straw]\nsight = "solid"\nheight = 9'
    )
    (tmp_path / "more.csv").write_text("name,side\nScout,blue")


@pytest.mark.parametrize(
    "command",
    [
        "look farm.dgmap a b",
        "matrix farm.dgmap",
        "check farm.dgmap",
        "render farm.dgmap -o out.svg",
        "export farm.dgmap -o out.geojson",
        "import more.csv --into farm.dgmap -o out.dgmap",
        "balance farm.dgmap -o out.dgmap",
        "report farm.dgmap -o out.txt",
        "pack farm.dgmap -o out",
        "buildable farm.dgmap -o out.dgmap",
    ],
)
def test_every_command_takes_the_types_from_the_rules_file(command, capsys, qapp):
    assert main(command.split()) == 2
    assert '"straw"' in capsys.readouterr().err
    assert main([*command.split(), "--rules", "club.toml"]) == 0
    if command.endswith("out.dgmap"):
        assert dgmap.load("out.dgmap").types["straw"].height == 9


def test_such_terrain_decides_a_verdict(capsys):
    main(["look", "farm.dgmap", "a", "b", "--rules", "club.toml", "--json"])
    assert json.loads(capsys.readouterr().out)["blocker"] == "bale"


def test_a_report_is_judged_by_the_rules_given(qapp):
    def report(rules):
        assert main(["report", "farm.dgmap", "-o", "out.txt", "--as-side", "blue", "--rules", rules]) == 0
        return Path("out.txt").read_text(encoding="utf-8")

    low = Path("club.toml").read_text().replace("height = 9", "height = 0.5")
    Path("over.toml").write_text(low)
    Path("level.toml").write_text(low.replace("true-sight", "contours") + "\n[relief]\nlow_area = 0")
    assert "No contact" in report("level.toml")
    assert "No contact" not in report("over.toml")
