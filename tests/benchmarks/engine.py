"""The rules module against GDAL's viewshed."""

import json
import subprocess
from pathlib import Path

import numpy as np
import shapely

import deadground
from deadground.analysis.heat import enemy_heat
from deadground.analysis.matrix import who_sees_whom
from deadground.analysis.survey import Survey
from deadground.model.units import Unit
from deadground.rules.setting import Setting
from tests.benchmarks.timing import ms, observers_of, seconds

POINTS = 20_000


def open_ground(board, count):
    """Random points clear of anything standing, where a raster would put the target on the roof."""
    points = np.random.default_rng(0).uniform(0, 1, (3 * count, 2)) * board.size
    standing = shapely.STRtree([piece.shape for piece in board.terrain if piece.kind != "contour"])
    return np.delete(points, standing.query(shapely.points(points), "dwithin", 2)[0], axis=0)[:count]


def as_infantry(board):
    """Every eye at the 1.7 m that GDAL is given."""
    return board.but(units=tuple(unit.but(type="infantry") for unit in board.units))


def against_gdal(path, gdal_python):
    """The rows of figures, GDAL's median time, and its version."""
    board = as_infantry(deadground.load(path))
    observers, (xs, ys) = observers_of(board), open_ground(board, POINTS).T
    request = {
        "map": json.loads(path.read_text()),
        "observers": [unit.at for unit in observers],
        "points": [xs.tolist(), ys.tolist()],
    }
    peer = [gdal_python, str(Path(__file__).with_name("gdal_peer.py"))]
    gdal = json.loads(
        subprocess.run(peer, input=json.dumps(request), stdout=subprocess.PIPE, text=True, check=True).stdout
    )

    # The first view of a map also indexes its edges, as GDAL's raster is made beforehand.
    deadground.view(board, board.units[-1].id, "true-sight", draft=True)
    drafts = [seconds(deadground.view, board, unit.id, "true-sight", draft=True) for unit in observers]
    settled, wrong = [], []
    for unit, gdal_seen in zip(observers, gdal["seen"], strict=True):
        settled.append(seconds(deadground.view, board, unit.id, "true-sight"))
        view, draft = (deadground.view(board, unit.id, "true-sight", draft=draft) for draft in (False, True))
        exact = view.contains(xs, ys)
        answers = (
            shapely.contains_xy(view.seen, xs, ys),
            shapely.contains_xy(draft.seen, xs, ys),
            np.array(gdal_seen, bool),
        )
        wrong.append([np.mean(answer != exact) for answer in answers])
    ours, rough, theirs = np.mean(wrong, axis=0)
    gdal_time = float(np.median(gdal["seconds"]))
    rows = {
        "GDAL's viewshed": ms(gdal["seconds"]),
        "Draft view, `true-sight`": ms(drafts),
        "… times faster than GDAL": f"{gdal_time / np.median(drafts):.1f}",
        "Settled view, `true-sight`": ms(settled),
        "Points shaded wrongly: settled": f"{ours:.4%}",
        "Points shaded wrongly: draft": f"{rough:.2%}",
        "Points shaded wrongly: GDAL": f"{theirs:.2%}",
    }
    return rows, gdal_time, gdal["version"]


def in_viewsheds(took, gdal_time):
    return f"{took:.2f} s, {took / gdal_time:.0f} viewsheds"


def analyses(path, gdal_time):
    board = deadground.load(path)
    watchers = [
        Unit(id=f"w{index}", side="red", at=tuple(at)) for index, at in enumerate(open_ground(board, 500))
    ]
    crowded = board.but(units=tuple(watchers))
    return {
        "Matrix of 200 units": in_viewsheds(seconds(who_sees_whom, Setting(board)), gdal_time),
        "… with every verdict's steps": in_viewsheds(
            seconds(who_sees_whom, Setting(board), explain=True), gdal_time
        ),
        "Heat map from 500 observers": in_viewsheds(
            seconds(lambda: enemy_heat(Survey(crowded), "blue")), gdal_time
        ),
        "Load": ms([seconds(deadground.load, path) for _ in range(3)]),
        "Save": ms([seconds(deadground.save, board, path.with_suffix(".copy")) for _ in range(3)]),
    }
