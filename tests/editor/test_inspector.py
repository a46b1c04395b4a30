from typing import get_args

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from deadground.model.forces.units import Status, Trait
from deadground.rules.rulesets import rule_set, rule_set_ids
from deadground.text.words import spoken
from tests.boards import box
from tests.editor.driver import named, pick, push, type_into

TANK = {"id": "tank", "side": "blue", "type": "afv", "at": [500, 1000]}


def inspecting(editor, **fields):
    editor.open(**fields)
    editor.keys("Ctrl+A")
    return editor.panel("Inspector")


def labels(inspector):
    return set(inspector.form.inputs)


def test_only_the_fields_that_the_rules_use_are_shown(editor):
    inspector = inspecting(editor, units=[TANK])
    assert {"Turret", "Closed up", "Noise, 0 to 20", "Height"} <= labels(inspector)
    assert not {"Skill", "Sight, in squares"} & labels(inspector)
    pick(editor.bench, "Rule set", "Fog of war")
    assert "Sight, in squares" in labels(inspector)
    assert not {"Turret", "Noise, 0 to 20", "Fired", "Height"} & labels(inspector)


def test_every_field_of_a_unit_can_be_set_under_some_rule_set(editor):
    inspector = inspecting(editor, units=[TANK | {"searchlight": {}}])
    typed = {
        "Name": "Tiger",
        "Facing": "45",
        "Turret": "90°",
        "Height": "3",
        "Radius": "12",
        "Storey": "1",
        "Sight, in squares": "7",
        "Loss a square, %": "10",
        "Camouflage, %": "30",
        "Skill": "4",
        "Evasion": "5",
        "Weapon name": "KwK",
        "Calibre, in mm": "88",
        "Range": "2 km",
        "Firing axis": "10",
        "Either side": "20",
        "Beam range": "300",
        "Half width": "15",
        "Noise, 0 to 20": "9",
        "From the left": "100",
        "From the top": "200",
    }
    picked = {
        "Movement": "Fast",
        "Sees with": "Optics",
        "Kind": "Gun",
        "Snow camouflage": "Partial",
        "Side": "Red",
    }
    switches = {spoken(word) for word in get_args(Status) + get_args(Trait)}
    for name in rule_set_ids():
        pick(editor.bench, "Rule set", rule_set(name).title)
        for label in sorted(labels(inspector)):
            if label in typed:
                type_into(inspector, label, typed.pop(label))
            elif label in picked:
                pick(inspector, label, picked.pop(label))
            elif label in switches:
                switches.remove(label)
                push(inspector, label)
    fields = editor.board.unit("tank").fields()
    assert (set(fields.pop("status")), set(fields.pop("traits"))) == (
        set(get_args(Status)),
        set(get_args(Trait)),
    )
    assert fields == {
        "id": "tank",
        "name": "Tiger",
        "side": "red",
        "type": "afv",
        "at": (100, 200),
        "facing": 45,
        "turret": 90,
        "radius": 12,
        "height": 3,
        "storey": 1,
        "instrument": "optics",
        "movement": "fast",
        "noise": 9,
        "snow_camouflage": "partial",
        "sight_range": 7,
        "deterioration": 10,
        "camouflage": 30,
        "skill": 4,
        "evasion": 5,
        "weapon": {"kind": "gun", "name": "KwK", "calibre": 88, "range": 2000},
        "firing_arc": {"axis": 10, "half_width": 20},
        "searchlight": {"range": 300, "half_width": 15},
    }


def test_every_condition_can_be_set(editor):
    weather = editor.panel("Weather")
    push(weather, "More")
    push(weather, "In a vacuum")
    pick(editor.bench, "Rule set", "Contours")
    for label, text in {"Time": "4.15", "Sunrise": "5:00", "Sunset": "9 pm", "Wind towards": "270"}.items():
        type_into(weather, label, text)
    for label, text in {"Weather": "Mist", "Moon": "None", "Season": "Summer"}.items():
        pick(weather, label, text)
    for label in ("Settled snow", "Dusty ground"):
        push(weather, label)
    assert editor.board.conditions.fields() == {
        "time": "04:15",
        "sunrise": "05:00",
        "sunset": "21:00",
        "weather": "mist",
        "moon": "none",
        "season": "summer",
        "snow": True,
        "dusty": True,
        "atmosphere": False,
        "wind": 270,
    }


@pytest.mark.parametrize(("text", "metres"), [('12"', 600), ("2.54cm", 50), ("1,5 m", 1.5), ("30", 30)])
def test_a_length_is_typed_in_any_unit(editor, text, metres):
    type_into(inspecting(editor, units=[TANK]), "Radius", text)
    assert editor.board.unit("tank").radius == pytest.approx(metres)


@pytest.mark.parametrize(("text", "degrees"), [("NE", 45), ("south west", 225), ("north", 0), ("100°", 100)])
def test_a_facing_is_typed_in_degrees_or_by_the_compass(editor, text, degrees):
    type_into(inspecting(editor, units=[TANK | {"facing": 10}]), "Facing", text)
    assert editor.board.unit("tank").facing == degrees


def test_lengths_are_shown_and_read_in_the_map_s_unit(editor):
    inspector = inspecting(editor, units=[TANK], length_unit="inches")
    assert named(inspector, "From the left").text() == '10"'
    type_into(inspector, "From the left", "4")
    assert editor.board.unit("tank").at == (200, 1000)


@pytest.mark.parametrize(
    ("label", "text", "complaint"),
    [
        ("Radius", "-3", "Radius: must be at least 0"),
        ("Facing", "uphill", "is not a number"),
        ("Id", "other", "something else"),
    ],
)
def test_a_bad_value_is_explained_and_changes_nothing(editor, label, text, complaint):
    editor.open(units=[TANK, {"id": "other", "at": [100, 100]}])
    editor.click((500, 1000))
    inspector = editor.panel("Inspector")
    before = named(inspector, label).text()
    type_into(inspector, label, text)
    assert complaint in named(inspector, "Problem").text()
    assert named(inspector, label).text() == before
    assert not editor.document.is_modified


def test_several_units_are_edited_at_once_and_differences_show_as_mixed(editor):
    inspector = inspecting(editor, units=[TANK | {"status": ["fired"]}, TANK | {"id": "b", "facing": 90}])
    assert named(inspector, "Facing").placeholderText() == "mixed"
    assert named(inspector, "Fired").checkState() == Qt.CheckState.PartiallyChecked
    type_into(inspector, "Facing", "180")
    push(inspector, "Fired")
    assert [(unit.facing, unit.fired) for unit in editor.board.units] == [(180, True), (180, True)]
    assert editor.document.history.count() == 2


def test_undo_works_on_the_map_straight_after_typing(editor):
    type_into(inspecting(editor, units=[TANK]), "Facing", "180")
    editor.keys("Ctrl+Z")
    assert editor.board.unit("tank").facing == 0
    assert not editor.document.is_modified


def test_letters_typed_in_a_field_do_not_switch_tools(editor):
    inspector = inspecting(editor, units=[TANK])
    named(inspector, "Name").setFocus()
    QTest.keyClicks(named(inspector, "Name"), "wolf 1")
    editor.click((1500, 1500))
    assert (editor.board.unit("tank").name, editor.bench.toolbox.tool.name) == ("wolf 1", "Select")


def test_a_building_takes_storeys_or_the_height_of_its_model(editor):
    inspector = inspecting(editor, terrain=[{"kind": "building", "points": box(0, 0, 50, 50)}])
    type_into(inspector, "Model, in mm", "24")
    assert editor.board.terrain[0].height == 15
    type_into(inspector, "Storeys", "3")
    assert (editor.board.terrain[0].storeys, editor.board.terrain[0].height) == (3, None)
    assert named(inspector, "Height").placeholderText() == "10 m"


@pytest.mark.parametrize(
    ("kind", "heights", "end_heights"),
    [("woods", {10, 15, 20, 25, 30}, {None}), ("smoke", {5, 10, 15, 20}, {20, 25, 30})],
)
def test_heights_are_rolled_for_each_piece(editor, kind, heights, end_heights):
    pieces = [{"kind": kind, "points": box(x, 0, x + 5, 5)} for x in range(0, 2000, 10)]
    push(inspecting(editor, terrain=pieces), "Roll the height")
    assert {piece.height for piece in editor.board.terrain} == heights
    assert {piece.end_height for piece in editor.board.terrain} == end_heights


def test_a_name_that_looks_like_markup_stays_text(editor):
    name = "<b>Bold</b> & <img src=x>"
    inspecting(editor, name=name, units=[TANK | {"name": name}])
    showing = [label for label in editor.bench.findChildren(QLabel) if name in label.text()]
    assert showing
    assert {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}


def test_a_new_id_is_followed_by_whatever_names_it(editor):
    requirement = {"observer": "tank", "target": "other", "seen": True}
    editor.open(
        units=[TANK, {"id": "other", "at": [100, 100]}],
        must=[requirement],
        figures=[{"name": "f", "units": ["tank"]}],
    )
    editor.click((500, 1000))
    type_into(editor.panel("Inspector"), "Id", "tiger")
    assert (editor.board.must[0].observer, editor.board.figures[0].units) == ("tiger", ("tiger",))
    assert editor.view.selection == ("tiger",)


def test_after_enter_the_keys_are_the_tools_again(editor):
    type_into(inspecting(editor, units=[TANK]), "Name", "Tiger")
    editor.keys("W")
    assert (editor.board.unit("tank").name, editor.bench.toolbox.tool.name) == ("Tiger", "Woods")


@pytest.mark.parametrize("taken", ["platoon", "reserve"])
def test_an_id_is_refused_if_a_group_or_a_unit_yet_to_arrive_has_it(editor, taken):
    others = [
        {"id": "a", "at": [100, 100], "group": "platoon"},
        {"id": "reserve", "at": [200, 100], "arrives": 2},
    ]
    editor.open(units=[TANK, *others]).click((500, 1000))
    before = editor.document.game
    inspector = editor.panel("Inspector")
    type_into(inspector, "Id", taken)
    assert editor.document.game is before
    assert "something else is called" in named(inspector, "Problem").text()


def test_a_refusal_stands_out_from_the_form(editor):
    inspector = inspecting(editor, units=[TANK])
    type_into(inspector, "Height", "tall")
    problem = named(inspector, "Problem")
    picture = inspector.grab().toImage()
    inside = problem.mapTo(inspector, QPoint(2, problem.height() // 2))
    assert picture.pixelColor(inside) != inspector.palette().window().color()
