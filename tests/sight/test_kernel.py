"""The kernel by itself, against shapely and against areas worked out on paper."""

import math

import numpy as np
import pytest
import shapely
import shapely.affinity

from deadground.sight.crossings import Rays
from deadground.sight.edges import Edges, Viewpoint
from deadground.sight.outlines import trace
from deadground.sight.profile import cast
from deadground.sight.strips import Strips
from tests.boards import box


def edges_of(*polygons):
    rings = ([shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)] for polygon in polygons)
    return Edges.of(enumerate(rings), np.ones(len(polygons), bool))


def inside_lengths(profile, feature):
    passages = profile.passages.where(profile.passages.feature == feature)
    lengths = profile.end[passages.stop - 1] - profile.start[passages.first]
    return np.bincount(profile.ray[passages.first], lengths, len(profile.rays))


@pytest.mark.parametrize("hair", [0, 1, -1])
@pytest.mark.parametrize("origin", [(0, 0), (30, 5), (10, 0), (10, 10)], ids=["out", "in", "edge", "corner"])
def test_passages_are_as_long_as_shapely_finds(origin, hair):
    shapes = [shapely.Polygon(box(10, -10, 60, 10), [box(40, -5, 50, 5)]), shapely.Point(-20, 30).buffer(25)]
    rays = Rays(np.linspace(-3.1, 3.1, 200), np.full(200, 70.0), hair)
    profile = cast(Viewpoint(edges_of(*shapes), origin), rays)
    lines = shapely.linestrings(
        [[origin, (origin[0] + 70 * x, origin[1] + 70 * y)] for x, y in zip(rays.x, rays.y, strict=True)]
    )
    for feature, shape in enumerate(shapes):
        assert inside_lengths(profile, feature) == pytest.approx(
            shapely.length(shapely.intersection(lines, shape)), abs=1e-6
        )


def test_abutting_areas_leave_no_span_between_them():
    turned = [shapely.affinity.rotate(shapely.box(x, -10, x + 10, 10), 33, (0, 0)) for x in (10, 20)]
    profile = cast(Viewpoint(edges_of(*turned), (0, 0)), Rays(np.radians([123.0]), np.array([50.0]), 1))
    assert profile.start == pytest.approx([0, 10, 20, 30])


def test_a_line_through_a_corner_is_tied_and_clips_it_on_one_side_only():
    viewpoint = Viewpoint(edges_of(shapely.Polygon([(10, 0), (15, 5), (5, 5)])), (0, 0))
    profiles = [cast(viewpoint, Rays(np.array([math.pi / 2]), np.array([20.0]), hair)) for hair in (1, -1)]
    assert [profile.tied[0] for profile in profiles] == [True, True]
    assert sorted(len(profile.passages.feature) for profile in profiles) == [0, 1]


def test_replacing_one_feature_equals_starting_again():
    shapes = [shapely.box(0, 0, 1, 1), shapely.box(2, 2, 3, 3), shapely.box(4, 4, 5, 5)]
    disc = shapely.Point(9, 9).buffer(1)
    patched = edges_of(*shapes).replacing({1: [shapely.get_coordinates(disc)], 2: []})
    fresh = edges_of(shapes[0], disc)
    for name in ("x", "y", "feature", "joined"):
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
