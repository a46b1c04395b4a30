"""Names in scripts other than Latin."""

import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QTextLayout

from deadground.cli import main
from deadground.formats.native import dgmap
from deadground.render.fonts import FAMILY, is_in_a_font
from deadground.render.primitives.text import Lettering
from tests.boards import box
from tests.render.export.exports import groups, page, yard

pytestmark = pytest.mark.usefixtures("qapp")
# Unassigned, so that no font has it.
NO_LETTER = "\u0378"


def named(name):
    return yard(
        units=[{"name": name, "at": [700, 250]}],
        terrain=[{"kind": "woods", "name": name, "points": box(50, 50, 500, 400)}],
    )


def fonts_of(lettering):
    """The family of each run of glyphs, or None where one is missing."""
    layout = QTextLayout(lettering.text, lettering.font)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return {run.rawFont().familyName() if all(run.glyphIndexes()) else None for run in layout.glyphRuns()}


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("name", ["Сторожевое", "Θερμοπύλες", "Łódź", "Điện Biên Phủ"])
def test_an_italic_name_needs_no_font_but_ours(name, bold):
    assert fonts_of(Lettering(name, bold=bold, italic=True)) == {FAMILY}


def test_latin_names_are_still_italic():
    assert Lettering("Côte 112", italic=True).font.italic()


def test_arabic_is_drawn_in_an_italic_label():
    if not is_in_a_font("د"):
        pytest.skip("no Arabic font is installed")
    assert None not in fonts_of(Lettering("دبابة النمر", italic=True))


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("טנק 7 (א)", "\u202b" + "טנק 7 (א)" + "\u202c"),
        ("T-34 Командир (א)", "T-34 Командир (א)"),
        ("¤0", "¤0"),
    ],
)
def test_an_svg_holds_each_name_whole_with_its_direction(name, written):
    drawn = groups(page(named(name)))
    assert drawn["labels"] == drawn["names"] == [written]


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_letters_that_no_font_has_get_a_warning(tmp_path, capsys, ending):
    dgmap.save(named(f"Hill {NO_LETTER}"), tmp_path / "a.dgmap")
    assert (
        main(["render", str(tmp_path / "a.dgmap"), "-o", str(tmp_path / f"a.{ending}"), "--width", "200"])
        == 0
    )
    assert 'no installed font has 1 letter in "Hill' in capsys.readouterr().err


def test_a_report_warns_of_them_too(tmp_path, capsys):
    dgmap.save(yard(name=f"Hill {NO_LETTER}"), tmp_path / "a.dgmap")
    main(["check", str(tmp_path / "a.dgmap"), "--report", str(tmp_path / "a.pdf")])
    assert "no installed font has 1 letter" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="hides the system's fonts through fontconfig")
def test_with_no_system_fonts_only_scripts_beyond_ours_are_missing(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    board = named("Сторожевое Θ").replace(attribution=("हिन्दी",))
    dgmap.save(board, tmp_path / "a.dgmap")
    done = subprocess.run(
        [sys.executable, "-m", "deadground", "render", "a.dgmap", "-o", "a.png", "--width", "200"],
        cwd=tmp_path,
        env=os.environ
        | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf"), "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert done.stderr.endswith('no installed font has 6 letters in "हिन्दी"\n')
