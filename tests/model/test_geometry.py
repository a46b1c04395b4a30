import math

import pytest
import shapely

from deadground.model.geometry import bearing_to, degrees_apart, sector, towards


@pytest.mark.parametrize(("point", "bearing"), [((0, -1), 0), ((1, 0), 90), ((0, 1), 180), ((-1, 0), 270)])
def test_bearings_run_clockwise_from_up(point, bearing):
    assert bearing_to((0, 0), point) == bearing
    assert towards((0, 0), bearing, 1) == pytest.approx(point)


def test_a_bearing_is_never_360():
    assert bearing_to((0, 0), (-1e-18, -1)) == 0
    assert bearing_to((3, 4), (3, 4)) == 0


def test_the_angle_between_bearings_takes_the_short_way():
    assert degrees_apart([350, 10, 0, -90, 725], [10, 350, 180, 270, 0]).tolist() == [20, 20, 180, 0, 5]


@pytest.mark.parametrize(("half_width", "share"), [(45, 0.25), (135, 0.75), (180, 1), (400, 1)])
def test_a_sector_covers_its_share_of_the_disc_about_its_axis(half_width, share):
    shape = sector((10, 10), 90, half_width, 100)
    assert shape.is_valid
    assert shape.area == pytest.approx(share * math.pi * 100**2, rel=1e-4)
    assert shapely.contains_xy(shape, [100, -80], 10).tolist() == [True, share == 1]
