"""Shapes with no area, and tables with next to none, in every view and sheet."""

import json
from pathlib import Path

import pytest

from deadground.cli import main
from deadground.model.terrain.types import TERRAIN_TYPES
from tests.boards import box, map_fields

pytestmark = pytest.mark.usefixtures("qapp")
UNITS = [{"id": "a", "side": "blue", "at": [1, 1]}, {"id": "b", "side": "red", "at": [4, 4], "type": "afv"}]
MARKS = [{"kind": "sight", "points": ["a", "b"]}, {"kind": "dimension", "points": ["a", "b"]}]
ZONES = [{"kind": "zone", "points": box(0, 0, 3, 3), "side": side} for side in ("blue", "red", None)]


def of_every_kind(**outline):
    areas = [{"kind": kind, **outline} for kind, one in TERRAIN_TYPES.items() if not one.is_line]
    return {"size": [600, 400], "terrain": [*areas, *(zone | outline for zone in ZONES)]}


CASES = {
    "flat": of_every_kind(points=[[100, 100], [200, 100], [300, 100]]),
    "hair": of_every_kind(points=[[0, 2], [600, 2], [600, 2.000001]]),
    "all hole": of_every_kind(points=box(9, 9, 99, 99), holes=[box(9, 9, 99, 99)]),
    "wide table": {"size": [50000, 5], "terrain": ZONES},
    "deep table": {"size": [5, 1200], "terrain": ZONES},
}
COMMANDS = (
    "render MAP -o out.svg --unit a",
    "render MAP -o out.svg --view table --unit a",
    "render MAP -o out.svg --view eye --unit a --unit b",
    "render MAP -o out.svg --view side --unit a --unit b",
    "render MAP -o out.pdf --print setup",
    "render MAP -o out.pdf --print page",
    "report MAP -o out.pdf",
    "pack MAP -o out",
)


def run(command, path):
    return main([str(path) if word == "MAP" else word for word in command.split()])


@pytest.mark.parametrize("name", CASES)
def test_every_view_and_sheet_is_drawn(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "map.dgmap"
    path.write_text(json.dumps(map_fields(units=UNITS, annotations=MARKS, **CASES[name])))
    for command in COMMANDS:
        assert run(command, path) == 0, command


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("flat-objective", "render MAP -o out.png --view table"),
        ("sliver-zone", "pack MAP -o out"),
        ("thin-table", "pack MAP -o out"),
    ],
)
def test_the_maps_that_once_failed_are_drawn(name, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(command, Path(__file__).with_name("faults") / f"{name}.dgmap") == 0
