"""What an author needs of a figure without touching it up."""

import itertools
import math
import re

import numpy as np
import pytest
import shapely

import deadground
from deadground.bundled import MAPS
from deadground.cli import main
from deadground.errors import MapError
from deadground.model.diagrams.figures import Figure
from deadground.render.export.pictures import side_view
from deadground.render.export.staging import stage
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import load_theme
from deadground.render.views.base import PerspectiveScene
from deadground.render.views.eye.view import EyeView
from deadground.rules.context import RulesContext
from deadground.text.rewording import reworded
from tests.analysis.scenarios import area
from tests.boards import make_board
from tests.render.export.exports import YARD, groups, page, staged, tree, yard
from tests.render.test_annotations import VIEWPORT, laid_out

pytestmark = pytest.mark.usefixtures("qapp")
HULL_DOWN = MAPS / "book" / "hull-down.dgmap"
METRES = re.compile(r"\d ?(k?m|metres?)\b")
VIEWS = ["view:plan", "view:table", "view:side", "view:eye"]


def sight(*ends, **fields):
    return {"kind": "sight", "points": list(ends), **fields}


def all_words(picture):
    return [word for words in groups(picture).values() for word in words]


def strokes(picture):
    """The colour of each line of the annotations, and whether it is dashed."""
    (group,) = (each for each in tree(picture).iterfind("{*}g") if each.get("id") == "annotations")
    return {(each.get("stroke"), bool(each.get("stroke-dasharray"))) for each in group.iter()}


@pytest.mark.parametrize(
    ("observer", "moves", "outcome", "is_dashed", "words"),
    [
        ("E", {}, "clear", False, "In the open"),
        ("D", {}, "cover", True, "Hull-down"),
        ("C", {"A": {"at": [210, 250]}}, "blocked", True, "Out of sight"),
    ],
)
def test_a_sight_line_takes_colour_dash_words_and_legend_from_its_verdict(
    observer, moves, outcome, is_dashed, words
):
    picture = page(deadground.load(HULL_DOWN), annotations=[sight(observer, "A")], moves=moves)
    assert (load_theme("colour").colour(f"sight.{outcome}").name(), is_dashed) in strokes(picture)
    assert groups(picture)["annotation-labels"][0] == words
    assert {"In the open", "Hull-down", "Out of sight"} & set(groups(picture)["legend"]) == {words}


@pytest.mark.parametrize("seed", range(12))
def test_labels_cover_no_model_no_end_of_a_line_and_no_other_label(seed):
    rng = np.random.default_rng(seed)
    places = (rng.uniform(0.15, 0.85, (7, 2)) * (1000, 500)).tolist()
    units = [{"id": f"u{n}", "side": "ab"[n % 2], "type": "afv", "at": at} for n, at in enumerate(places)]
    notes = [sight("u0", f"u{n}") for n in range(1, 6)]
    notes += [
        {"kind": "dimension", "points": ["u5", "u6"]},
        {"kind": "text", "text": "Here", "points": [places[3]]},
    ]
    board = yard(units=units, annotations=notes)
    paths, labels = laid_out(board, board.annotations)
    assert len(labels) == len(notes)
    spots = [VIEWPORT.to_view(at).toTuple() for at in places]
    spots += [path.line[end] for path in paths if len(path.line) > 1 for end in (0, -1)]
    assert all(label.shape.distance(shapely.multipoints(spots)) >= 2 for label in labels)
    assert not any(one.box.intersects(other.box) for one, other in itertools.combinations(labels, 2))


def test_words_are_boxed_on_busy_ground_only():
    board = yard(
        annotations=[{"kind": "text", "text": "Ford", "points": [at]} for at in ([120, 430], [800, 100])]
    )
    assert [label.is_boxed for label in laid_out(board, board.annotations)[1]] == [True, False]


def test_only_keywords_are_bold_and_lone_stars_stay():
    picture = page(caption="It is **in cover**, at 2 ** 3.")
    (group,) = (each for each in tree(picture).iterfind("{*}g") if each.get("id") == "caption")
    runs = [(text.text, text.get("font-weight")) for text in group.iterfind(".//{*}text")]
    assert runs == [("It is", "400"), ("in cover", "700"), (", at 2 ** 3.", "400")]


def test_one_theme_file_sets_the_unit_the_words_and_the_colours(tmp_path):
    style = tmp_path / "house.toml"
    style.write_text(
        'length_unit = "centimetres"\n[words]\n"out of sight" = "**hidden**"\nbuilding = "cottage"\n'
        '[sight]\nblocked = "#123456"\n'
    )
    note = {"kind": "text", "text": "Out of sight, out of mind", "points": [[800, 450]]}
    picture = page(theme=str(style), units=["scout"], annotations=[sight("scout", "sniper"), note])
    assert groups(picture)["annotation-labels"] == ["Hidden", "25.4 cm", "Out of sight, out of mind"]
    assert {"Hidden", "Cottage"} <= set(groups(picture)["legend"])
    assert ("#123456", True) in strokes(picture)
    assert not any(map(METRES.search, all_words(picture)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('length_unit = "inchs"', 'length_unit: .*did you mean "inches"'),
        ("[words]\nseen = 3", "words.seen: expected text"),
        ('[words]\n" " = "x"', "expected a phrase"),
        ('words = "seen"', "words: expected a section"),
    ],
)
def test_a_faulty_style_names_its_key(tmp_path, text, message):
    (tmp_path / "house.toml").write_text(text)
    with pytest.raises(MapError, match=message):
        load_theme(str(tmp_path / "house.toml"))


def test_rewording_takes_whole_phrases_once_and_the_longest_first():
    words = {"seen": "spotted", "not seen": "hidden", "hidden": "lost", "down": "up"}
    assert reworded("Not seen, seen, unseen, hull-down", words) == "Hidden, spotted, unseen, hull-down"


@pytest.mark.parametrize("rules", ["combined", "true-sight", "skirmish", "optics", "signature", "warstrike"])
def test_a_map_in_inches_shows_no_metres_in_a_figure_or_an_explanation(rules):
    hill = area("knoll", "contour", 420, 150, 520, 350) | {"level": 2}
    board = yard(length_unit="inches", rules=rules, terrain=[*YARD["terrain"], hill])
    notes = [sight("scout", "sniper"), {"kind": "dimension", "points": ["scout", "sentry"]}]
    notes += [{"kind": "ring", "points": ["scout"], "radius": 100}]
    words = all_words(page(board, panels=VIEWS, units=["scout"], annotations=notes))
    assert any(word.endswith('"') for word in words)
    for ends in itertools.permutations(board.units, 2):
        words += deadground.look(board, *(unit.id for unit in ends)).steps
    assert not list(filter(METRES.search, words))


def test_a_map_in_inches_shows_no_metres_in_a_command_or_a_report(tmp_path, capsys):
    copse = area("copse", "woods", 700, 300, 800, 400) | {"height": 90}
    must = [{"observer": "scout", "target": "sniper", "seen": True, "conditions": {"wind_speed": 20}}]
    turns = [{"moves": {"sentry": {"at": [300, 80]}}}]
    path = str(tmp_path / "yard.dgmap")
    deadground.save(
        yard(length_unit="inches", terrain=[*YARD["terrain"], copse], must=must, turns=turns), path
    )
    report = tmp_path / "blue.txt"
    sheet = tmp_path / "setup.svg"
    main(["look", path, "scout", "sentry"])
    main(["matrix", path])
    main(["check", path])
    main(["report", path, "-o", str(report), "--as-side", "blue"])
    main(["render", path, "-o", str(sheet), "--print", "setup"])
    printed = capsys.readouterr().out
    assert "the rules give" in printed and "wind speed" in printed
    for text in (printed, report.read_text(), " ".join(re.findall(r">([^<>{}]*)<", sheet.read_text()))):
        assert not METRES.findall(text)


@pytest.mark.parametrize(
    ("inch", "asked", "is_drawn"),
    [(50, None, True), (1.5, None, False), (1.5, True, True), (50, False, False)],
)
def test_a_skirmish_table_has_no_north_arrow_unless_asked(inch, asked, is_drawn):
    assert ("north-arrow" in groups(page(yard(metres_per_inch=inch), north_arrow=asked))) == is_drawn


def test_no_id_is_printed():
    units = [
        {"id": "zq-1", "side": "blue", "type": "afv", "at": [100, 250], "facing": 90},
        {"id": "zq-2", "side": "red", "group": "zq-3", "at": [600, 250]},
        {"id": "T-34", "side": "red", "type": "afv", "at": [400, 60]},
    ]
    board = yard(units=units, terrain=[area("zq-4", "building", 300, 200, 350, 300)])
    notes = [sight("zq-1", "zq-2"), {"kind": "name", "points": ["zq-4"]}]
    words = all_words(page(board, panels=VIEWS, units=["zq-1"], annotations=notes))
    assert not [word for word in words if "zq" in word.lower()]
    assert {"Tank", "Squad", "T-34", "Building", "For Tank"} <= set(words)


@pytest.mark.parametrize(("rules", "reach"), [("true-sight", (30, 30)), ("skirmish", (40, 50))])
def test_a_ring_is_measured_as_the_rules_measure(rules, reach):
    unit = {"id": "a", "at": [500, 250], "base": {"shape": "rectangle", "width": 20, "length": 40}}
    ring = {"kind": "ring", "points": ["a"], "radius": 30}
    (placed,) = staged(yard(rules=rules, units=[unit]), annotations=[ring]).annotations
    assert np.subtract(placed.rim.bounds[2:], unit["at"]) == pytest.approx(reach, abs=0.01)


@pytest.mark.parametrize("observer", "BCD")
def test_from_the_side_a_crest_hides_the_hull_and_the_line_joins_the_turrets(observer):
    figure = Figure(name="f", view="side", profile=(observer, "A"))
    layout = side_view(stage(deadground.load(HULL_DOWN), figure), 400, is_annotated=True).layout
    tank = layout.ends[1]
    crest = layout.ground[int(layout.right) - 40 : int(tank.box.left()) + 20].min()
    assert tank.height > 25 and 0.4 < (tank.foot.y() - crest) / tank.height < 0.75
    for end, model in zip((layout.line.p1(), layout.line.p2()), layout.ends, strict=True):
        assert model.box.contains(end) and model.foot.y() - end.y() > 0.7 * model.height


@pytest.mark.parametrize("rules", ["combined", "true-sight"])
def test_a_side_view_agrees_with_its_verdict_and_holds_its_models(rules):
    verdicts = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        kinds = ["contour", "contour", "contour", "building"]
        corners = rng.uniform(0, 1, (4, 2)) * (450, 150)
        terrain = [
            area(f"p{n}", kind, *at, *(at + rng.uniform(40, 160, 2)))
            for n, (kind, at) in enumerate(zip(kinds, corners, strict=True))
        ]
        ends = rng.uniform((10, 60, 400, 60), (200, 240, 590, 240)).reshape(2, 2).tolist()
        units = [
            {"id": name, "type": ("afv", "infantry")[seed % 2], "facing": 90, "at": at}
            for name, at in zip("AB", ends, strict=True)
        ]
        board = make_board(size=[600, 300], rules=rules, terrain=terrain, units=units)
        view = side_view(
            stage(board, Figure(name="f", view="side", profile=("A", "B"))), 400, is_annotated=True
        )
        layout = view.layout
        verdicts.append(deadground.look(board, "A", "B"))
        xs = np.arange(math.ceil(layout.left), layout.right)
        is_under = (layout.ground[xs.astype(int)] < layout.line_at(xs)).any()
        is_cut = (cut := layout.blocker) and layout.top_of(cut) < layout.line_at(cut.left)
        if verdicts[-1].reason in ("clear", "blocked"):
            assert bool(is_under or is_cut) != verdicts[-1].seen, seed
        assert all(view.viewport.rect.contains(model.box) for model in layout.ends), seed
    assert 8 < sum(verdict.seen for verdict in verdicts) < 32


@pytest.mark.parametrize(("observer", "target"), ["BA", "DA", "EA", "AB"])
def test_the_target_fills_an_eye_view_and_shows_as_the_rules_say(observer, target):
    board = deadground.load(HULL_DOWN)
    frame = Viewport(0, 0, 1, 480, 240)
    scene = PerspectiveScene(RulesContext(board), load_theme("colour"))
    model = EyeView(scene, frame, board.unit(observer), board.unit(target)).models[target]
    assert model.height > 0.3 * frame.height and frame.rect.contains(model.box)
    assert model.note == ("Hull-down" if observer in "BD" else "In the open")


@pytest.mark.parametrize(
    ("fields", "top"),
    [({}, 1.7), ({"height": 1.1}, 1.1), ({"height": 0.5}, 0.5), ({"status": ["gone-to-ground"]}, 0.51)],
)
def test_a_soldier_stands_kneels_or_lies_to_his_height(fields, top):
    units = [{"id": "A", "at": [5, 5], "radius": 0.7}, {"id": "B", "at": [25, 5], "radius": 0.7, **fields}]
    board = make_board(size=[30, 10], rules="true-sight", units=units)
    layout = side_view(
        stage(board, Figure(name="f", view="side", profile=("A", "B"))), 400, is_annotated=True
    ).layout
    standing, other = (model.box for model in layout.ends)
    assert other.height() / standing.height() == pytest.approx(top / 1.7, rel=0.05)
    assert (other.width() > 2 * other.height()) == (top < 0.8)
