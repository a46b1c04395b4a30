import numpy as np
import pytest
import shapely

from deadground.sight import NOWHERE, Edges, Rays, Region, Viewpoint, cast, scanned_union


def rings(seed, count):
    rng = np.random.default_rng(seed)
    discs = shapely.buffer(shapely.points(rng.uniform(-10, 110, (count, 2))), rng.uniform(3, 15, count))
    return shapely.difference(discs, shapely.buffer(discs, -4))


@pytest.mark.parametrize("seed", range(3))
def test_a_scanned_union_is_the_exact_union_on_the_table(seed):
    shapes = rings(seed, 40)
    exact = shapely.union_all(shapes) & shapely.box(0, 0, 100, 80)
    scanned = scanned_union([Region.of(shape) for shape in shapes], (100, 80), gap=0.05).shape
    assert (scanned ^ exact).area < 0.001 * exact.area


def test_nothing_on_the_table_joins_to_nowhere():
    outside = Region.of(shapely.box(200, 10, 220, 20))
    assert not any(scanned_union(each, (100, 80), gap=1) for each in ([], [NOWHERE], [outside, NOWHERE]))


@pytest.mark.parametrize("seed", range(3))
def test_a_limited_viewpoint_casts_short_rays_as_the_whole_one_does(seed):
    shapes = [*shapely.segmentize(rings(seed, 59), 0.3), shapely.box(-100, 45, 200, 47)]
    outlines = [list(map(shapely.get_coordinates, shapely.get_rings(shape))) for shape in shapes]
    whole = Viewpoint(Edges.of(enumerate(outlines), np.ones(60, bool)), (50.1, 40.2))
    rng = np.random.default_rng(seed)
    limited = whole.limited_to(np.where(np.arange(128) < 64, 10.0, 25.0))
    angle = np.sort(rng.uniform(-np.pi, np.pi, 900))
    rays = Rays(angle, np.where(angle < 0, 10.0, 25.0))
    ours, theirs = cast(limited, rays), cast(whole, rays)
    assert len(limited.x) < len(whole.x) / 2
    np.testing.assert_allclose(ours.start, theirs.start)
    np.testing.assert_array_equal(ours.passages, theirs.passages)
