import base64
import io
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, import_file
from deadground.formats.pictures.reader import preview
from tests.boards import make_board
from tests.formats.exchange.sources import png

RED = (255, 0, 0)
BLUE = (0, 0, 255)
GREEN = (0, 128, 0)


def shown(board):
    return Image.open(io.BytesIO(base64.b64decode(board.backdrop.image)))


@pytest.fixture
def plan(tmp_path):
    (tmp_path / "plan.png").write_bytes(png(200, 100))
    return tmp_path / "plan.png"


def test_a_picture_travels_unchanged_and_fits_the_table(plan):
    board = import_file(plan, make_board(), ImportOptions(opacity=0.5)).board
    assert base64.b64decode(board.backdrop.image) == plan.read_bytes()
    assert (board.size, board.backdrop.size, board.backdrop.opacity) == ((2000, 2000), (2000, 1000), 0.5)


def test_two_points_set_the_scale(plan):
    assert import_file(plan, options=ImportOptions(points=(10, 10, 40, 50), distance=150)).board.size == (
        600,
        300,
    )


@pytest.mark.parametrize("suffix", ["jpg", "webp", "png"])
def test_the_rotation_tag_is_honoured_and_the_camera_tags_dropped(tmp_path, suffix):
    photo = Image.new("RGB", (80, 40), BLUE)
    tags = Image.Exif()
    photo.paste(RED, (0, 0, 40, 40))
    tags[0x0112] = 6
    tags[0x0110] = "A camera"
    tags[0x8298] = "The club"
    photo.save(file := tmp_path / f"photo.{suffix}", exif=tags)
    board = import_file(file).board
    assert (board.size, board.attribution, preview(file)[1]) == ((1800, 3600), ("The club",), (40, 80))
    assert shown(board).getpixel((20, 10)) == pytest.approx(RED, abs=12)
    assert not shown(board).getexif()


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 3, 2, 1), (0, 1, 3, 2)])
def test_four_corners_straighten_a_photo(tmp_path, order):
    corners = [(100, 50), (300, 50), (400, 250), (0, 250)]
    # The diagonals cross at the table's middle, a third of the way down.
    middle = (200, 50 + 200 / 3)
    photo = Image.new("RGB", (400, 300), "black")
    ImageDraw.Draw(photo).polygon(corners, GREEN)
    ImageDraw.Draw(photo).polygon([corners[0], (200, 50), middle, (200 / 3, middle[1])], RED)
    photo.save(file := tmp_path / "table.png")
    marked = tuple(number for index in order for number in corners[index])
    board = import_file(file, options=ImportOptions(corners=marked, size=(1800, 1200))).board
    table = shown(board)
    assert (board.backdrop.size, table.size) == ((1800, 1200), (400, 267))
    spots = [(10, 10), (190, 125), (210, 125), (190, 142), (390, 260)]
    assert [table.getpixel(spot) for spot in spots] == [RED, RED, GREEN, GREEN, GREEN]


def test_a_heavy_picture_is_scaled_down_to_fit_a_map(tmp_path, monkeypatch):
    monkeypatch.setattr("deadground.formats.pictures.packing.MAX_BYTES", 20_000)
    noise = np.random.default_rng(1).integers(0, 256, (300, 600, 3), dtype=np.uint8)
    Image.fromarray(noise).save(file := tmp_path / "noise.png")
    imported = import_file(file)
    assert len(base64.b64decode(imported.board.backdrop.image)) <= 20_000
    assert imported.board.size == (3600, 1800)
    assert "scaled down" in imported.summary.text()


def test_a_grey_scan_is_not_taken_for_a_height_map(tmp_path):
    scan = Image.linear_gradient("L")
    ImageDraw.Draw(scan).rectangle((40, 40, 200, 200), outline=0, width=2)
    scan.save(file := tmp_path / "scan.png")
    assert import_file(file).board.backdrop is not None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (ImportOptions(points=(5, 5, 5, 5), distance=10), "same place"),
        (ImportOptions(points=(5, 5, 9, 9)), "--points and --distance together"),
        (ImportOptions(corners=(0, 0, 50, 0, 100, 0, 50, 50)), "do not make a table"),
        (ImportOptions(opacity=2), "--opacity must be from 0 to 1"),
        (ImportOptions(wall_height=3), "--wall-height does not apply"),
    ],
)
def test_options_that_make_no_sense_are_refused(plan, options, cause):
    with pytest.raises(MapError, match=cause):
        import_file(plan, options=options)


def test_a_phone_photo_in_heic_is_kept_in_a_format_that_qt_draws():
    board = import_file(Path(__file__).with_name("fixtures") / "red-and-blue.heic").board
    image = Image.open(io.BytesIO(base64.b64decode(board.backdrop.image)))
    assert (image.format, image.size) == ("JPEG", (64, 32))
    assert [*image.getpixel((5, 5)), *image.getpixel((58, 5))] == pytest.approx([255, 0, 0, 0, 0, 255], abs=9)


def test_only_a_heic_picture_needs_its_library(plan, monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    assert import_file(plan).board.backdrop
    with pytest.raises(MapError, match=r"is a HEIC picture.*pi-heif.*save it as a JPEG"):
        import_file(Path(__file__).with_name("fixtures") / "red-and-blue.heic")
