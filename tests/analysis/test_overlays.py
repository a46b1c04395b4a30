import numpy as np
import pytest
import shapely

import deadground
from deadground.analysis.overlays.builder import overlay_of
from deadground.analysis.overlays.overlay import Request
from deadground.bundled import MAPS
from deadground.model.changes import MapChange
from deadground.model.edits.transforms import shift, transformed
from deadground.model.geometry import towards
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.part import FAILURES
from deadground.rules.visibility import Fan, judge, regions
from tests.boards import box, make_board

EXAMPLES = sorted(MAPS.glob("*.dgmap"))


def ground(overlay, *styles):
    regions = [
        region for shade in overlay.shades if shade.style in styles for region in (shade.region, *shade.also)
    ]
    return shapely.union_all([region.shape for region in regions])


def sharp_corners(area):
    rings = shapely.get_rings(shapely.get_parts(area.simplify(0.5)))
    sides = [np.diff(shapely.get_coordinates(ring) @ (1, 1j)) for ring in rings]
    return sum((np.abs(np.angle(each[1:] / each[:-1])) > 2).sum() for each in sides)


def random_points(board, count):
    return (np.random.default_rng(0).uniform(0, 1, (count, 2)) * board.size).T


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_side_s_shading_is_what_any_of_its_units_sees(path):
    board = deadground.at_turn(deadground.load(path), 0)
    first = board.units[0]
    xs, ys = random_points(board, 3000)
    overlay = overlay_of(RulesContext(board), Request((first.id,), "side"))
    views = [
        deadground.view(board, unit.id).contains(xs, ys) for unit in board.units if unit.side == first.side
    ]
    # Any-part shading is from a few points of each base, and is promised to 99.5%.
    most_wrong = 0.005 if "ends" in RulesContext(board).parts else 0.001
    assert (
        np.mean(shapely.contains_xy(ground(overlay, "seen"), xs, ys) != np.any(views, axis=0)) <= most_wrong
    )


@pytest.mark.parametrize("name", ["mill-ridge", "normandy-bocage"])
def test_firing_positions_agree_with_the_unit_put_there(name):
    board = deadground.load(MAPS / f"{name}.dgmap")
    quarry = board.units[0]
    seeker = board.enemies_of(quarry.side)[0]
    context = RulesContext(board)
    overlay = overlay_of(context, Request((seeker.id,), "positions", quarry=quarry.id))
    sheltered = ground(overlay, "hull-down", "cover")
    wrong = 0
    found = 0
    for x, y in random_points(board, 500).T.tolist():
        there = seeker.replace(
            at=(x, y), facing=np.degrees(np.arctan2(quarry.at[0] - x, y - quarry.at[1])), turret=None
        )
        sees = judge(context, there, [quarry], explain=False)[0].seen
        is_good = sees and judge(context, quarry, [there], explain=False)[0].cover != "open"
        found = found + is_good
        wrong = wrong + (is_good != shapely.contains_xy(sheltered, x, y))
    assert (found > 0, wrong) == (True, 0)


def test_to_hit_brackets_agree_with_the_verdicts():
    board = deadground.load(MAPS / "warstrike-skirmish.dgmap")
    firer = board.units[0]
    request = Request((board.units[0].id,))
    context = RulesContext(board)
    xs, ys = random_points(board, 3000)
    shaded = np.full(len(xs), "", object)
    for shade in overlay_of(context, request).shades:
        if shade.style == "grade":
            shaded[shapely.contains_xy(shade.region.shape, xs, ys)] = shade.label
    verdicts = judge(
        context, firer, [request.target.replace(at=at) for at in zip(xs, ys, strict=True)], explain=False
    )
    rolls = [("6+6" if verdict.to_hit == 7 else f"{verdict.to_hit}+") * verdict.seen for verdict in verdicts]
    assert len(set(rolls)) > 3
    assert np.mean(shaded != rolls) <= 0.001


def test_moving_one_unit_of_a_side_recomputes_one(monkeypatch):
    board = make_board(units=[{"id": f"u{x}", "side": "blue", "at": [x, 500]} for x in range(100, 1100, 100)])
    request = Request(("u100",), "side")
    cache = ResultCache()
    fans = []
    overlay_of(RulesContext(board), request, cache)
    fan = regions.Fan
    monkeypatch.setattr(
        regions,
        "Fan",
        lambda context, unit, *more, **options: fans.append(unit.id) or fan(context, unit, *more, **options),
    )
    moved = board.replacing([board.unit("u300").replace(at=(300, 900))])
    for draft in (True, False):
        overlay_of(RulesContext(moved), request, cache, draft=draft)
    assert fans == ["u300", "u300"]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_nothing_kept_from_before_an_edit_changes_a_verdict_after_it(path):
    board = deadground.load(path)
    kept = RulesContext(board)
    for piece in board.terrain[::4]:
        moved = transformed(piece, shift(board.size[0] / 9, 0))
        for edit in (
            board.without([piece.id]),
            board.replacing([moved]),
            board.replacing([moved]).adding([piece])[0],
        ):
            judge(kept, board.units[0], board.units)
            kept = kept.after(MapChange(kept.board, edit))
        board = kept.board
    fresh = RulesContext(board.replace(terrain=tuple(board.terrain)))
    assert fresh.terrain_index is not kept.terrain_index
    for unit in board.units:
        assert judge(kept, unit, board.units) == judge(fresh, unit, board.units)


def test_the_range_ring_is_the_unit_s_own_and_not_a_flare_s_or_a_hilltop_s():
    hill = {"kind": "contour", "level": 5, "points": [[0, 0], [100, 0], [0, 100]]}
    flare = {"kind": "light", "points": [[1500, 900], [1700, 900], [1600, 1100]]}
    board = make_board(
        conditions={"time": "01:00", "moon": "none"},
        terrain=[hill, flare],
        units=[{"id": "a", "at": [1000, 1000]}],
    )
    for rules, metres in (("optics", 250), ("fog", 400)):
        guides = overlay_of(RulesContext(board, rules), Request(("a",))).guides
        assert [guide.radius for guide in guides if guide.style == "range"] == [metres]


def test_a_stand_in_s_shade_loses_its_teeth_and_changes_only_beside_crests():
    board = deadground.load(MAPS / "mill-ridge.dgmap")
    context = RulesContext(board)
    tank = board.unit("t34")
    drawn = ground(overlay_of(context, Request(("panther",), target=tank)), "dead")
    fan = Fan(context, board.unit("panther"), tank, draft=False)
    exact = fan.outline(fan.failing("blind-spot", FAILURES[-1])).shape
    crests = shapely.union_all([piece.shape.boundary for piece in board.terrain if piece.is_contour])
    difference = drawn.symmetric_difference(exact)
    assert sharp_corners(drawn) < sharp_corners(exact) / 2
    assert difference.area < 0.005 * exact.area
    assert difference.difference(crests.buffer(4 * tank.radius)).area < 1


def test_sound_among_houses_is_one_ring_unless_its_detail_is_asked_for():
    places = [towards((1000, 1000), bearing, 100) for bearing in range(0, 360, 30)]
    houses = [{"kind": "building", "points": box(x - 3, y - 3, x + 3, y + 3)} for x, y in places]
    board = make_board(
        terrain=houses,
        units=[{"id": "a", "at": [1000, 1000], "type": "vehicle", "movement": "slow"}],
        rules="signature",
    )
    quiet, exact = (
        ground(overlay_of(RulesContext(board), Request(("a",), layers=frozenset(layers))), "sound")
        for layers in (["sound"], ["sound", "sound-rings"])
    )
    assert quiet.length == pytest.approx(exact.convex_hull.length, rel=0.01)
    assert exact.length > 1.5 * quiet.length
    assert quiet.area == pytest.approx(quiet.convex_hull.area)
