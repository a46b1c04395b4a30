from pathlib import Path

import numpy as np
import pytest
from rasterio.transform import Affine

import deadground
from deadground.formats.exchange import ImportOptions, import_file
from deadground.formats.exchange.earth import DEGREES, Projection
from deadground.model.forces.units import Unit
from tests.formats.exchange.relief import Relief
from tests.formats.exchange.sources import cone, tiff
from tests.rules.test_slopes import heights

GRIDS = Path(__file__).parents[1] / "fixtures" / "grids"


def test_sight_on_imported_rolling_ground_overlaps_that_on_its_survey(tmp_path):
    survey = Relief.made((3600, 2400), 10, 80, 900)
    assert survey.overlaps(survey.imported(tmp_path).board, survey.places(12), 700)[0] >= 0.9


def test_a_man_on_the_tip_of_a_cone_sees_the_table_and_the_summary_says_why(tmp_path):
    imported = Relief(np.asarray(cone()), 10).imported(tmp_path)
    seen = deadground.view(imported.board, Unit(id="man", at=(205, 205)), "true-sight").seen
    assert seen.area > 0.97 * 410**2
    assert "slope" in str(imported.summary)


@pytest.mark.parametrize(
    ("name", "at", "height", "share"),
    [("summit", 750, 52, 1), ("tip-82", 1050, 82, 1), ("knoll-by-a-mountain", 1050, 58, 0.83)],
)
def test_a_summit_keeps_its_height_and_does_not_blind_a_man_on_it(name, at, height, share):
    board = import_file(GRIDS / f"{name}.asc").board
    assert heights(board, (at, at)) == pytest.approx([height], abs=0.02)
    seen = deadground.view(board, Unit(id="man", at=(at, at)), "true-sight").seen
    assert seen.area / np.prod(board.size) == pytest.approx(share, abs=0.03)


def test_sight_on_rough_mountains_overlaps_that_on_their_survey(tmp_path):
    survey = Relief.fractal(200, 150, 1000)
    board = survey.imported(tmp_path).board
    tops = survey.hilltops()
    assert heights(board, *tops) == pytest.approx(survey.height_at(*tops.T), abs=0.02)
    for observers in (tops[::3], survey.places(4)):
        assert survey.overlaps(board, observers, 2000)[0] >= 0.9


@pytest.mark.parametrize("bearing", [0, 30])
@pytest.mark.parametrize(
    ("system", "cells"),
    [
        ("EPSG:32632", Affine(300, 0, 300_000, 0, -300, 6_000_000)),
        (DEGREES, Affine(0.005, 0, 9, 0, -0.003, 55)),
    ],
)
def test_summits_keep_their_heights_however_the_grid_is_projected(tmp_path, system, cells, bearing):
    survey = Relief.fractal(90, 1, 1000)
    file = tiff(tmp_path, survey.heights, cells, system)
    board = import_file(file, options=ImportOptions(bearing=bearing, interval=100)).board
    tops = [top for top in survey.hilltops() if top.min() > 1 and top.max() < 89]
    # The highest cell of a ninth may be only the flank of a hill in the next.
    tops = np.array([(x, y) for x, y in tops if is_summit(survey.heights, int(y), int(x))])
    places = Projection(system, board.place).to_map(tops * (cells.a, cells.e) + (cells.c, cells.f))
    assert len(tops) > 2
    assert heights(board, *places) + board.place.elevation == pytest.approx(
        survey.height_at(*tops.T), abs=0.5
    )


def is_summit(grid, row, column):
    return grid[row, column] == grid[row - 1 : row + 2, column - 1 : column + 2].max()


def test_a_rise_too_low_for_a_contour_still_hides(tmp_path):
    board = Relief(np.asarray(cone(rise=4)), 10).imported(tmp_path).board
    assert not board.terrain
    men = [Unit(id="west", at=(5, 205)), Unit(id="east", at=(405, 205))]
    assert not deadground.look(board.replace(units=men), "west", "east", "true-sight").seen


def test_steps_keep_no_survey(tmp_path):
    assert Relief(np.asarray(cone()), 10).imported(tmp_path, hills="steps").board.surveys == ()


def test_more_heights_than_a_map_holds_are_thinned_but_keep_their_summit(tmp_path, monkeypatch):
    monkeypatch.setattr("deadground.formats.elevation.resampling.MAX_SURVEYED_HEIGHTS", 400)
    board = Relief(np.asarray(cone(rise=200)), 10).imported(tmp_path).board
    assert board.surveys[0].shape == (20, 20)
    assert heights(board, (205, 205)) == pytest.approx([200], abs=0.02)
