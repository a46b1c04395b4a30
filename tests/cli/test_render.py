import os
import subprocess
import sys
from contextlib import suppress
from typing import get_args

import pytest
from PIL import Image

from deadground.analysis.overlays.overlay import Focus
from deadground.cli import main
from deadground.formats.native import dgmap
from tests.render.export.exports import huddle, yard

pytestmark = pytest.mark.usefixtures("qapp")
FIGURES = [{"name": "Dead ground", "units": ["scout"], "width_mm": 50.8}, {"name": "../Dead/ground"}]


@pytest.fixture
def render(tmp_path, monkeypatch):
    def run(*words, figures=FIGURES):
        dgmap.save(yard(figures=figures), "yard.dgmap")
        return main(["render", "yard.dgmap", *words])

    monkeypatch.chdir(tmp_path)
    return run


def test_a_figure_is_drawn_at_its_printed_width(render):
    assert render("-o", "a.PNG", "--figure", "dead-ground") == 0
    with Image.open("a.PNG") as picture:
        assert picture.width == 600


def test_options_override_the_figure(render, tmp_path):
    assert render("-o", "a.svg", "--figure", "Dead ground", "--unit", "sniper", "--theme", "dark") == 0
    text = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert ">For sniper<" in text and "#435a4a" in text


def test_all_figures_go_into_a_new_folder_under_safe_names(render, tmp_path):
    assert render("-o", "book/figures", "--all-figures", "--format", "pdf") == 0
    assert sorted(file.name for file in (tmp_path / "book/figures").iterdir()) == [
        "dead-ground-2.pdf",
        "dead-ground.pdf",
    ]


def test_one_faulty_figure_stops_them_all_before_anything_is_written(render, tmp_path, capsys):
    assert render("-o", "out", "--all-figures", figures=[*FIGURES, {"name": "Old", "units": ["gone"]}]) == 2
    assert 'yard.dgmap: figure "Old": units: no unit "gone"' in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o a.jpg", "a.jpg: the name must end in .png, .svg or .pdf"),
        ("-o missing/a.png", "cannot be written: its folder does not exist"),
        ("-o a.png --width 999999", "pixels wide"),
        ("-o a.png --unit nobody", 'yard.dgmap: units: no unit "nobody"'),
        ("-o a.png --figure nothing", 'unknown figure "nothing"'),
        ("-o a.png --theme sepia", 'unknown theme "sepia"'),
        ("-o a.png --frame 5 5 1 1", "frame: expected [left, top, right, bottom]"),
        ("-o a.png --print tiles", "3 pages need a PDF"),
        ("-o yard.dgmap --all-figures", "it is a file, not a folder"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(render, tmp_path, capsys, words, message):
    assert render(*words.split()) == 2
    assert message in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["yard.dgmap"]


def test_it_needs_no_display_and_gives_the_same_file_each_time(tmp_path):
    dgmap.save(yard(), tmp_path / "yard.dgmap")
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    for name in ("first.pdf", "second.pdf"):
        command = [sys.executable, "-m", "deadground", "render", "yard.dgmap", "-o", name, "--unit", "scout"]
        subprocess.run(command, env=bare, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "first.pdf").read_bytes() == (tmp_path / "second.pdf").read_bytes()


def test_labels_with_no_room_are_named_in_a_warning(render, tmp_path, capsys):
    assert render("-o", "roomy.svg") == 0
    assert capsys.readouterr().err == ""
    dgmap.save(yard(units=huddle(60)), "crowd.dgmap")
    assert main(["render", "crowd.dgmap", "-o", "crowd.svg"]) == 0
    warning = capsys.readouterr().err
    assert warning.startswith("deadground: warning: crowd.svg: no room for ")
    assert f">{warning.split(chr(34))[1]}<" not in (tmp_path / "crowd.svg").read_text("utf-8")


def test_the_help_lists_every_focus(capsys):
    with suppress(SystemExit):
        main(["render", "--help"])
    assert ", ".join(get_args(Focus)) in " ".join(capsys.readouterr().out.split())
