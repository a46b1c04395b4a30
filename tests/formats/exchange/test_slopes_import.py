import numpy as np

import deadground
from deadground.model.forces.units import Unit
from tests.formats.exchange.relief import Relief
from tests.formats.exchange.sources import cone


def test_sight_on_imported_rolling_ground_overlaps_that_on_its_survey(tmp_path):
    survey = Relief.made((3600, 2400), 10, 80, 900)
    assert survey.overlaps(survey.imported(tmp_path).board, 12, 700)[0] >= 0.9


def test_a_man_on_the_tip_of_a_cone_sees_the_table_and_the_summary_says_why(tmp_path):
    imported = Relief(np.asarray(cone()), 10).imported(tmp_path)
    seen = deadground.view(imported.board, Unit(id="man", at=(205, 205)), "true-sight").seen
    assert seen.area > 0.97 * 410**2
    assert "slope" in str(imported.summary)
