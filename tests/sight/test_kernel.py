"""The kernel by itself, against shapely and against areas worked out on paper."""

import math

import numpy as np
import pytest
import shapely
import shapely.affinity

from deadground.sight import Edges, Rays, Strips, Viewpoint, cast, trace
from tests.boards import box


def edges_of(*polygons):
    rings = ([shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)] for polygon in polygons)
    return Edges.of(enumerate(rings), np.ones(len(polygons), bool))


def inside_lengths(profile, piece):
    passages = profile.passages.where(profile.passages.piece == piece)
    lengths = profile.end[passages.stop - 1] - profile.start[passages.first]
    return np.bincount(profile.ray[passages.first], lengths, len(profile.rays))


@pytest.mark.parametrize("tie_side", [0, 1, -1])
@pytest.mark.parametrize("origin", [(0, 0), (30, 5), (10, 0), (10, 10)], ids=["out", "in", "edge", "corner"])
def test_passages_are_as_long_as_shapely_finds(origin, tie_side):
    shapes = [shapely.Polygon(box(10, -10, 60, 10), [box(40, -5, 50, 5)]), shapely.Point(-20, 30).buffer(25)]
    rays = Rays(np.linspace(-3.1, 3.1, 200), np.full(200, 70.0), tie_side)
    profile = cast(Viewpoint(edges_of(*shapes), origin), rays)
    lines = shapely.linestrings(
        [[origin, (origin[0] + 70 * x, origin[1] + 70 * y)] for x, y in zip(rays.x, rays.y, strict=True)]
    )
    for piece, shape in enumerate(shapes):
        assert inside_lengths(profile, piece) == pytest.approx(
            shapely.length(shapely.intersection(lines, shape)), abs=1e-6
        )


def test_abutting_areas_leave_no_span_between_them():
    turned = [shapely.affinity.rotate(shapely.box(x, -10, x + 10, 10), 33, (0, 0)) for x in (10, 20)]
    profile = cast(Viewpoint(edges_of(*turned), (0, 0)), Rays(np.radians([123.0]), np.array([50.0]), 1))
    assert profile.start == pytest.approx([0, 10, 20, 30])


def test_a_line_through_a_corner_is_tied_and_clips_it_on_one_side_only():
    viewpoint = Viewpoint(edges_of(shapely.Polygon([(10, 0), (15, 5), (5, 5)])), (0, 0))
    profiles = [
        cast(viewpoint, Rays(np.array([math.pi / 2]), np.array([20.0]), tie_side)) for tie_side in (1, -1)
    ]
    assert [profile.tied[0] for profile in profiles] == [True, True]
    assert sorted(len(profile.passages.piece) for profile in profiles) == [0, 1]


def test_editing_some_pieces_equals_starting_again():
    shapes = [shapely.box(0, 0, 1, 1), shapely.box(2, 2, 3, 3), shapely.box(4, 4, 5, 5)]
    disc = shapely.Point(9, 9).buffer(1)
    patched = edges_of(*shapes).edited(
        np.array([2, -1, 0]), {1: [shapely.get_coordinates(disc)]}, np.ones(3, bool)
    )
    fresh = edges_of(shapes[2], disc, shapes[0])
    for name in ("x", "y", "piece", "joined"):
        assert np.array_equal(getattr(patched, name), getattr(fresh, name))


def test_strips_are_traced_into_rings_with_holes_and_islands():
    angle = np.linspace(-np.pi, np.pi, 2000, endpoint=False)
    ray = np.repeat(np.arange(2000), 3)
    strips = Strips(angle, ray, np.tile([0.0, 20, 40], 2000), np.tile([10.0, 30, 50], 2000))
    shape = trace([strips], (5, 5))[0].shape
    assert shape.is_valid
    assert shape.area == pytest.approx(math.pi * (100 + 900 - 400 + 2500 - 1600), rel=1e-4)
    assert [shapely.contains_xy(shape, 5 + out, 5) for out in (0, 15, 25, 35, 45)] == [
        True,
        False,
        True,
        False,
        True,
    ]


def test_a_thin_slanting_strip_stays_whole():
    angle = np.linspace(-np.pi, np.pi, 720, endpoint=False)
    ray = np.flatnonzero((angle > 1) & (angle < 1.3))
    low = 100 / np.cos(angle[ray])
    shape = trace([Strips(angle, ray, low, low + 1)], (0, 0))[0].shape
    assert shape.geom_type == "Polygon"
    assert shape.area == pytest.approx(np.trapezoid(low + 0.5, angle[ray]), rel=0.01)


def ragged_fan(dice, angle):
    """Up to three strips a ray, which drift and now and then jump or stop."""
    bounds = np.cumsum(dice.uniform(5, 40, (len(angle) // 10, 6)), axis=1).repeat(10, axis=0)
    bounds += dice.uniform(0, 1, (len(angle), 1))
    bounds[:, 0] *= dice.integers(2)
    kept = (dice.random((len(angle) // 10, 3)) < 0.7).repeat(10, axis=0)
    return Strips(angle, kept.nonzero()[0], bounds[:, ::2][kept], bounds[:, 1::2][kept])


@pytest.mark.parametrize("seed", range(5))
def test_fans_traced_together_have_the_outlines_that_each_has_alone(seed):
    dice = np.random.default_rng(seed)
    angle = np.linspace(-np.pi, np.pi, 300, endpoint=False) + 0.01
    whole = Strips.whole(Rays(angle, np.full(300, 80.0)))
    fans = [ragged_fan(dice, angle), Strips.none(angle), whole, ragged_fan(dice, angle), Strips.none(angle)]
    together = trace(fans, (7, -3))
    assert [bool(region) for region in together] == [True, False, True, True, False]
    assert together[2].shape.area == pytest.approx(math.pi * 80**2, rel=1e-3)
    for fan, region in zip(fans, together, strict=True):
        assert region.shape.symmetric_difference(trace([fan], (7, -3))[0].shape).area < 1e-6


@pytest.mark.parametrize("reach", [1, 12, 45])
@pytest.mark.parametrize("origin", [(50, 50), (25, 65), (-200, 0)], ids=["inside", "between", "far off"])
def test_edges_culled_to_a_reach_cut_its_rays_as_all_the_edges_do(origin, reach):
    shapes = [shapely.Point(x, y).buffer(6) for x in range(10, 400, 20) for y in range(10, 400, 20)]
    shapes.append(shapely.box(-5, -5, 500, 500))
    edges = edges_of(*shapes)
    rays = Rays(np.linspace(-3.1, 3.1, 90), np.full(90, float(reach)))
    near = edges.around(origin, reach)
    assert len(near.x) < len(edges.x) / 10
    culled, whole = (cast(Viewpoint(each, origin), rays) for each in (near, edges))
    assert np.array_equal(culled.start, whole.start)
    assert np.array_equal(culled.passages, whole.passages)
