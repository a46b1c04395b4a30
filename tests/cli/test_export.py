import base64
import io
import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from deadground.cli import main
from deadground.formats.native import dgmap
from tests.boards import box, make_board


@pytest.fixture
def lake(tmp_path):
    board = make_board(size=[400, 200], terrain=[{"kind": "water", "points": box(200, 0, 400, 100)}])
    dgmap.save(board, tmp_path / "lake.dgmap")
    return tmp_path / "lake.dgmap"


def test_universal_vtt_has_a_picture_of_the_map_with_no_display(lake):
    out = lake.with_suffix(".dd2vtt")
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    subprocess.run(
        [sys.executable, "-m", "deadground", "export", lake, "-o", out], env=environment, check=True
    )
    image = Image.open(io.BytesIO(base64.b64decode(json.loads(out.read_text())["image"])))
    quarters = image.convert("RGB").resize((2, 2), Image.Resampling.BOX)
    colours = [quarters.getpixel(spot) for spot in ((0, 0), (1, 0), (0, 1), (1, 1))]
    assert [blue > red + 20 for red, _, blue in colours] == [False, True, False, False]


def test_geojson_imports_back_as_the_same_file(lake):
    out = lake.with_suffix(".geojson")
    back = lake.with_name("back.dgmap")
    assert main(["export", str(lake), "-o", str(out)]) == 0
    assert main(["import", str(out), "-o", str(back)]) == 0
    assert back.read_bytes() == lake.read_bytes()


def test_an_unknown_ending_is_refused_with_the_known_ones(lake, capsys):
    out = lake.with_suffix(".kml")
    assert main(["export", str(lake), "-o", str(out)]) == 2
    assert "use one of .dd2vtt" in capsys.readouterr().err
    assert not out.exists()
