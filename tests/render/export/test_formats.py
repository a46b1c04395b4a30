import base64
import io
import re
import shutil
import subprocess

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgRenderer

from deadground.errors import MapError
from deadground.render.export.composing import compose
from deadground.render.export.output import Resolution, content_of, write_pages
from deadground.render.export.writers.pdf import pdf_of
from deadground.render.export.writers.png import pixel_size
from deadground.render.export.writers.svg import svg_of
from tests.render.export.exports import (
    BARE,
    YARD,
    groups,
    metre_pixels,
    page,
    pdf_drawing,
    pdf_sizes,
    pixels,
    staged,
    tree,
    yard,
)
from tests.render.pictures import every_kind

pytestmark = pytest.mark.usefixtures("qapp")
PAPER = [0xF8, 0xF4, 0xDC]
WATER = [0x93, 0xCD, 0xE8]


def test_a_png_has_the_theme_s_colours_at_known_places():
    picture = metre_pixels(units=["scout"], layers=["dead-ground"])
    assert picture[30, 600].tolist() == PAPER
    assert np.median(picture[390:420, 30:210], axis=(0, 1)).tolist() == WATER
    assert picture[230:270, 700:800].max() < 215


def test_a_png_knows_its_printed_width():
    image = QImage.fromData(content_of([page(width_mm=127, **BARE)], "png", Resolution(dpi=200)))
    assert (image.width(), image.height(), image.dotsPerMeterX()) == (1000, 500, 7874)


def test_a_transparent_png_has_terrain_but_no_paper():
    clear = compose(staged(**BARE), transparent=True)
    picture = pixels(QImage.fromData(content_of([clear], "png", Resolution(width=1000))))
    assert (picture[30, 600, 3], picture[250, 325, 3]) == (0, 255)


def test_the_print_theme_is_wholly_grey():
    picture = metre_pixels(
        units=["scout"], theme="print", annotations=[{"kind": "sight", "points": ["scout", "sniper"]}]
    )
    assert np.ptp(picture, axis=2).max() == 0


def test_an_svg_has_a_named_group_for_each_layer_with_its_words():
    found = groups(page(yard(attribution=["© The survey"]), units=["scout"], title="Yard", caption="At noon"))
    assert list(found)[:5] == ["page", "paper", "water", "building", "overlay"]
    assert sorted(found["labels"]) == ["scout", "sentry", "sniper"]
    assert [found[name] for name in ("names", "title", "caption", "attribution", "north-arrow")] == [
        ["Pond"],
        ["Yard"],
        ["At noon"],
        ["© The survey"],
        ["N"],
    ]


def test_an_svg_draws_what_the_png_does():
    figure = {"units": ["scout", "sentry"], "hide": ["labels", "names"]}
    image = QImage(1000, 500, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(svg_of(page(**BARE, **figure))).render(painter)
    assert np.abs(pixels(image)[:, :, :3] - metre_pixels(**figure)).mean() < 1


def test_vector_files_hold_no_pixels_whatever_the_terrain():
    picture = page(every_kind(units=[{"id": "a", "at": [640, 400]}]), units=["a"])
    assert not re.search(rb"<image|<pattern", svg_of(picture))
    assert b"/Subtype /Image" not in pdf_of([picture])


def test_an_svg_halo_is_the_same_text_stroked():
    halo, letters = tree(page()).iterfind("{*}g[@id='names']//{*}text")
    assert (halo.text, halo.get("x"), halo.get("stroke")) == ("Pond", letters.get("x"), "#fcf9ee")
    assert letters.get("stroke") == "none"


def test_an_svg_carries_the_letters_that_it_uses():
    def letters(name):
        board = yard(terrain=[YARD["terrain"][1] | {"name": name}])
        style = tree(page(board, hide=["units"], **BARE)).find(".//{*}style").text
        [encoded] = re.findall(r"base64,([^)]*)", style)
        return {chr(code) for code in TTFont(io.BytesIO(base64.b64decode(encoded))).getBestCmap()}

    usual = letters("Pond")
    assert set("Pond") <= usual and len(usual) < 128
    assert letters("Étang brûlé") - usual == set("Éûé")


def test_users_text_stays_plain_in_an_svg():
    words = '<b>A & "B"</b> ]]> 丘'
    found = groups(
        page(title=words + "\x07", annotations=[{"kind": "text", "text": words, "points": [[500, 400]]}])
    )
    assert "".join(found["title"]) == "".join(found["annotation-labels"]) == words


def test_an_svg_has_its_printed_width_and_label_size():
    root = tree(page(width_mm=127, label_pt=9, **BARE))
    points_per_unit = 360 / float(root.get("viewBox").split()[2])
    assert (root.get("width"), root.get("height")) == ("127mm", "63.5mm")
    assert float(root.find("{*}g[@id='labels']//{*}text").get("font-size")) * points_per_unit == 9


def test_a_pdf_has_its_printed_size_and_real_text():
    content = pdf_of([page(width_mm=127, **BARE)])
    assert pdf_sizes(content) == [(360, 180)]
    assert b"/FontFile2" in content and b"/ToUnicode" in content


def test_a_pdf_draws_the_map_to_scale():
    hidden = ["paper", "building", "units", "names"]
    drawing = pdf_drawing(pdf_of([page(width_mm=127, hide=hidden, **BARE)]))
    matrices = [
        QTransform(*map(float, found.split())) for found in re.findall(r"^(.*) cm$", drawing, re.MULTILINE)
    ]
    page_matrix = matrices[0]
    drawn = next(each for each in matrices[1:] if each.m11() != 1)
    places = {
        (drawn * page_matrix).map(float(x), float(y))
        for x, y in re.findall(r"^(\S+) (\S+) l$", drawing, re.MULTILINE)
    }
    # The pond's corner is 220 m from the left and 20 m from the bottom, at 0.36 points to the metre.
    assert any(place == pytest.approx((79.2, 7.2), abs=0.05) for place in places)


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_the_same_map_gives_the_same_bytes(ending):
    first, second = (content_of([page(units=["scout"])], ending, Resolution(width=300)) for _ in range(2))
    assert first == second
    assert b"Date" not in first[:2000]


@pytest.mark.parametrize(
    "size",
    [{"width": 0}, {"width": -5}, {"width": 10**9}, {"width": 19_000}, {"dpi": 1e6}, {"dpi": float("nan")}],
)
def test_an_absurd_size_is_refused(size):
    with pytest.raises(MapError, match="pixels"):
        pixel_size(page(), **size)


def test_a_refused_picture_leaves_the_old_file(tmp_path):
    (tmp_path / "a.png").write_bytes(b"old")
    with pytest.raises(MapError, match=r"a\.png: a picture must be"):
        write_pages({tmp_path / "a.png": [page()]}, Resolution(width=10**6))
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a.png", b"old")]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_letters_that_a_font_would_join_can_be_copied_from_a_pdf():
    words = "draft office fluff fifty offtake fjord"
    notes = [{"kind": "text", "text": words, "points": [[700, 400]]}]
    content = pdf_of([page(title=words, caption=words, annotations=notes)])
    text = subprocess.check_output(["pdftotext", "-", "-"], input=content).decode()
    assert " ".join(text.split()).count(words) == 3
