"""Fans and intervals by themselves, against values worked out on paper."""

import doctest
import math

import numpy as np
import pytest
import shapely

from deadground import sight
from deadground.sight import ALWAYS, Edges, LinearFunction, Strips, Viewpoint, beyond, either, only, within

TABLE = (200, 200)
# A screen 20 m long and 10 m east of the table's centre.
SCREEN = Viewpoint(Edges.of([(0, [np.array([[110.0, 90], [110, 110]])])], np.array([False])), (100, 100))


def short_of_the_screen(rays):
    profile = sight.cast(SCREEN, rays)
    return {"seen": Strips.of(profile, only(profile.index == profile.ray_first))}


def swept(reach=np.inf, judge=short_of_the_screen, **options):
    return sight.sweep(SCREEN, TABLE, reach, judge, main="seen", **options)["seen"]


def test_the_examples_in_the_package_docstring_run():
    assert doctest.testmod(sight) == (0, len(doctest.DocTestFinder().find(sight)[0].examples))


@pytest.mark.parametrize(("draft", "error"), [(True, 0.01), (False, 1e-5)])
def test_a_fan_leaves_out_the_shadow_of_a_screen(draft, error):
    # The shadow is a trapezium 20 m wide at the screen and 200 m wide at the edge, 90 m on.
    [region] = sight.trace([swept(draft=draft)], SCREEN.origin)
    assert region.shape.area == pytest.approx(200 * 200 - 110 * 90, rel=error)


def test_a_settled_fan_has_rays_astride_each_corner_and_each_arc_s_edge():
    angle = swept(draft=False, sharp_at=[200]).angle
    assert angle.tolist() == sorted(angle)
    for edge in (math.radians(45), math.radians(135), math.radians(200 - 360)):
        place = angle.searchsorted(edge)
        assert angle[place] - angle[place - 1] < 1e-6


def test_a_fan_stops_at_its_reach_or_the_table_s_edge():
    strips = swept(120, lambda rays: {"seen": Strips.whole(rays)}, draft=True)
    expected = shapely.Point(100, 100).buffer(120, 64).intersection(shapely.box(0, 0, *TABLE))
    assert sight.trace([strips], SCREEN.origin)[0].shape.area == pytest.approx(expected.area, rel=1e-3)
    assert sight.to_table_edge((50, 20), TABLE, np.radians([0, 90, 180, 270])) == pytest.approx(
        [20, 150, 180, 50]
    )


def holds(interval, *distances):
    return interval.holds(np.array(distances, float)).tolist()


def test_within_includes_its_limit_and_beyond_does_not():
    assert holds(within(10), 9, 10, 10.001) == [True, True, False]
    assert holds(beyond(10), 9, 10, 10.001) == [False, False, True]
    assert holds(beyond(5) & within(10) & ALWAYS, 4, 7, 11) == [False, True, False]


def test_intervals_are_chosen_span_by_span():
    first = np.array([True, False])
    assert holds(only(first), 5, 5) == [True, False]
    assert holds(either(first, within(1), beyond(1)), 5, 5) == [False, True]
    assert holds(within(1).unless(first), 5, 5) == [True, False]


def test_a_linear_function_is_at_most_a_limit_up_to_where_it_reaches_it():
    depth = LinearFunction(base=np.array([-2.0, 0.5, 1.5, 1.0]), rate=np.array([0.1, 0, 0, 0]))
    assert depth.at_most(1).high[0] == pytest.approx(30)
    assert holds(depth.at_most(1), 31, 1e6, 0, 1e6) == [False, True, False, True]


def test_a_twisted_spike_on_a_ring_does_not_turn_it_into_a_hole():
    ring = np.array([[0, 0], [10, 0], [10, 10], [4, 10], [3, 11], [3.001, 11], [4.001, 10], [0, 10], [0, 0]])
    assert sight.Region(ring, np.array([0])).shape.area == pytest.approx(100, abs=0.01)
