"""Runs every command of an installed or bundled Deadground: `python check_commands.py PROGRAM`.

The commands are those that its `--help` lists. One that is not in `CHECKS` is run as the manual shows it.
"""

import json
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.manual import PAGES, commands_on, write_example_files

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
FILES = {
    "blue.txt": "Side: blue\na: move B1",
    "barn.dgmap": json.dumps(MAP),
    "roster.csv": "name\nRifles",
    "hill.asc": HILL,
    "lane.osm": HEDGE,
}

# Each command, the file that it writes if any, and something that must be in that or in its output.
CHECKS = [
    ("--version", None, b"Deadground "),
    ("look barn.dgmap a b --json", None, b'"blocker": "barn"'),
    ("matrix barn.dgmap --csv", None, b"blocked"),
    ("check b*.dgmap --report report.pdf", "report.pdf", b"%PDF"),
    ("render barn.dgmap -o map.png --unit a", "map.png", b"PNG"),
    ("render barn.dgmap -o map.svg --theme dark", "map.svg", b"@font-face"),
    ("render barn.dgmap -o map.pdf --theme print", "map.pdf", b"SourceSansPro"),
    ("orders barn.dgmap blue.txt -o played.dgmap", "played.dgmap", b'"turns"'),
    ("report played.dgmap -o blue.html --as-side blue", "blue.html", b"data:image/webp"),
    ("export barn.dgmap -o barn.dd2vtt", "barn.dd2vtt", b"line_of_sight"),
    ("import barn.dd2vtt -o walls.dgmap", "walls.dgmap", b'"wall"'),
    ("import map.png -o traced.dgmap", "traced.dgmap", b'"backdrop"'),
    ("import roster.csv --into barn.dgmap -o both.dgmap", "both.dgmap", b"Rifles"),
    ("import hill.asc --crs EPSG:27700 -o hill.dgmap", "hill.dgmap", b'"level": 3'),
    ("import lane.osm -o lane.dgmap", "lane.dgmap", b'"hedge"'),
    ("export lane.dgmap -o lane.geojson", "lane.geojson", b"LineString"),
    ("buildable hill.dgmap -o table.dgmap", "table.dgmap", b'"hill"'),
]


def output_of(program: Path, words: list[str]) -> bytes:
    done = subprocess.run([program, *words], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"{program} is faulty: `{' '.join(words)}` ended with status {done.returncode}")
    return done.stdout


def run_checks(program: Path) -> set[str]:
    """Returns the commands that were run."""
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    for command, file, expected in CHECKS:
        output = output_of(program, command.split())
        if expected not in (Path(file).read_bytes() if file else output):
            sys.exit(f"{program} is faulty: `{command}` did not give {expected.decode()}")
    return {command.split()[0] for command, _, _ in CHECKS}


def run_examples(program: Path, wanted: set[str]) -> set[str]:
    """Runs the whole of each page that shows a wanted command, since one example may feed the next."""
    write_example_files()
    pages = [examples for examples in map(commands_on, PAGES) if wanted & {words[0] for words in examples}]
    for examples in pages:
        for words in examples:
            output_of(program, words)
    return {words[0] for examples in pages for words in examples}


def main(program: Path) -> None:
    listing = output_of(program, ["--help"]).decode().partition("\ncommands")[2]
    commands = set(re.findall(r"^  (\w+)", listing, re.MULTILINE))
    if not commands:
        sys.exit(f"{program} is faulty: `--help` lists no commands")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        left = commands - run_checks(program)
        left -= run_examples(program, left)
    if left:
        sys.exit(f"Neither CHECKS nor the manual has an example of: {', '.join(sorted(left))}")
    print(f"The program ran all {len(commands)} commands.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
