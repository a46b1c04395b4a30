import random
import re
from contextlib import suppress
from itertools import permutations

import numpy as np
import pytest
import shapely
from PySide6.QtGui import QImage, QPainter

import deadground
from deadground.bundled import MAPS
from deadground.cli import main
from deadground.errors import MapError
from deadground.formats.native import dgmap
from deadground.model.diagrams.figures import Figure
from deadground.render.export.composing import compose
from deadground.render.export.panels import figure_named
from deadground.render.export.pictures import side_view
from deadground.render.export.staging import stage
from deadground.render.export.writers.pdf import pdf_of
from deadground.render.export.writers.svg import svg_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.render.views import base
from deadground.render.views.base import PerspectiveScene
from deadground.render.views.eye.view import EyeView
from deadground.render.views.table import TableModel, TableView
from deadground.rules.context import RulesContext
from tests.analysis.scenarios import area
from tests.boards import make_board
from tests.formats.test_bad_maps import ADDITIONS, with_odd_values
from tests.render.export.exports import groups, huddle, page, yard
from tests.render.pictures import picture, rgb

pytestmark = pytest.mark.usefixtures("qapp")
BOOK = sorted((MAPS / "book").glob("*.dgmap"))
FRAME = Viewport(0, 0, 1, 480, 240)


def pixels(view):
    image = QImage(480, 240, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        view.paint_scene(painter)
    return np.frombuffer(image.constBits(), np.uint8).reshape(240, 480, 4).astype(int)


def shows_magenta(view, by=50):
    blue, green, red, _ = pixels(view).T
    return bool(((red > green + by) & (blue > green + by)).any())


def scene(terrain, units):
    sides = [{"id": "red", "colour": "#ff00ff"}]
    board = make_board(size=[600, 400], rules="true-sight", terrain=terrain, units=units, sides=sides)
    return PerspectiveScene(RulesContext(board), load_theme("colour"))


def test_under_true_sight_a_target_shows_to_the_eye_exactly_when_it_is_seen():
    verdicts = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        corners = rng.uniform(0, 1, (7, 2)) * (480, 300)
        kinds = ["contour", "contour", "contour", "woods", "building", "building", "smoke"]
        terrain = [
            area(f"p{n}", kind, *at, *(at + rng.uniform(20, 150 if kind == "contour" else 60, 2)))
            for n, (kind, at) in enumerate(zip(kinds, corners, strict=True))
        ]
        units = [
            {
                "id": side,
                "side": side,
                "type": ("afv", "infantry")[seed % 2],
                "at": rng.uniform(0, 1, 2) * (600, 400),
            }
            for side in ("blue", "red")
        ]
        subject = scene(terrain, [unit | {"at": unit["at"].tolist()} for unit in units])
        board = subject.context.board
        verdicts.append(deadground.look(board, "blue", "red").seen)
        view = EyeView(subject, FRAME, *board.units)
        assert shows_magenta(view) == verdicts[-1], seed
        assert "by rule" not in view.models["red"].note, seed
    assert 15 < sum(verdicts) < 45


def test_where_a_rule_hides_what_is_in_plain_view_the_eye_view_says_so():
    units = [
        {"id": "a", "type": "vehicle", "at": [100, 100], "facing": 270},
        {"id": "b", "side": "red", "at": [300, 100]},
    ]
    board = make_board(rules="combined", units=units)
    view = EyeView(PerspectiveScene(RulesContext(board), load_theme("colour")), FRAME, *board.units)
    assert view.models["b"].note == "Out of arc"


def test_on_the_table_a_tall_building_hides_a_unit_from_one_side_only():
    tower = area("tower", "building", 200, 210, 400, 240) | {"height": 150}
    table = TableModel(
        scene([tower], [{"id": "t", "side": "red", "type": "afv", "at": [300, 190]}]), (0, 0, 600, 400), 480
    )
    from_south, from_north = (TableView(table, FRAME, bearing, 20, fits_height=True) for bearing in (0, 180))
    # A faint trace of it is meant to show through.
    assert (shows_magenta(from_south, 100), shows_magenta(from_north, 100)) == (False, True)


def test_the_side_view_shows_every_unit_near_its_line():
    board = deadground.load(MAPS / "book" / "dead-ground.dgmap")
    view = side_view(stage(board, figure_named(board, "Dead ground from the side")), 400, is_annotated=True)
    assert {name: one.is_faded for name, one in view.models.items()} == {
        "Panther": False,
        "Churchill": True,
        "T-34": False,
    }


@pytest.mark.parametrize(("target", "is_solid"), [(300, False), (500, True)])
def test_the_side_view_draws_a_ruin_solid_only_where_it_hides_the_target(target, is_solid):
    units = [{"id": "a", "at": [100, 200], "facing": 90}, {"id": "b", "side": "red", "at": [target, 200]}]
    board = make_board(rules="skirmish", terrain=[area("mill", "ruin", 200, 100, 400, 300)], units=units)
    staged = stage(board, Figure(name="f", view="side", units=("a", "b")))
    view = side_view(staged, 480, is_annotated=False)
    place = view.at(140, 4).toPoint()
    stone = staged.theme.terrain_colour(board.terrain[0].type)
    assert (picture(view.viewport, view.paint_scene)[place.y(), place.x()].tolist() == rgb(stone)) == is_solid


@pytest.mark.parametrize("view", ["plan", "table", "eye", "side"])
@pytest.mark.parametrize("path", sorted(MAPS.glob("*.dgmap")), ids=lambda path: path.stem)
def test_every_view_is_vector_and_in_print_has_no_transparency(path, view):
    board = deadground.load(path)
    first = board.units[0]
    figure = Figure(name="f", view=view, theme="print", units=(first.id, board.enemies_of(first.side)[0].id))
    page = compose(stage(board, figure))
    pdf = pdf_of([page])
    assert b"<image" not in svg_of(page) and b"/Image" not in pdf.replace(b"/ImageB /ImageC", b"")
    assert {float(alpha) for alpha in re.findall(rb"/(?:ca|CA) ([\d.]+)", pdf)} <= {1}


def test_panels_are_lettered_and_share_one_legend():
    board = deadground.load(MAPS / "book" / "brackets.dgmap")
    svg = svg_of(compose(stage(board, board.figures[0]))).decode()
    assert ">(a) Into and through a wood<" in svg and ">(b) From hill to hill<" in svg
    assert svg.count(">Woods<") == 1 and "6+ to hit" in svg


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"view": "side"}, "view: a side view needs"),
        ({"view": "eye"}, "view: an eye view needs"),
        ({"panels": ["Brackets"]}, 'panels: "Brackets" has panels of its own'),
        ({"panels": ["Nothing"]}, "panels: .*Nothing"),
    ],
)
def test_a_figure_that_cannot_be_drawn_names_its_field(fields, message):
    with pytest.raises(MapError, match=message):
        stage(deadground.load(MAPS / "book" / "brackets.dgmap"), Figure(name="f", **fields))


def test_one_command_rebuilds_the_book_with_room_for_every_label(tmp_path, capsys):
    assert (
        main(
            [
                "render",
                *map(str, BOOK),
                "--all-figures",
                "--format",
                "pdf",
                "--dpi",
                "40",
                "-o",
                str(tmp_path),
            ]
        )
        == 0
    )
    assert len(list(tmp_path.iterdir())) == sum(len(deadground.load(path).figures) for path in BOOK)
    assert not capsys.readouterr().err


def test_a_damaged_map_that_opens_is_drawn_in_every_view_or_refused(monkeypatch):
    # It asks whether drawing raises, so rough shading will do.
    monkeypatch.setattr("deadground.sight.fans._SETTLED_RAYS", 48)
    monkeypatch.setattr("deadground.sight.fans._MOST_CORNERS", 8)
    monkeypatch.setattr("deadground.sight.fans._SPLITS", 0)
    monkeypatch.setattr("deadground.rules.visibility.any_part.regions._FEWER_ORIGINS", 3)
    dice = random.Random(2)
    drawn = 0
    for _ in range(400):
        with suppress(MapError):
            board = dgmap.from_text(with_odd_values(dice, ADDITIONS).decode())
            drawn += b"<svg" in svg_of(compose(stage(board, figure_named(board, "all"))))
    assert drawn > 10


@pytest.mark.parametrize("bearing", [0, 90, 345])
def test_no_leader_in_perspective_strikes_through_a_name(bearing, monkeypatch):
    leaders = []
    monkeypatch.setattr(
        base, "paint_led_names", lambda *given: leaders.extend(name.leader for name in given[-1])
    )
    groups(page(yard(units=huddle(10)), view="table", bearing=bearing))
    assert len(leaders) > 3
    for one, other in permutations(leaders, 2):
        line = shapely.LineString([one.line.p1().toTuple(), one.line.p2().toTuple()])
        assert not line.intersects(shapely.box(*other.box.getCoords()).buffer(-1))
