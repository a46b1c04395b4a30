"""Names that Windows treats as something other than a file."""

import sys
from pathlib import Path

import pytest

from deadground.cli import main
from deadground.errors import MapError
from deadground.formats.file_names import check_output_name
from deadground.formats.files import write_bytes, write_files
from deadground.model.diagrams.figures import Figure
from deadground.render.export.output import figure_paths

REFUSED = [
    ("con.geojson", "keeps the name con.geojson for a device"),
    ("NUL", "for a device"),
    ("Com1 .old.dgmap", "for a device"),
    ("aux/map.geojson", "keeps the name aux for a device"),
    ("turn 1: dawn.geojson", "does not allow : in a name"),
    ("seen?.geojson", r"does not allow \? in a name"),
]


@pytest.fixture(autouse=True)
def on_windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "platform", "win32")


@pytest.mark.parametrize(("name", "cause"), REFUSED)
def test_no_file_or_folder_is_made_under_such_a_name(name, cause):
    with pytest.raises(MapError, match=cause):
        write_bytes(name, b"new")
    with pytest.raises(MapError, match=cause):
        write_files([], Path(name))
    assert not list(Path().iterdir())


def test_a_command_refuses_before_it_does_any_work(capsys):
    assert main(["export", "unread.dgmap", "-o", "con.geojson"]) == 2
    assert capsys.readouterr().err == (
        "deadground: con.geojson: cannot be written: Windows keeps the name con.geojson for a device\n"
    )


@pytest.mark.parametrize(
    "name",
    [r"C:\maps\a.png", "C:a.png", r"\\?\C:\a.png", r"\\club\maps\a.png", r"..\convoy.png", "com10.png"],
)
def test_drives_shares_and_longer_words_are_allowed(name):
    assert check_output_name(name) is None


def test_a_figure_s_file_is_never_named_for_a_device():
    paths = figure_paths([Figure(name="Aux"), Figure(name="Auxilia")], Path(), "png")
    assert [path.name for path in paths] == ["figure-aux.png", "auxilia.png"]
