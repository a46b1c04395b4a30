import base64
import io
import json

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from deadground.formats.exchange import ImportOptions, import_file
from deadground.formats.native.unit_pictures import load_picture
from deadground.model.forces.pictures import picture_content

SECRET = b"GPSLatitude 53,27.5N"


def saved(kind, mode="RGB", size=(48, 32), **options):
    noise = np.random.default_rng(1).integers(0, 256, (size[1], size[0], 4), np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(noise).convert(mode).save(buffer, kind, **options)
    return buffer.getvalue()


def segment(code, body):
    return bytes([0xFF, code]) + (len(body) + 2).to_bytes(2) + body


def tagged_jpeg(**options):
    plain = saved("JPEG", xmp=SECRET, comment=SECRET, icc_profile=SECRET, **options)
    iptc = segment(0xED, b"Photoshop 3.0\0" + SECRET)
    thumbnail = segment(0xE0, b"JFXX\0\x10" + SECRET)
    return plain[:2] + iptc + thumbnail + plain[2:-2] + segment(0xFE, SECRET) + plain[-2:] + SECRET


def tagged_png(**options):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Comment", SECRET.decode())
    chunks.add_text("Author", SECRET.decode(), zip=True)
    chunks.add_itxt("XML:com.adobe.xmp", SECRET.decode())
    chunks.add(b"prVt", SECRET, after_idat=True)
    return saved("PNG", pnginfo=chunks, icc_profile=SECRET, **options) + SECRET


def tagged_webp(**options):
    return saved("WEBP", xmp=SECRET, icc_profile=SECRET, **options) + SECRET


FILES = {
    "plain.jpg": tagged_jpeg(),
    "progressive.jpg": tagged_jpeg(progressive=True, restart_marker_blocks=1),
    "rgb.jpg": tagged_jpeg(keep_rgb=True),
    "plain.png": tagged_png(mode="RGBA"),
    "palette.png": tagged_png(mode="P", transparency=3),
    "lossy.webp": tagged_webp(mode="RGBA"),
    "lossless.webp": tagged_webp(lossless=True),
}
SAVED_AFRESH = {
    "wide.jpg": tagged_jpeg(size=(6100, 8)),
    "wide.png": tagged_png(size=(6100, 8)),
    "ink.jpg": tagged_jpeg(mode="CMYK"),
    "moving.webp": tagged_webp(save_all=True, append_images=[Image.new("RGB", (48, 32))]),
}


def assert_bare(content):
    image = Image.open(io.BytesIO(content))
    image.load()
    assert SECRET not in content
    assert SECRET.decode() not in repr(image.info)


def backdrop_of(file, **options):
    return base64.b64decode(import_file(file, options=ImportOptions(**options)).board.backdrop.image)


@pytest.mark.parametrize("name", FILES | SAVED_AFRESH)
def test_no_picture_keeps_its_metadata(tmp_path, name):
    (file := tmp_path / name).write_bytes((FILES | SAVED_AFRESH)[name])
    assert_bare(backdrop_of(file))
    assert_bare(backdrop_of(file, corners=(1, 1, 30, 1, 30, 7, 1, 7)))
    assert_bare(picture_content(load_picture(file)))


@pytest.mark.parametrize("name", FILES)
def test_losing_its_metadata_changes_no_pixel(tmp_path, name):
    (file := tmp_path / name).write_bytes(FILES[name])
    before, after = (Image.open(io.BytesIO(it)).convert("RGBA") for it in (FILES[name], backdrop_of(file)))
    assert before.tobytes() == after.tobytes()


def test_a_battle_map_s_picture_keeps_no_metadata(tmp_path):
    resolution = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 3, "y": 2}, "pixels_per_grid": 16}
    image = base64.b64encode(tagged_png()).decode()
    document = {"format": 0.3, "resolution": resolution, "line_of_sight": [], "image": image}
    (file := tmp_path / "room.dd2vtt").write_text(json.dumps(document))
    assert_bare(backdrop_of(file))


def test_an_svg_keeps_its_shapes_and_nothing_about_its_maker(tmp_path):
    inner = base64.b64encode(tagged_png()).decode()
    (file := tmp_path / "mine.svg").write_text(
        '<!-- Maker --><svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:Maker" e:file="Maker.svg"'
        ' xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 9 9"><metadata>Maker</metadata><e:view/>'
        '<style>/* Maker */</style><text data-name="Maker"><title>Maker</title>A</text>'
        f'<image xlink:href="data:image/png;base64,{inner}"/></svg>'
    )
    text = picture_content(load_picture(file)).decode()
    assert "Maker" not in text
    assert "<text>A</text><image xlink:href=" in text
    assert_bare(base64.b64decode(text.partition("base64,")[2].partition('"')[0]))
