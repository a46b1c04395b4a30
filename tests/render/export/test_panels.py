import pytest

from deadground.errors import MapError
from deadground.render.export.composing import compose
from deadground.render.export.panels import line_of
from deadground.render.export.pictures import picture_of
from deadground.render.export.writers.svg import svg_of
from tests.render.export.exports import YARD, groups, page, staged, tree, yard

pytestmark = pytest.mark.usefixtures("qapp")
FOUR = ["view:plan", "view:table", "view:side", "view:eye"]
TO_SNIPER = {"kind": "sight", "points": ["scout", "sniper"]}


def words(picture):
    return [text.text for text in tree(picture).iterfind(".//{*}text") if not text.get("aria-hidden")]


def test_a_figure_s_own_views_are_lettered_under_one_title():
    found = words(page(title="The yard", units=["scout"], panels=FOUR))
    assert [word for word in found if word.startswith("(")] == [
        "(a) From above",
        "(b) In perspective",
        "(c) From the side",
        "(d) From the model’s eye",
    ]
    assert found.count("The yard") == 1


def test_the_profile_is_drawn_underneath_only_if_no_panel_shows_it():
    def has_profile(panels):
        return "profile" in groups(page(profile=["scout", "sniper"], panels=panels))

    assert (has_profile(FOUR[:2]), has_profile(FOUR[:3])) == (True, False)


@pytest.mark.parametrize("view", ["table", "side", "eye"])
def test_a_standing_view_fills_the_height_of_its_row(view):
    assert picture_of(staged(view=view, units=["scout"]), 400, 310).height == 310


@pytest.mark.parametrize(
    ("notes", "fields", "line"),
    [
        ([], {}, ("scout", "sentry")),
        ([TO_SNIPER], {}, ("scout", "sniper")),
        ([TO_SNIPER], {"hide": ["annotations"]}, ("scout", "sentry")),
        ([{"kind": "sight", "points": ["sentry", "scout"]}, TO_SNIPER], {}, ("scout", "sniper")),
        (
            [TO_SNIPER],
            {"annotations": [{"kind": "sight", "points": ["sentry", "scout"]}]},
            ("sentry", "scout"),
        ),
    ],
)
def test_the_line_of_a_side_view_of_one_unit(notes, fields, line):
    shown = staged(yard(annotations=notes), view="side", units=["scout"], **fields)
    assert line_of(shown.context.board, shown.figure) == line


def test_a_side_s_panels_are_the_same_wherever_a_hidden_enemy_stands():
    def drawn(sniper_at, **fields):
        scout, sniper, sentry = YARD["units"]
        stored = {"name": "Referee's", "annotations": [TO_SNIPER], "moves": {"sniper": {"at": [150, 250]}}}
        board = yard(
            units=[scout, sniper | {"at": sniper_at}, sentry], annotations=[TO_SNIPER], figures=[stored]
        )
        return svg_of(compose(staged(board, units=["scout"], panels=[*FOUR, "Referee's"], **fields)))

    # Both are behind the barn, and the first is nearer than the sentry.
    near = [370, 250]
    far = [600, 250]
    assert drawn(near) != drawn(far)
    assert drawn(near, as_side="blue") == drawn(far, as_side="blue")
    assert b"sniper" not in drawn(near, as_side="blue") and b"Infantry #1" in drawn(near, as_side="blue")


def test_a_side_s_figure_gives_no_view_from_a_hidden_enemy():
    def drawn(sniper_at):
        scout, sniper, sentry = YARD["units"]
        board = yard(
            units=[scout, sniper | {"at": sniper_at}, sentry], figures=[{"name": "His", "units": ["sniper"]}]
        )
        return svg_of(page(board, as_side="blue", panels=["view:plan", "His"]))

    assert drawn([370, 250]) == drawn([600, 250])


def test_a_side_that_knows_of_no_enemy_has_no_line_to_one():
    with pytest.raises(MapError, match="panels: From the side: view: a side view needs"):
        staged(yard(units=YARD["units"][:2]), as_side="blue", units=["scout"], panels=FOUR)


def test_the_referee_s_notes_are_in_no_stored_panel_of_a_side():
    board = yard(
        annotations=[{"kind": "text", "text": "Mines", "points": [[700, 400]]}], figures=[{"name": "Yard"}]
    )
    assert "Mines" in words(page(board, panels=["Yard"]))
    assert "Mines" not in words(page(board, as_side="blue", panels=["Yard"]))


def test_the_eye_panel_looks_along_the_line_of_the_side_panel():
    observer, target = staged(units=["scout"], panels=FOUR).panels[3].ends
    assert (observer.id, target.id) == ("scout", "sentry")


def test_a_callout_in_several_panels_is_in_the_key_once():
    board = yard(annotations=[{"kind": "callout", "text": "Mines", "points": [[700, 400]]}])
    assert words(page(board, units=["scout"], panels=FOUR)).count("Mines") == 1


@pytest.mark.parametrize(
    ("panels", "fields", "bars"),
    [
        (FOUR, {}, ["a-scale-bar"]),
        (FOUR, {"scale_bar": False}, []),
        (FOUR[1:], {}, []),
        (["view:plan", "Whole"], {}, ["scale-bar"]),
        (["Whole", "Close"], {}, ["a-scale-bar", "b-scale-bar"]),
    ],
)
def test_a_scale_bar_stands_under_what_it_is_true_of(panels, fields, bars):
    board = yard(figures=[{"name": "Whole"}, {"name": "Close", "frame": [0, 0, 300, 200]}])
    drawn = groups(page(board, units=["scout"], panels=panels, **fields))
    assert [name for name in drawn if name.endswith("scale-bar")] == bars
