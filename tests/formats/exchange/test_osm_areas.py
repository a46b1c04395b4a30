import pytest

from deadground.formats.osm.areas import area_of


def ring(left, top, side):
    return [(left, top), (left + side, top), (left + side, top + side), (left, top + side), (left, top)]


def halves(way):
    """Both start at the same end."""
    return [way[:3], way[2:][::-1]]


@pytest.mark.parametrize(
    ("outer", "inner", "area"),
    [
        pytest.param(halves(ring(0, 0, 10)), [], 100, id="in two ways"),
        pytest.param([ring(0, 0, 10), ring(4, 4, 2)], halves(ring(2, 2, 6)), 68, id="an island in a lake"),
        pytest.param([ring(0, 0, 10)], [ring(2, 2, 2), ring(4, 2, 2)], 92, id="holes that share a side"),
        pytest.param([ring(0, 0, 10), ring(2, 2, 2)], [], 96, id="a hole called outer"),
        pytest.param([ring(0, 0, 10), ring(0, 0, 10)], [], 100, id="a way listed twice"),
        pytest.param([*halves(ring(0, 0, 10)), *halves(ring(10, 10, 5))], [], 125, id="rings that meet"),
        pytest.param([ring(0, 0, 10)], [ring(2, 2, 2)[:3]], 100, id="a hole that does not close"),
    ],
)
def test_ways_enclose_the_area_meant(outer, inner, area):
    assert area_of(outer, inner).area == area


@pytest.mark.parametrize("outline", [ring(0, 0, 10)[:4], [(0, 0), (5, 5), (0, 0)], [(1, 1), (1, 1)]])
def test_a_hole_is_not_taken_for_an_outline_that_encloses_nothing(outline):
    assert not area_of([outline], [ring(2, 2, 2)])
