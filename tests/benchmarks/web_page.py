"""The size of a web page, and the time to write it. Prints a table."""

import gc
import tempfile
import time
from pathlib import Path

import deadground
from deadground.analysis.knowledge.log import ContactLog
from deadground.bundled import MAPS
from deadground.cli import OBJECTS_BETWEEN_COLLECTIONS
from deadground.formats.native import dgmap
from deadground.render.export.snapshot import ensure_application
from deadground.render.export.web.document import web_page
from deadground.render.theme import PAINTED_THEME
from tests.benchmarks.timing import Gdal, observers_of, python_with_gdal
from tests.benchmarks.turns import game_text

TURNS = 10


def main(folder):
    # As the command has it.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    ensure_application()
    path = folder / "game.dgmap"
    path.write_text(game_text(TURNS))
    crowded = dgmap.load(path)
    games = {"Night Raid": deadground.load(MAPS / "night-raid.dgmap"), "60 units, ten turns": crowded}
    print("| Page | Size | Time | Of which CPU | Viewsheds |\n|---|--:|--:|--:|--:|")
    with Gdal(python_with_gdal(), path) as gdal:
        for name, game in games.items():
            for side in ("blue", None):
                viewshed = gdal.seconds(observers_of(crowded)[:5])
                started = time.perf_counter()
                busy = time.process_time()
                page = web_page(ContactLog(game), side, len(game.turns), PAINTED_THEME)
                took = time.perf_counter() - started
                busy = time.process_time() - busy
                whose = "a side's" if side else "the referee's"
                figures = f"{len(page) / 1e6:.2f} MB | {took:.1f} s | {busy:.1f} s | {took / viewshed:.0f}"
                print(f"| {name}: {whose} | {figures} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
