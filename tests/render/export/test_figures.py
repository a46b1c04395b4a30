import itertools

import pytest

from deadground.analysis.overlays.overlay import LAYERS
from deadground.errors import MapError
from deadground.model.edits.types import kind_for
from tests.boards import box
from tests.render.export.exports import YARD, groups, huddle, metre_pixels, page, staged, tree, yard
from tests.render.pictures import changed

pytestmark = pytest.mark.usefixtures("qapp")
SIGHT = {"kind": "sight", "points": ["scout", "sniper"]}


def words(*annotations, **figure):
    return groups(page(annotations=annotations, **figure))["annotation-labels"]


@pytest.mark.parametrize(
    ("switch", "gone"),
    [
        *(({"hide": [name]}, {name}) for name in ("paper", "building", "grid", "names", "labels", "levels")),
        ({"hide": ["contour"]}, {"contour", "levels"}),
        ({"hide": ["units"]}, {"units", "labels"}),
        ({"hide": ["annotations"]}, {"annotations", "annotation-labels"}),
        ({"layers": []}, {"overlay"}),
        ({"legend": False}, {"legend"}),
        ({"scale_bar": False}, {"scale-bar"}),
        ({"north_arrow": False}, {"north-arrow"}),
        ({"profile": None}, {"profile"}),
    ],
)
def test_each_switch_takes_away_its_own_layer_and_no_other(switch, gone):
    hill = {"kind": "contour", "points": box(700, 350, 950, 480)}
    board = yard(annotations=[SIGHT], grid_style="square", terrain=[*YARD["terrain"], hill])
    figure = {"units": ["scout"], "layers": ["dead-ground"], "profile": ["scout", "sniper"]}
    assert groups(page(board, **figure)).keys() - groups(page(board, **figure | switch)).keys() == gone


@pytest.mark.parametrize("layer", LAYERS)
def test_each_overlay_has_a_switch(layer):
    tank = {
        "type": "afv",
        "movement": "fast",
        # Quiet enough for its earshot to end on the table.
        "noise": 4,
        "route": [[500, 100]],
        "weapon": {"kind": "gun", "calibre": 75},
    }
    units = [YARD["units"][0] | tank, *YARD["units"][1:]]
    board = yard(rules="combined", units=units, conditions={"dusty": True, "wind": 90})
    others = ["sound"] if layer == "sound-rings" else []
    with_it, without = (metre_pixels(board, units=["scout"], layers=others + more) for more in ([layer], []))
    assert changed(with_it, without).sum() > 50


def test_a_sight_line_says_how_things_stand_in_this_figure():
    assert words(SIGHT) == ["Out of sight", '500 m (10")']
    assert words(SIGHT, omit=["barn"])[0] == "Seen"
    assert words(SIGHT, hide=["building"])[0] == "Out of sight"
    moved = words(SIGHT, moves={"sniper": {"at": [400, 50]}})
    assert moved[0] == "Seen" and moved[1] == '361 m (7.2")'


def test_a_figure_has_its_own_rules_and_conditions():
    far = {"kind": "sight", "points": ["scout", "sentry"]}
    assert words(far, rules="contours")[0] == "In the open"
    night = {"time": "01:00", "moon": "none", "weather": "fog"}
    assert words(far, rules="contours", conditions=night)[0].startswith("Out of range")


def test_measures_are_in_the_units_asked_for():
    line = {"kind": "dimension", "points": [[500, 400], [800, 400]]}
    assert words(line) == ['300 m (6")']
    assert words(line | {"unit": "centimetres", "text": "Gap"}) == ["Gap: 15.2 cm"]
    assert words({"kind": "ring", "points": ["sniper"], "radius": 100, "unit": "inches"}) == ['2"']


def test_a_ring_is_drawn_at_its_radius():
    ring = changed(
        metre_pixels(annotations=[{"kind": "ring", "points": [[800, 250]], "radius": 100}]), metre_pixels()
    )
    assert ring[250, 899:901].all() and ring[250, 699:701].all() and not ring[250, 710:890].any()


def test_callouts_take_the_free_letters_and_those_in_the_picture_make_a_key():
    callouts = [
        {"kind": "callout", "points": [[200, 100]], "text": "First"},
        {"kind": "callout", "points": [[300, 100]], "text": "Chosen", "letter": "A"},
        {"kind": "callout", "points": [[900, 100]], "text": "Outside"},
    ]
    assert groups(page(annotations=callouts, frame=[0, 0, 500, 500]))["key"] == ["A", "Chosen", "B", "First"]


def test_the_legend_lists_only_what_is_in_the_frame():
    legend = groups(page(units=["scout"], layers=["dead-ground", "vision"], frame=[0, 330, 280, 500]))[
        "legend"
    ]
    assert legend == ["For scout", "Seen", "Water"]


def test_a_side_s_view_gives_no_hidden_enemy_away():
    found = groups(page(yard(annotations=[SIGHT]), as_side="blue"))
    assert "sniper" not in itertools.chain(*found.values())
    assert "Infantry #1" in found["labels"] and "annotations" not in found


def test_a_name_moves_into_the_frame_and_off_a_unit():
    assert groups(page(frame=[150, 300, 600, 500], moves={"scout": {"at": [185, 430]}}))["names"] == ["Pond"]


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"units": ["scoot"]}, 'units: no unit "scoot"; did you mean "scout"'),
        ({"moves": {"gone": {"facing": 0}}}, 'moves: no unit "gone"'),
        ({"moves": {"scout": {"facng": 0}}}, 'moves: scout: unknown field "facng"; did you mean "facing"'),
        ({"moves": {"scout": {"at": "here"}}}, "moves: scout: at: expected a list"),
        ({"annotations": [SIGHT], "omit": ["sniper"]}, r'annotations\[0\]: no unit "sniper"'),
        ({"profile": ["scout", "gone"]}, 'profile: no unit "gone"'),
        ({"omit": ["gone"]}, 'omit: no unit or terrain "gone"'),
        ({"theme": "sepia"}, 'unknown theme "sepia"'),
        ({"layers": ["vison"]}, 'layers: unknown layer "vison"'),
        ({"conditions": {"weather": "hail"}}, "conditions: weather: unknown"),
        ({"frame": [2000, 0, 3000, 500]}, "frame: lies off the table"),
        ({"focus": "positions", "units": ["scout"]}, "needs a quarry"),
        ({"width_mm": 30, "label_pt": 20}, "need a width of at least 89 mm"),
        ({"frame": [0, 0, 0.01, 500]}, "too tall"),
    ],
)
def test_a_faulty_figure_names_its_field(figure, message):
    with pytest.raises(MapError, match=message):
        page(**figure)


def test_leaving_out_a_side_does_not_recolour_another():
    board = yard(
        units=[{"id": "a", "side": "north", "at": [9, 9]}, {"id": "b", "side": "south", "at": [99, 9]}]
    )
    alone = staged(board, omit=["a"])
    assert alone.theme.side_colour(alone.board, "south") == alone.theme.side_colour(board, "south")


def test_a_label_with_no_room_beside_its_unit_gets_a_leader():
    picture = page(yard(units=huddle(9)))
    drawn = groups(picture)
    (leaders,) = (each for each in tree(picture).iterfind("{*}g") if each.get("id") == "leaders")
    assert leaders.findall(".//{*}circle") and not picture.left_out()
    assert sorted(drawn["labels"]) == sorted(unit["id"] for unit in huddle(9))


def test_every_label_is_either_drawn_or_said_to_be_left_out():
    picture = page(yard(units=huddle(60)))
    drawn = groups(picture)
    assert picture.left_out()
    every = [*drawn["labels"], *drawn["leaders"], *picture.left_out()]
    assert sorted(every) == sorted(unit["id"] for unit in huddle(60))


def test_a_name_that_is_covered_by_a_unit_gets_a_leader():
    well = {"id": "well", "kind": "building", "name": "Well", "points": box(490, 240, 510, 260)}
    around = [{"at": [500 + x, 250 + y]} for x, y in ((0, 35), (0, -35), (45, 0), (-45, 0))]
    picture = page(yard(terrain=[well], units=around), hide=["labels"])
    assert groups(picture)["leaders"] == ["Well"]
    assert not picture.left_out()


@pytest.mark.parametrize("figure", [{"hide": ["labels"]}, {"hide": ["units"]}, {"frame": [0, 0, 400, 300]}])
def test_a_label_that_was_not_asked_for_is_not_missed(figure):
    assert not page(yard(units=huddle(60)), **figure).left_out()


def test_a_long_name_is_set_smaller_rather_than_cut_short():
    name = "Northern Kirchwerder Collecting Drain"
    river = {"kind": "river", "name": name, "points": [[0, 250], [1000, 250]]}
    assert name in [
        word for words in groups(page(yard(terrain=[river], units=[]))).values() for word in words
    ]


@pytest.mark.parametrize("name", ["Edge", "Surround", "Overlay", "Leaders", "Paper", "Names", "Units"])
def test_a_new_type_that_is_named_like_a_layer_is_drawn_like_any_other(name):
    def drawn(kind):
        piece = {"kind": kind, "points": box(600, 300, 800, 450)}
        return metre_pixels(yard(terrain_types={kind: {"name": name, "colour": "#aa2200"}}, terrain=[piece]))

    assert not changed(drawn(name.lower()), drawn("other")).any()
    assert kind_for(name, ()) != name.lower()
