"""The rules module against GDAL's viewshed."""

import numpy as np
import shapely

import deadground
from deadground.analysis.checks.heat import enemy_heat
from deadground.analysis.matrix import who_sees_whom
from deadground.analysis.sampling.survey import Survey
from deadground.model.forces.units import Unit, ground_point
from deadground.rules.context import RulesContext
from deadground.rules.visibility import fan_of
from tests.benchmarks.embree_peer import against_embree
from tests.benchmarks.timing import ms, observers_of, seconds

POINTS = 20_000


def open_ground(board, count):
    """Random points clear of anything standing, where a raster would put the target on the roof."""
    points = np.random.default_rng(0).uniform(0, 1, (3 * count, 2)) * board.size
    standing = shapely.STRtree([piece.shape for piece in board.terrain if piece.kind != "contour"])
    return np.delete(points, standing.query(shapely.points(points), "dwithin", 2)[0], axis=0)[:count]


def as_infantry(board):
    """Every eye at the 1.7 m that GDAL is given."""
    return board.replace(units=tuple(unit.replace(type="infantry") for unit in board.units))


def shading(board, unit, *, draft):
    """What it sees along every ray of its sweep."""
    return fan_of(RulesContext(board, "true-sight"), unit, ground_point(), draft=draft).passing()


def against_gdal(path, gdal):
    board = as_infantry(deadground.load(path))
    xs, ys = open_ground(board, POINTS).T
    # The first view of a map also indexes its edges, as GDAL's raster is made beforehand.
    shading(board, board.units[-1], draft=False)
    theirs = []
    drafts = []
    settled = []
    wrong = []
    for unit in observers_of(board):
        theirs.append(gdal.seconds([unit]))
        drafts.append(seconds(shading, board, unit, draft=True))
    for unit in observers_of(board):
        settled.append(seconds(shading, board, unit, draft=False))
        view, draft = (deadground.view(board, unit.id, "true-sight", draft=draft) for draft in (False, True))
        exact = view.contains(xs, ys)
        gdal_seen = gdal.viewshed(unit.at, [xs.tolist(), ys.tolist()])[1]
        answers = (
            shapely.contains_xy(view.seen, xs, ys),
            shapely.contains_xy(draft.seen, xs, ys),
            np.array(gdal_seen, bool),
        )
        wrong.append([np.mean(answer != exact) for answer in answers])
    settled_wrong, draft_wrong, gdal_wrong = np.mean(wrong, axis=0)
    return {
        "GDAL's viewshed": ms(theirs),
        "Draft view, `true-sight`": ms(drafts),
        "… times faster than GDAL": f"{np.median(theirs) / np.median(drafts):.1f}",
        "Settled view, `true-sight`": ms(settled),
        "Points shaded wrongly: settled": f"{settled_wrong:.4%}",
        "Points shaded wrongly: draft": f"{draft_wrong:.2%}",
        "Points shaded wrongly: GDAL": f"{gdal_wrong:.2%}",
    }


def analyses(path, gdal):
    board = deadground.load(path)
    watchers = [
        Unit(id=f"w{index}", side="red", at=tuple(at)) for index, at in enumerate(open_ground(board, 500))
    ]
    crowded = board.replace(units=tuple(watchers))

    def in_viewsheds(run):
        took, theirs = np.array([(seconds(run), gdal.seconds(observers_of(board))) for _ in range(3)]).T
        return f"{np.median(took):.2f} s, {np.median(took / theirs):.1f} viewsheds"

    army = board.replace(units=tuple(unit.replace(group=unit.side) for unit in board.units))
    xs, ys = open_ground(board, POINTS).T
    exact = deadground.view(army, "blue").contains(xs, ys)

    def group_view(draft):
        wrong = np.mean(shapely.contains_xy(deadground.view(army, "blue", draft=draft).seen, xs, ys) != exact)
        return f"{in_viewsheds(lambda: deadground.view(army, 'blue', draft=draft).seen)}, {wrong:.2%} wrong"

    return {
        "View of a group of 100: draft": group_view(True),
        "View of a group of 100: settled": group_view(False),
        **against_embree(as_infantry(board)),
        "Matrix of 200 units": in_viewsheds(lambda: who_sees_whom(RulesContext(board))),
        "… with every verdict's steps": in_viewsheds(
            lambda: who_sees_whom(RulesContext(board), explain=True)
        ),
        "Heat map from 500 observers": in_viewsheds(lambda: enemy_heat(Survey(crowded), "blue")),
        "Load": ms([seconds(deadground.load, path) for _ in range(3)]),
        "Save": ms([seconds(deadground.save, board, path.with_suffix(".copy")) for _ in range(3)]),
    }
