import random
import sys
from contextlib import suppress

import pytest

from deadground.bundled import RESOURCES
from deadground.errors import MapError
from deadground.model.diagrams.figures import Figure
from deadground.render.export.composing import compose
from deadground.render.export.staging import stage
from deadground.render.export.writers.pdf import pdf_of
from deadground.render.export.writers.svg import svg_of
from deadground.render.primitives.text import Lettering
from deadground.render.theme import load_theme
from tests.boards import make_board
from tests.formats.test_bad_maps import with_odd_bytes


@pytest.fixture
def theme_file(qapp, tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "house.toml").write_bytes(text.encode(encoding))
        return str(tmp_path / "house.toml")

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_theme_changes_only_its_own_keys(theme_file, encoding):
    theme = load_theme(
        theme_file('extends = "Dark"\r\n[map]\r\nink = "#F80"\r\n[sides.named]\nOrks = "#00aa00"', encoding)
    )
    assert theme.colour("map.ink").name() == "#ff8800"
    assert theme.colour("map.paper") == load_theme("dark").colour("map.paper")
    assert theme.side_colour(make_board(), "orks").name() == "#00aa00"
    assert theme.in_darkness(1).by_day is theme


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[map]\npapre = "#ffffff"', "map.papre: .*paper"),
        ('[map]\npaper = "cream"', "map.paper: expected a colour"),
        ("map = 3", "map: expected a section"),
        ('[hills]\nhills = ["#ffffff"]', "hills.hills: expected a list"),
        ('font = "No Such Face"', 'font: "No Such Face" is not installed'),
        ('extends = "sepia"', "extends: .*sepia"),
        ('[dark]\nink_from = "x"', "dark.ink_from"),
        ("[map", "is not a theme in TOML"),
    ],
)
def test_a_bad_theme_names_its_key(theme_file, text, message):
    with pytest.raises(MapError, match=f"house.toml: {message}"):
        load_theme(theme_file(text))


@pytest.mark.skipif(sys.platform != "linux", reason="needs the DejaVu fonts")
def test_a_house_font_is_used_in_its_figure_and_nowhere_else(theme_file):
    usual = Lettering("Caption").width
    page = compose(
        stage(make_board(), Figure(name="f", caption="Caption", theme=theme_file('font = "DejaVu Serif"')))
    )
    assert b"DejaVuSerif" in pdf_of([page]) and b"SourceSans" not in pdf_of([page])
    assert b"font-family=\"'DejaVu Serif'" in svg_of(page)
    assert Lettering("Caption").width == usual


def test_a_damaged_theme_is_refused_or_else_draws(theme_file):
    dice = random.Random(1)
    good = (RESOURCES / "themes" / "dark.toml").read_bytes()
    drawn = 0
    for _ in range(150):
        with suppress(MapError):
            figure = Figure(name="f", theme=theme_file(with_odd_bytes(dice, good).decode("latin-1")))
            drawn += pdf_of([compose(stage(make_board(), figure))]).startswith(b"%PDF")
    assert drawn > 5
