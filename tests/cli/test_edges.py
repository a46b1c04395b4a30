"""Every output, on seeded maps whose terrain hugs, touches or was cropped at the table's edge."""

import json
import random

import pytest

from deadground.cli import main
from deadground.formats.exchange import ImportOptions, import_file
from deadground.formats.native import dgmap
from deadground.model.terrain.types import TERRAIN_TYPES
from tests.boards import box, make_board
from tests.formats.exchange.sources import area, geojson, line, path, square

WIDTH = 900
DEPTH = 600
OUTPUTS = {
    "render MAP -o OUT.png --unit a --width 300": b"\x89PNG",
    "render MAP -o OUT.svg --unit a --theme print": b"<?xml",
    "render MAP -o OUT.pdf --print page": b"%PDF",
    "render MAP -o OUT.pdf --print tiles": b"%PDF",
    "render MAP -o OUT.pdf --print setup": b"%PDF",
    "render MAP -o OUT.pdf --print setup --frame 0 0 300 200": b"%PDF",
    "check MAP --report OUT.pdf": b"%PDF",
    "export MAP -o OUT.dd2vtt": b'{"format"',
    "export MAP -o OUT.geojson": b'{"type"',
}


def hugging(dice, _folder):
    terrain = [{"kind": "road", "points": [[0, 100], [3, 200]]}]
    for kind, its in TERRAIN_TYPES.items():
        x = dice.choice([-20, 0, 300, WIDTH - 3, WIDTH])
        y = dice.choice([-20, 0, 200, DEPTH - 3, DEPTH])
        corners = box(x, y, x + dice.choice([3, 20]), y + dice.choice([3, 20, 200]))
        terrain.append({"kind": kind, "points": corners[: dice.choice([2, 3])] if its.is_line else corners})
        terrain[-1] |= {"level": 1} if its.is_contour else {}
    return make_board(size=[WIDTH, DEPTH], terrain=terrain)


def cropped(dice, folder):
    def spot():
        return dice.uniform(-100, WIDTH + 100), dice.choice([-30, 2, DEPTH - 2, DEPTH + 30])

    lines = [{"barrier": "hedge"}, {"highway": "track"}, {"waterway": "stream"}, {"barrier": "wall"}]
    features = [line(tags, path(spot(), spot(), spot())) for tags in lines * 3]
    features += [area(tags, square(*spot(), 60)) for tags in [{"natural": "wood"}, {"building": "yes"}] * 4]
    file = geojson(folder, area({"landuse": "farmland"}, square(-200, -200, 1400)), *features)
    return import_file(file, options=ImportOptions(crop=(200, 600, 200 + WIDTH, 600 + DEPTH))).board


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("make", [hugging, cropped])
def test_every_output_is_written(make, seed, tmp_path, qapp):
    fields = json.loads(dgmap.to_text(make(random.Random(seed), tmp_path)))
    fields["units"] = [
        {"id": "a", "side": "blue", "at": [0, 0]},
        {"id": "b", "side": "red", "at": [WIDTH, 9]},
    ]
    (tmp_path / "MAP").write_text(json.dumps(fields))
    for command, start in OUTPUTS.items():
        words = [
            str(tmp_path / word) if word.startswith(("MAP", "OUT")) else word for word in command.split()
        ]
        assert main(words) in (0, command.startswith("check")), command
        (written,) = tmp_path.glob("OUT.*")
        assert written.read_bytes().startswith(start), command
        written.unlink()
