import json
import re

import numpy as np
import pytest
from PIL import Image

from deadground.errors import MapError
from deadground.formats.native import dgmap
from deadground.formats.native.unit_pictures import load_picture
from deadground.model.forces.pictures import PNG, SVG, picture_url
from deadground.render.export.writers.svg import svg_of
from tests.boards import make_board, map_fields
from tests.render.export.exports import metre_pixels, page, yard


def drawing(inside, before=""):
    head = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 10 10"'
    return f"{before}<svg {head}>{inside}</svg>".encode()


GREEN_FRONT = picture_url(SVG, drawing('<rect width="10" height="5" fill="#00ff00"/>'))
OTHER = picture_url(SVG, drawing('<circle r="5"/>'))


def army():
    pictures = {"a": GREEN_FRONT, "b": GREEN_FRONT, "c": OTHER}
    return make_board(units=[{"id": name, "at": [0, 0], "picture": url} for name, url in pictures.items()])


def test_a_picture_is_saved_once_and_read_back():
    text = dgmap.to_text(army())
    assert (text.count(GREEN_FRONT), text.count(OTHER)) == (1, 1)
    assert dgmap.from_text(text) == army()


def test_a_picture_goes_when_its_last_unit_does():
    reopened = dgmap.from_text(dgmap.to_text(army()))
    text = dgmap.to_text(reopened.without(["a", "c"]))
    assert list(json.loads(text)["pictures"].values()) == [GREEN_FRONT]


@pytest.mark.parametrize(
    ("pictures", "message"),
    [
        ({}, 'units[0] ("a").picture: expected a name in the map\'s "pictures"'),
        ({"mine": 3}, "pictures.mine: expected a data URL"),
        ({"mine": "https://example.org/a.png"}, "pictures.mine: expected a name"),
        ({"mine": PNG + "é!"}, "pictures.mine: is not valid base64"),
        ({"mine": PNG + "AAAA"}, "pictures.mine: is not a PNG"),
        ({"mine": PNG + "AAAA" * 400_000}, "the limit is 1 MB"),
    ],
)
def test_a_bad_picture_in_a_map_is_named(pictures, message):
    with pytest.raises(MapError, match=re.escape(message)):
        dgmap.from_fields(map_fields(units=[{"id": "a", "at": [0, 0], "picture": "mine"}], pictures=pictures))


DOUBLING = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(13))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (drawing('<image xlink:href="photo.png"/>'), 'refers to "photo.png"'),
        (drawing('<image href="#a" xlink:href="photo.png"/>'), 'refers to "photo.png"'),
        (drawing('<use href="parts.svg#wheel"/>'), "refers to"),
        (drawing("<rect style=\"fill: url( 'paint.svg#a')\"/>"), "refers to"),
        (drawing('<style>@import "look.css";</style>'), "refers to"),
        (drawing("", '<?xml-stylesheet type="text/css" href="look.css"?>'), "refers to"),
        (drawing("&part;", '<!DOCTYPE svg [<!ENTITY part SYSTEM "part.xml">]>'), "is damaged"),
        (drawing(DOUBLING), "too many shapes"),
        (drawing('<g id="a"><use href="#a"/></g>'), "nested too deeply"),
        (drawing("<g>"), "is damaged"),
        (b"<html/>", "is not an SVG"),
    ],
)
def test_an_svg_that_is_not_whole_in_itself_is_refused(tmp_path, content, message):
    (tmp_path / "mine.svg").write_bytes(content)
    with pytest.raises(MapError, match=f"mine.svg: .*{message}"):
        load_picture(tmp_path / "mine.svg")


def test_a_large_noisy_photo_is_shrunk_to_fit_a_map(tmp_path):
    noise = np.random.default_rng(1).integers(0, 256, (1100, 1100, 4), np.uint8)
    Image.fromarray(noise).save(tmp_path / "mine.png", compress_level=0)
    assert load_picture(tmp_path / "mine.png").startswith(PNG)
    with pytest.raises(MapError, match="too large"):
        picture_url(PNG, (tmp_path / "mine.png").read_bytes())


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_a_picture_turns_with_its_unit(qapp, tmp_path, kind):
    image = Image.new("RGBA", (40, 40))
    image.paste("#00ff00", (0, 0, 40, 20))
    image.save(tmp_path / "mine.png")
    url = GREEN_FRONT if kind == "svg" else load_picture(tmp_path / "mine.png")
    pixels = metre_pixels(yard(units=[{"at": [700, 250], "radius": 100, "facing": 90, "picture": url}]))
    assert list(pixels[250, 730]) == [0, 255, 0] != list(pixels[250, 670])


def test_an_svg_picture_keeps_its_vectors_and_gradients_in_an_export(qapp):
    fade = (
        '<linearGradient id="f"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>'
    )
    url = picture_url(SVG, drawing(f'<defs>{fade}</defs><rect width="10" height="10" fill="url(#f)"/>'))
    text = svg_of(page(yard(units=[{"at": [700, 250], "picture": url}]))).decode()
    assert "<image" not in text
    used = re.findall(r'fill="url\(#([^)]+)\)"', text)
    assert used and set(used) <= set(re.findall(r'<linearGradient[^>]* id="([^"]+)"', text))
