"""What a figure shows agrees with the rules, and with itself."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import deadground
from deadground.bundled import MAPS
from deadground.cli import main
from deadground.model.diagrams.figures import Figure
from deadground.render.export.composing import compose
from deadground.render.export.panels import figure_named
from deadground.render.export.pictures import side_view
from deadground.render.export.staging import stage
from deadground.render.export.writers.svg import svg_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.render.views.base import PerspectiveScene
from deadground.render.views.eye.view import EyeView
from deadground.render.views.table import TableModel, TableView
from deadground.rules.context import RulesContext
from tests.boards import box, make_board
from tests.render.pictures import changed, picture

pytestmark = pytest.mark.usefixtures("qapp")
FAULTS = Path(__file__).with_name("faults")
FRAME = Viewport(0, 0, 1, 640, 320)


def is_shaded(view, distance, height):
    """Shade is a deep blue, and the sky a pale one."""
    place = view.at(distance, height).toPoint()
    red, _, blue = picture(view.viewport, view.paint_scene)[place.y(), place.x()].tolist()
    return red < 175 and blue > red


def test_the_side_view_shades_only_behind_the_knoll():
    board = deadground.load(FAULTS / "side-hill.dgmap")
    view = side_view(stage(board, Figure(name="f", view="side", units=("a",))), 900, is_annotated=False)
    # The knoll runs from 523 to 623 m.
    assert [is_shaded(view, at, 0.3) for at in (100, 250, 700)] == [False, False, True]
    assert not is_shaded(view, 700, 7)


def test_the_side_view_shades_behind_a_hedge_that_casts_no_shadow_by_geometry():
    terrain = [
        {"kind": "contour", "level": 6, "points": box(0, 0, 102, 400)},
        {"kind": "hedge", "points": [[200, 0], [200, 400]]},
    ]
    units = [{"id": "a", "at": [100, 200]}, {"id": "b", "side": "red", "at": [260, 200]}]
    staged = stage(make_board(terrain=terrain, units=units), Figure(name="f", view="side", units=("a",)))
    view = side_view(staged, 900, 500, is_annotated=False)
    # Foot is hidden from 5 to 30 m behind it.
    assert [is_shaded(view, at, 0.8) for at in (80, 125, 140)] == [False, True, False]


def test_the_book_s_tank_is_hull_down_to_all_but_the_highest():
    board = deadground.load(MAPS / "book" / "hull-down.dgmap")
    for name in ("Hull-down", "Hull-down on the table"):
        lines = stage(board, figure_named(board, name)).annotations
        found = {one.annotation.points[0]: one.verdict.seen and one.verdict.cover for one in lines}
        assert found == {"B": "hull-down", "C": "hull-down", "D": "hull-down", "E": "open"}


def test_a_dimension_between_models_is_measured_as_the_rules_measure():
    board = deadground.load(FAULTS / "figures.dgmap")

    def label(points, **fields):
        figure = Figure.read(
            {"name": "f", "annotations": [{"kind": "dimension", "points": points}], **fields}
        )
        return stage(board, figure).annotations[0].label.split()[0]

    assert label(["r5", "tank"]) == '9.8"'
    assert label(["r5", "tank"], rules="combined") == '12.9"'
    # 6 m from the centre of a base that is 1.89 m across, at 1.5 m to the inch.
    assert label(["r5", [12.5, 17.5]]) == '3.4"'


def drawn_of(name, board, make_view):
    """Which pixels one unit adds to the picture."""
    with_it, without = (
        picture(FRAME, make_view(PerspectiveScene(RulesContext(one), load_theme("print"))).paint_scene)
        for one in (board, board.without([name]))
    )
    return changed(with_it, without)


def test_in_the_eye_view_nothing_of_a_man_is_drawn_on_the_house_that_hides_him():
    board = deadground.load(FAULTS / "figures.dgmap")
    ends = board.unit("r3"), board.unit("g4")
    camera = EyeView(PerspectiveScene(RulesContext(board), load_theme("print")), FRAME, *ends, 2).camera
    corner = camera.project(np.array([22.0, 10, 1]))[0]
    assert deadground.look(board, "r3", "g2").seen
    assert not drawn_of("g2", board, lambda scene: EyeView(scene, FRAME, *ends, 2))[
        :, : int(corner) - 2
    ].any()


@pytest.mark.parametrize("x", [110, 300, 490])
@pytest.mark.parametrize("bearing", [0, 50, 310])
def test_on_the_table_a_long_house_hides_a_man_behind_either_end_and_none_in_front(x, bearing):
    house = {"kind": "obstacle", "height": 60, "points": box(40, 190, 560, 230)}

    def shown(y):
        board = make_board(
            size=[600, 400], terrain=[house], units=[{"id": "man", "at": [x, y]}], metres_per_inch=1
        )

        def view(scene):
            return TableView(TableModel(scene, (0, 0, 600, 400), 640), FRAME, bearing, 20, fits_height=True)

        return drawn_of("man", board, view).sum()

    assert shown(180) == 0
    assert shown(240) > 20


def test_only_a_plan_has_badges_in_its_legend():
    board = deadground.load(FAULTS / "figures.dgmap")
    board = board.replacing([board.unit("tank").replace(status=("fired",))])
    for view in ("plan", "table"):
        svg = svg_of(
            compose(stage(board, Figure(name="f", view=view, units=("r3",), full_legend=True)))
        ).decode()
        assert ">Out of sight<" in svg
        assert {f">{name}<" in svg for name in ("Unit seen", "Unit not seen", "In cover", "Fired")} == {
            view == "plan"
        }


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("side", [[], ["--as-side", "blue"]])
def test_a_battle_report_s_pdf_has_every_word_and_the_table_s_inches(tmp_path, side):
    for name in ("report.pdf", "report.txt"):
        assert (
            main(["report", str(MAPS / "mill-ridge.dgmap"), "-o", str(tmp_path / name), "--turn", "2", *side])
            == 0
        )
    printed = subprocess.check_output(["pdftotext", "-raw", tmp_path / "report.pdf", "-"], encoding="utf-8")
    last_line = (tmp_path / "report.txt").read_text(encoding="utf-8").splitlines()[-1]
    assert "".join(last_line.split()) in "".join(printed.split())
    assert '517 m (10.3") to the east' in printed
