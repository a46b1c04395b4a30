"""Surveyed heights, and what becomes of them as the map is edited."""

import base64
import io
import re

import numpy as np
import pytest
import shapely
from PIL import Image

import deadground
from deadground.analysis.knowledge.side_map import side_map
from deadground.analysis.layout.assemblies import assemblies
from deadground.analysis.layout.balancing.moves import TerrainMove, after_moves
from deadground.analysis.layout.buildable import buildable
from deadground.analysis.layout.generate import cleared
from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, import_file
from deadground.formats.exchange.summary import Summary
from deadground.formats.geojson import writer
from deadground.formats.native import dgmap
from deadground.formats.native.kits import bundled_kit
from deadground.model.edits.transforms import rescaled, shift, stretch, transformed, turn
from deadground.model.forces.units import Unit
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.surveyed import SurveyedGround
from deadground.rules.context import RulesContext
from tests.boards import box, make_board
from tests.formats.exchange.relief import Relief
from tests.formats.exchange.sources import asc
from tests.rules.test_slopes import CONE, SLOPES, circle, heights

WEST = (505, 505)
EAST = (1505, 505)
# On the plain between the hills, below the first contour.
MOUND = (1005, 155)


def peak(at, height, radius):
    rows, columns = np.indices((100, 200)) * 10 + 5
    return height * np.clip(1 - np.hypot(columns - at[0], rows - at[1]) / radius, 0, 1)


SURVEY = Relief(peak(WEST, 34, 300) + peak(EAST, 23, 250) + peak(MOUND, 3, 60), 10)


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return SURVEY.imported(tmp_path_factory.mktemp("survey")).board.replace(rules="true-sight")


def hill_at(board, at):
    return [piece for piece in board.terrain if piece.shape.contains(shapely.Point(at))]


def assert_heights(board, expected, within=0.02):
    assert heights(board, *expected) == pytest.approx(list(expected.values()), abs=within)


def test_verdicts_and_views_agree_with_heights_sampled_along_each_line(board):
    # One hill is turned on the spot and the other is cut short, so lines cross every kind of ground.
    board = board.replacing([transformed(piece, turn(20, (1400, 500))) for piece in hill_at(board, EAST)])
    board = board.without([hill_at(board, WEST)[-1].id])
    surface = RulesContext(board).surface
    share = np.linspace(0, 1, 2000)[:, None]
    places = SURVEY.places(40)
    for start in places[:3]:
        man = Unit(id="man", at=tuple(start))
        view = deadground.view(board, man)
        for end in places[3:]:
            ground = surface.height_at(*(start + (end - start) * share).T)
            clearance = (np.linspace(ground[0], ground[-1], len(share)) + 1.7 - ground).min()
            if abs(clearance) > 0.1:
                pair = board.replace(units=[man, Unit(id="other", at=tuple(end))])
                assert deadground.look(pair, "man", "other").seen == (clearance > 0)
                assert view.contains(*end) == (clearance > 0)


def test_a_draft_view_is_near_the_settled_one(board):
    man = Unit(id="man", at=(25, 505))
    draft, settled = (deadground.view(board, man, draft=draft).seen for draft in (True, False))
    assert (draft & settled).area / (draft | settled).area > 0.95


def test_a_deleted_hill_goes_with_its_foot_and_the_rest_stays(board):
    after = board.without([piece.id for piece in hill_at(board, EAST)])
    assert_heights(after, {EAST: 0, (1715, 505): 0, WEST: 34, MOUND: 3}, within=0.3)


def test_deleting_the_top_contour_lowers_the_summit_below_it(board):
    after = board.without([hill_at(board, WEST)[-1].id])
    assert 25 < heights(after, WEST)[0] < 30
    assert_heights(after, {(505, 655): 17, EAST: 23})


def test_with_every_contour_deleted_the_table_is_flat_and_stays_so(board):
    bare = board.replace(terrain=())
    assert RulesContext(bare).surface is None
    assert_heights(bare.adding([Piece(id="new", kind="contour", points=circle(50, EAST))])[0], {MOUND: 0})


@pytest.mark.parametrize(("radius", "level"), [(100, 2), (3, 1), (100, -1)])
def test_a_new_contour_is_at_its_own_height_even_within_one_cell(board, radius, level):
    new = Piece(id="new", kind="contour", level=level, points=circle(radius, (1000, 800)))
    assert_heights(board.adding([new])[0], {new.points[0]: 5 * level, WEST: 34, EAST: 23, MOUND: 3})


def test_a_contour_buried_in_a_hill_changes_nothing(board):
    buried = Piece(id="new", kind="contour", level=2, points=circle(50, WEST))
    assert_heights(board.adding([buried])[0], {WEST: 34, (555, 505): 34 * 5 / 6})


def test_a_dragged_corner_takes_the_ground_with_it_and_leaves_the_summit(board):
    foot = hill_at(board, WEST)[0]
    eastmost = max(foot.points)
    spur = foot.replace(points=tuple((950, 505) if at == eastmost else at for at in foot.points))
    assert_heights(board.replacing(spur), {(950, 505): 5, WEST: 34, (305, 505): 34 / 3})


def test_a_moved_hill_takes_its_summit_along_and_a_copy_has_one_too(board):
    moved = [transformed(piece, shift(-453, 211)) for piece in hill_at(board, EAST)]
    assert_heights(board.replacing(moved), {(1052, 716): 23, EAST: 0, WEST: 34, MOUND: 3})
    assert_heights(board.adding(moved)[0], {(1052, 716): 23, EAST: 23})


@pytest.mark.parametrize("affine", [stretch(-1, 1, (1000, 0)), turn(180, (1000, 500)), turn(10, (900, 500))])
def test_the_whole_ground_follows_when_all_its_contours_are_mirrored_or_turned(board, affine):
    after = board.replacing([transformed(piece, affine) for piece in board.terrain])
    assert_heights(after, {affine.point(WEST): 34, affine.point(EAST): 23, affine.point(MOUND): 3})


def test_the_ground_follows_a_change_of_scale_and_keeps_an_edit(board):
    after = rescaled(board.without([piece.id for piece in hill_at(board, EAST)]), 3)
    assert_heights(after, {(1515, 1515): 34, (3015, 465): 3, (4515, 1515): 0})


def test_a_table_cut_down_or_added_to_keeps_its_ground(board):
    assert_heights(board.replace(size=(600, 600)), {WEST: 34})
    assert_heights(board.replace(size=(3000, 2000)), {WEST: 34, MOUND: 3, (2500, 1500): 0})


def test_imported_into_a_map_it_leaves_the_hills_that_were_drawn_there(tmp_path):
    drawn = make_board(terrain=CONE, **SLOPES)
    file = asc(tmp_path, SURVEY.heights)
    after = import_file(file, drawn, ImportOptions(at=(2000, 100))).board
    assert_heights(after, {(2505, 605): 34, (3005, 255): 3})
    assert_heights(after, {(1000, 1275): 45 - 275 / 20}, within=0.15)
    fitted = import_file(file, make_board(size=[4000, 1000]), ImportOptions(fit=True)).board
    assert_heights(fitted, {(1010, 505): 34})


def test_two_tiles_meet_without_a_seam(tmp_path):
    west = import_file(asc(tmp_path, SURVEY.heights[:, :55])).board
    both = import_file(asc(tmp_path, SURVEY.heights[:, 55:]), west, ImportOptions(at=(550, 0))).board
    assert_heights(both, {(x, 505): 34 * (805 - x) / 300 for x in range(505, 600, 5)} | {EAST: 23})


def test_a_table_to_be_built_or_laid_out_afresh_keeps_no_survey(board):
    assert buildable(board, bundled_kit("6mm")).board.surveys == ()
    assert cleared(board, terrain=True, zones=False, objectives=False).surveys == ()
    assert cleared(board, terrain=False, zones=True, objectives=True).surveys == board.surveys


def test_a_locked_hill_keeps_its_summit_when_the_rest_is_cleared(board):
    board = board.replacing([piece.replace(locked=True) for piece in hill_at(board, WEST)])
    assert_heights(cleared(board, terrain=True, zones=False, objectives=False), {WEST: 34, EAST: 0})


def test_it_survives_saving_and_geojson(board, tmp_path):
    assert dgmap.from_text(dgmap.to_text(board)) == board
    file = tmp_path / "map.geojson"
    file.write_bytes(writer.write(board, Summary(), None))
    for into in (None, make_board(**SLOPES)):
        assert_heights(import_file(file, into).board, {WEST: 34, MOUND: 3})


def png(greys):
    content = io.BytesIO()
    Image.fromarray(greys).save(content, "PNG")
    return base64.b64encode(content.getvalue()).decode()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (
            lambda survey: {"image": survey.image[:400]},
            "image: is not a PNG picture in base64, or is damaged",
        ),
        (lambda survey: {"image": png(np.zeros((4, 4), np.uint8))}, "must be in 16-bit greys"),
        (lambda survey: {"image": png(np.zeros((2000, 2000), np.uint16))}, "holds too many heights"),
        (lambda survey: {"corners": [[0, 0], [5, 5], [9, 9]]}, "corners: must enclose some ground"),
        (lambda survey: {"traced": [survey.traced[0].replace(kind="woods")]}, "must hold only contours"),
    ],
)
def test_a_broken_survey_is_refused_with_the_cause(board, spoil, cause):
    with pytest.raises(MapError, match=cause):
        board.surveys[0].checked(**spoil(board.surveys[0]))


def test_the_blocked_sentence_gives_the_heights_at_the_distance_that_it_names():
    """A ridge 4 m high at x = 200 lies between men at 0 and 400. Its slope meets their line at 142.5."""
    levels = np.array([[0, 0, 0.8, 0, 0]] * 2)
    ridge = SurveyedGround.of(levels, ((0, 0), (400, 0), (0, 100)), box(0, 0, 400, 100))
    men = [{"id": "a", "at": [0, 50]}, {"id": "b", "at": [400, 50]}]
    verdict = deadground.look(
        make_board(size=[400, 100], surveys=[ridge.fields()], units=men, **SLOPES), "a", "b"
    )
    [sentence] = [str(step) for step in verdict.steps if str(step).startswith("Blocked")]
    numbers = list(map(float, re.findall(r"([\d.]+) m", sentence)))
    assert numbers == pytest.approx([200, 4, 1.7, 1.7, 1.7, 142.5], abs=0.5)
    assert verdict.blocked_at == pytest.approx(142.5, abs=0.01)


def test_a_hill_that_balancing_moves_keeps_its_summit(board):
    [east] = [one for one in assemblies(board) if one.shape.contains(shapely.Point(EAST))]
    assert_heights(after_moves(board, [TerrainMove(east, 100, -200)]), {(1605, 305): 23, WEST: 34})


def test_a_side_knows_the_ground_but_not_what_another_tool_noted_on_it(board):
    [survey] = board.surveys
    noted = survey.replace(traced=(survey.traced[0].replace(note="mined"), *survey.traced[1:]))
    known = side_map(board.replace(surveys=(noted,), units=[Unit(id="man", side="blue", at=WEST)]), "blue")
    assert "mined" not in dgmap.to_text(known)
    assert_heights(known, {WEST: 34, MOUND: 3})
