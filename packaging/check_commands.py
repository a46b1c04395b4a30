"""Runs every command of an installed or bundled Deadground: `python check_commands.py PROGRAM [--geo]`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

MAP = {
    "format": "deadground",
    "version": 1,
    "size": [400, 200],
    "terrain": [{"id": "barn", "kind": "building", "points": [[190, 90], [210, 90], [210, 110], [190, 110]]}],
    "units": [{"id": "a", "side": "blue", "at": [100, 100]}, {"id": "b", "side": "red", "at": [300, 100]}],
}
HILL = "ncols 9\nnrows 9\nxllcorner 400000\nyllcorner 300000\ncellsize 50\n" + "\n".join(
    " ".join(str(6 * min(x, y, 8 - x, 8 - y, 3)) for x in range(9)) for y in range(9)
)
HEDGE = """<osm version="0.6"><node id="1" lat="52" lon="1"/><node id="2" lat="52.002" lon="1.003"/>
<way id="1"><nd ref="1"/><nd ref="2"/><tag k="barrier" v="hedge"/></way></osm>"""
FILES = {"barn.dgmap": json.dumps(MAP), "roster.csv": "name\nRifles", "hill.asc": HILL, "lane.osm": HEDGE}

# Each command, the file that it writes if any, and something that must be in that or in its output.
CHECKS = [
    ("--version", None, b"Deadground "),
    ("look barn.dgmap a b --json", None, b'"blocker": "barn"'),
    ("matrix barn.dgmap --csv", None, b"blocked"),
    ("check barn.dgmap --report report.pdf", "report.pdf", b"%PDF"),
    ("render barn.dgmap -o map.png --unit a", "map.png", b"PNG"),
    ("render barn.dgmap -o map.svg --theme dark", "map.svg", b"@font-face"),
    ("render barn.dgmap -o map.pdf --theme print", "map.pdf", b"SourceSansPro"),
    ("export barn.dgmap -o barn.dd2vtt", "barn.dd2vtt", b"line_of_sight"),
    ("import barn.dd2vtt -o walls.dgmap", "walls.dgmap", b'"wall"'),
    ("import map.png -o traced.dgmap", "traced.dgmap", b'"backdrop"'),
    ("import roster.csv --into barn.dgmap -o both.dgmap", "both.dgmap", b"Rifles"),
]
GEO_CHECKS = [
    ("import hill.asc --crs EPSG:27700 -o hill.dgmap", "hill.dgmap", b'"level": 3'),
    ("import lane.osm -o lane.dgmap", "lane.dgmap", b'"hedge"'),
    ("export lane.dgmap -o lane.geojson", "lane.geojson", b"LineString"),
]


def main(program: Path, *, geo: bool) -> None:
    checks = CHECKS + GEO_CHECKS * geo
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        for command, file, expected in checks:
            done = subprocess.run([program, *command.split()], cwd=folder, stdout=subprocess.PIPE)
            if done.returncode or expected not in (Path(folder, file).read_bytes() if file else done.stdout):
                sys.exit(f"{program} is faulty: `{command}` did not give {expected.decode()}")
    print(f"{program} ran {len(checks)} commands.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), geo="--geo" in sys.argv[2:])
