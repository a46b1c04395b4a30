"""Rule sets, the ruler, contacts, sides, routes and positions."""

import math

import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtTest import QTest

import deadground
from deadground.analysis.overlays.overlay import LAYERS
from deadground.rules.context import RulesContext
from tests.boards import box
from tests.editor.driver import LEFT, SHIFT, enter_file, flush, named, pick, push
from tests.editor.test_units import holds, is_out_of_sight, shaded

WALL = {"id": "wall", "kind": "wall", "height": 10, "points": [[1000, 800], [1000, 1200]]}
WEST = {"id": "west", "side": "blue", "at": [500, 1000]}
EAST = {"id": "east", "side": "red", "at": [1500, 1000]}


def rows(tree):
    groups = [tree.topLevelItem(index) for index in range(tree.topLevelItemCount())]
    return {group.text(0): [group.child(row) for row in range(group.childCount())] for group in groups}


def texts(row):
    return [row.text(column) for column in range(4)]


def test_switching_the_rules_redraws_with_that_set_s_overlay_and_can_be_undone(editor):
    editor.open(metres_per_inch=10, units=[WEST | {"at": [1000, 1000]}])
    editor.click((1000, 1000))
    pick(editor.bench, "Rule set", "Fog of war")
    rings = {
        shade.label: shade.region.shape.area for shade in editor.settle().shades if shade.style == "grade"
    }
    assert rings == pytest.approx(
        {f"{120 - 20 * n}%": math.pi * 100**2 * (2 * n - 1) for n in (1, 2, 3, 4)}, rel=1e-3
    )
    pick(editor.bench, "Rule set", "WarStrike")
    brackets = {
        shade.label: shade.region.shape.area for shade in editor.settle().shades if shade.style == "grade"
    }
    assert list(brackets) == ["4+", "5+", "6+", "6+6"]
    assert brackets["5+"] == pytest.approx(math.pi * (480**2 - 240**2), rel=1e-3)
    editor.keys("Ctrl+Z", "Ctrl+Z")
    assert named(editor.bench, "Rule set").currentText() == "Combined"


def test_closed_armour_shows_its_arcs_blind_spots_and_the_dust_behind_it(editor):
    tank = WEST | {"type": "afv", "turret": 90, "status": ["closed-up"], "movement": "fast"}
    editor.open(
        conditions={"dusty": True},
        units=[tank],
        terrain=[{"kind": "barrage", "points": box(900, 900, 1000, 1100)}],
    )
    editor.click((500, 1000))
    assert not {guide.style for guide in editor.settle().guides} - {"range"}
    editor.view.set(layers=frozenset(LAYERS))
    overlay = editor.settle()
    assert shaded(overlay, "dead").area == pytest.approx(math.pi * (50**2 + 10**2) / 4, rel=0.01)
    assert {"arc", "turret", "firing", "reveal", "dust", "sound"} <= {guide.style for guide in overlay.guides}
    assert holds(overlay, "dust", (1500, 950))
    assert not holds(overlay, "dust", (500, 300))


def test_unseen_ground_is_dead_whatever_hides_it_unless_it_is_out_of_arc_or_range(editor):
    woods = {"kind": "woods", "points": box(600, 200, 1000, 700)}
    editor.open(
        conditions={"time": "20:00"},
        size=[2600, 2000],
        terrain=[WALL, woods],
        units=[WEST | {"type": "vehicle", "facing": 90}],
    )
    editor.click((500, 1000))
    overlay = editor.settle()
    for point, style in {(1300, 1000): "dead", (800, 400): "dead", (900, 1500): "seen"}.items():
        assert [other for other in ("dead", "seen") if holds(overlay, other, point)] == [style]
    assert [is_out_of_sight(overlay, at) for at in ((900, 1500), (200, 1000), (2300, 1000))] == [
        False,
        True,
        True,
    ]
    assert "Out of arc or range" in editor.bench.legend.accessibleDescription()


def test_a_stand_in_is_seen_lining_a_hedge_where_a_point_is_not(editor):
    hedge = {"kind": "hedge", "points": [[1000, 0], [1000, 2000]]}
    editor.open(terrain=[hedge], units=[WEST, EAST | {"radius": 20}])
    editor.click((500, 1000))
    assert not holds(editor.settle(), "seen", (1010, 1000))
    pick(editor.bench, "Target", "east")
    assert holds(editor.settle(), "seen", (1010, 1000))


def test_the_ruler_explains_the_published_example_and_draws_its_profile(editor):
    hill = {"kind": "contour", "level": 5, "points": box(0, 500, 102, 1500)}
    barn = {"id": "barn", "kind": "building", "storeys": 3, "points": box(530, 500, 550, 1500)}
    editor.open(
        rules="contours", terrain=[hill, barn], units=[WEST | {"at": [100, 1000]}, EAST | {"at": [845, 1000]}]
    )
    editor.keys("R")
    editor.drag((100, 1000), (500, 900), (845, 1000))
    panel = editor.bench.panels["Sight line"]
    assert panel.isVisible()
    assert panel.heading.text() == "No. The barn hides east, which is 295 metres behind it."
    assert panel.summary.text() == 'West to east: 745 m (14.9"), bearing 90°'
    assert not panel.steps.isVisible()
    push(panel, "Why")
    assert panel.steps.isVisible()
    push(panel, "Why")
    assert panel.steps.toPlainText().startswith(
        "Dead ground: from level 5, the barn (2 contours, far edge 450 m) hides the next 300 m; "
        "east is 295 m beyond it."
    )
    line = panel.section()
    assert sum(line.ground, ()) == pytest.approx((0, 2, 25, 25, 2, 745, 0, 0))
    assert [(thing.piece.id, thing.start, thing.end, thing.top) for thing in line.standing] == [
        ("barn", 430, 450, 10)
    ]
    assert line.verdict.blocked_at == pytest.approx(447)
    assert line.unseen[-1] == (pytest.approx(450), pytest.approx(745), "blocked")
    picture = named(panel, "Side profile").grab().toImage()
    assert len({picture.pixel(x, picture.height() - 50) for x in range(picture.width())}) > 3
    push(panel, "Swap ends")
    assert panel.summary.text().startswith("East to west")


def test_the_ruler_joins_two_points_by_two_clicks_and_escape_puts_it_away(editor):
    editor.open(terrain=[WALL])
    editor.keys("R")
    editor.click((500, 1000))
    editor.move((900, 1000))
    assert editor.view.options.ruler == ((500, 1000), (900, 1000))
    editor.click((1500, 1000))
    assert editor.bench.panels["Sight line"].section().verdict.blocker == "wall"
    editor.keys("Escape")
    assert not editor.bench.panels["Sight line"].isVisible()


def test_hovering_says_why_a_point_is_not_seen(editor):
    editor.open(terrain=[WALL], units=[WEST])
    editor.click((500, 1000))
    editor.move((1500, 1000))
    editor.qtbot.waitUntil(lambda: "Blocked: the wall" in note_text(editor))
    editor.move((500, 1500))
    editor.qtbot.waitUntil(lambda: note_text(editor).startswith("Seen, in the open. 500 m"))


def test_where_the_enemy_sees_a_unit_the_note_does_not_put_it_on_top_of_an_enemy(editor):
    editor.open(units=[WEST, EAST])
    editor.click((500, 1000))
    editor.keys("3")
    editor.move((510, 1010))
    editor.qtbot.waitUntil(lambda: "1000 m" in note_text(editor))
    editor.move((1500, 1000))
    editor.qtbot.waitUntil(lambda: not note_text(editor))


def note_text(editor):
    try:
        return named(editor.canvas, "Under the pointer").text()
    except LookupError:
        return ""


def test_the_overlay_is_of_one_unit_the_selection_or_the_whole_side(editor):
    others = [WEST | {"id": "north", "at": [500, 200]}, WEST | {"id": "far", "at": [1800, 1000]}]
    editor.open(terrain=[WALL], units=[WEST, *others])
    editor.click((500, 1000))
    assert not holds(editor.settle(), "seen", (1800, 1000))
    editor.click((500, 200), modifiers=SHIFT)
    assert holds(editor.settle(), "seen", (1800, 990))
    assert not holds(editor.settle(), "seen", (1050, 1100))
    editor.keys("2")
    assert holds(editor.settle(), "seen", (1050, 1100))


def test_where_the_enemy_can_see_me_uses_the_unit_as_its_own_stand_in(editor):
    editor.open(
        terrain=[WALL],
        units=[WEST, EAST, WEST | {"id": "hider", "at": [200, 200], "status": ["camouflaged"]}],
    )
    editor.click((500, 1000))
    pick(editor.bench, "Show", "Where the enemy can see it")
    overlay = editor.settle()
    assert (
        holds(overlay, "exposed", (500, 200)),
        holds(overlay, "exposed", (500, 1000)),
        overlay.threats,
    ) == (True, False, ())
    editor.drag((500, 1000), (500, 1700))
    assert editor.settle().threats == (((1500, 1000), (500, 1700)),)
    editor.click((200, 200))
    assert shaded(editor.settle(), "exposed").area == pytest.approx(math.pi * 10**2, rel=0.01)


def test_contacts_lists_both_directions_and_a_click_opens_the_ruler(editor):
    truck = EAST | {"id": "truck", "type": "vehicle", "at": [500, 400], "facing": 0}
    editor.open(terrain=[WALL], units=[WEST, EAST | {"noise": 20}, truck])
    editor.click((500, 1000))
    tree = named(editor.panel("Contacts"), "Contacts list")
    editor.settle()
    outward, inward = rows(tree).values()
    assert [texts(row) for row in outward] == [
        ["truck", "Seen", "600 m", "Open"],
        ["east", "Heard", "1000 m", ""],
    ]
    assert [texts(row)[:2] for row in inward] == [["truck", "Hidden"], ["east", "Hidden"]]
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(inward[0]).center())
    assert editor.bench.panels["Sight line"].section().verdict.reason == "arc"


def test_viewing_as_a_side_hides_what_it_does_not_know_everywhere(editor, tmp_path):
    known = EAST | {"id": "known", "at": [500, 300], "route": [[100, 100]]}
    editor.open(
        terrain=[WALL],
        units=[WEST, EAST | {"at": [1400, 1100], "type": "afv", "noise": 20}, known],
        secret="plan",
    )
    symbol = editor.colour_at((1400, 1100))
    pick(editor.bench, "View as", "Blue")
    overlay = editor.settle()
    assert editor.colour_at((1400, 1100)) != symbol
    assert [(wedge.listener, wedge.axis, wedge.text) for wedge in overlay.bearings] == [
        ((500, 1000), 90, "A vehicle")
    ]
    assert set(overlay.sightings) == {"known"}
    assert "Seen by Blue" in [entry.text for entry in editor.bench.legend.entries]
    editor.keys("Ctrl+A")
    assert editor.view.selection == ("wall", "west")
    tree = named(editor.panel("Contacts"), "Contacts list")
    editor.settle()
    listed = [row.text(0) for group in rows(tree).values() for row in group]
    assert listed == ["known", "known", "A vehicle, at about 90°"]
    assert named(editor.panel("Outline"), "Everything on the map").model().rowCount() == 3
    editor.keys("F6")
    assert [named(editor.bench, "Target").findText(name) > 0 for name in ("known", "east")] == [True, False]
    with editor.answering(enter_file(tmp_path / "blue.dgmap")):
        editor.menu("Plan", "Save this side's map")
    saved = deadground.load(tmp_path / "blue.dgmap")
    assert [(unit.id, unit.route) for unit in saved.units] == [("west", ()), ("known", ())]
    assert "plan" not in (tmp_path / "blue.dgmap").read_text()
    editor.drag((500, 1000), (800, 1800), (1400, 1800))
    assert editor.view.board.find("east")


def test_a_route_shows_which_stretches_are_exposed_to_whom_and_for_how_far(editor):
    editor.open(terrain=[WALL], units=[WEST, EAST])
    editor.click((500, 1000))
    editor.keys("T")
    editor.click((500, 1900))
    editor.keys("Return")
    assert editor.board.unit("west").route == ((500, 1900),)
    hidden, exposed = editor.settle().routes["west"]
    assert (hidden.watchers, exposed.watchers) == ((), ("east",))
    assert (exposed.start, exposed.end) == pytest.approx((400, 900), abs=1)
    editor.settle()
    title, (row,) = next(iter(rows(named(editor.bench, "Contacts list")).items()))
    assert (title, texts(row)[0]) == (
        "Route: 500 m of 900 m exposed, 3 turns",
        "Turns 2 to 3: 500 m, by east",
    )
    editor.menu("Plan", "Clear route")
    assert not editor.settle().routes


def test_find_positions_shades_where_the_unit_would_see_the_enemy_from_cover(editor):
    hill = {"kind": "contour", "level": 1, "points": box(600, 500, 800, 1500)}
    editor.open(terrain=[hill], units=[WEST | {"type": "afv", "radius": 20, "at": [200, 200]}, EAST])
    editor.click((200, 200))
    editor.keys("P")
    editor.click((1500, 1000))
    overlay = editor.settle()
    assert [holds(overlay, "hull-down", (x, 1000)) for x in (570, 590, 700, 790, 810)] == [
        False,
        True,
        False,
        True,
        False,
    ]
    assert not holds(overlay, "seen", (570, 1000))


def test_a_line_widens_its_flanks_and_pairs_off_with_the_enemy(editor):
    ours = [WEST | {"id": f"b{y}", "at": [500, y], "facing": 90} for y in (1000, 500, 1500)]
    theirs = [EAST | {"id": f"r{y}", "at": [1500, y]} for y in (1500, 500)]
    editor.open(units=ours + theirs)
    editor.drag((300, 300), (700, 1700))
    editor.menu("Plan", "Widen the arcs at the flanks")
    arcs = [
        unit.firing_arc and (unit.firing_arc.axis, unit.firing_arc.half_width)
        for unit in editor.board.units[:3]
    ]
    assert arcs == [None, (75, 45), (105, 45)]
    editor.menu("Plan", "Pair off with the enemy line")
    assert [unit.firing_arc.axis for unit in editor.board.units[1:3]] == [90, 90]


def test_an_enemy_s_overlay_that_is_under_way_never_arrives_once_a_side_has_the_screen(editor):
    editor.open(terrain=[WALL], units=[WEST, EAST])
    titles = []
    editor.bench.live.changed.connect(lambda: titles.append(editor.bench.live.overlay.title))
    editor.view.select(["east"])
    editor.bench.live._draft()
    editor.view.set(as_side="blue", watched=())
    editor.bench.live._draft()
    editor.settle()
    assert set(titles) == {"", "west"}


def test_a_side_gets_none_of_the_referee_s_notes_figures_or_exports(editor):
    note = {"kind": "text", "text": "Ambush here", "points": [[1500, 300]]}
    seen = EAST | {"id": "seen", "at": [500, 300], "firing_arc": {"axis": 10}, "plan": "flank"}
    editor.open(terrain=[WALL], units=[WEST, EAST, seen], annotations=[note], figures=[{"name": "All"}])
    figures = editor.panel("Figures")
    assert named(figures, "Export…").isEnabled()
    pick(editor.bench, "View as", "Blue")
    assert "annotations" in editor.view.options.hidden
    assert not any(named(figures, button).isEnabled() for button in ("Show", "Edit…", "Export…"))
    assert not editor.bench.commands["As PNG files"].isEnabled()
    assert editor.view.board.unit("seen").fields() == {"id": "seen", "side": "red", "at": (500, 300)}
    pick(editor.bench, "View as", "Referee")
    assert "annotations" not in editor.view.options.hidden


def large_side(editor):
    """Thirty units west of the wall, an enemy in their sight, and one behind it."""
    own = [WEST | {"id": f"w{number}", "at": [500 + number, 1000]} for number in range(30)]
    editor.open(terrain=[WALL], units=[*own, EAST, EAST | {"id": "seen", "at": [500, 300]}])


def enemies_shown(editor):
    return [unit.id for unit in editor.view.board.units if unit.side == "red"]


def test_a_large_side_gets_the_screen_at_once_and_its_known_enemies_when_they_are_found(editor):
    large_side(editor)
    editor.view.set(as_side="blue")
    assert enemies_shown(editor) == []
    editor.settle()
    assert enemies_shown(editor) == ["seen"]


def test_what_is_saved_for_a_large_side_waits_for_its_known_enemies(editor):
    large_side(editor)
    editor.view.set(as_side="blue")
    assert editor.view.exact_board().find("seen")
    assert not editor.view.exact_board().find("east")


def test_a_large_side_s_enemies_stay_through_a_drag_and_are_judged_again_after_it(editor):
    large_side(editor)
    pick(editor.bench, "View as", "Blue")
    editor.settle()
    editor.press((1000, 1000))
    editor.move((1000, 1300))
    editor.move((1000, 1600))
    assert "seen" in enemies_shown(editor)
    editor.release((1000, 1600))
    editor.settle()
    assert enemies_shown(editor) == ["east", "seen"]


def test_a_large_side_s_enemies_are_found_after_other_work_on_other_maps(editor):
    large_side(editor)
    editor.click((500, 300))
    editor.settle()
    # As an export of several figures does, or a comparison of rules.
    for rules in ("optics", "fog", "contours"):
        RulesContext(editor.board, rules)
    pick(editor.bench, "View as", "Blue")
    editor.settle()
    assert enemies_shown(editor) == ["seen"]


def test_panels_learn_of_a_large_side_s_enemies_even_if_an_export_found_them_first(editor):
    large_side(editor)
    editor.settle()
    editor.view.set(as_side="blue")
    announced = []
    editor.view.rested.connect(lambda: announced.append(enemies_shown(editor)))
    editor.view.exact_board()
    editor.settle()
    assert announced[-1:] == [["seen"]]


def test_a_side_keeps_its_colour_and_shape_when_it_knows_of_no_enemy(editor):
    editor.open(terrain=[WALL], units=[WEST | {"side": "allies"}, EAST | {"side": "axis"}])
    symbol = editor.pixel((1500, 1000)) + QPointF(5, 0)
    colour = editor.colour_at(symbol)
    pick(editor.bench, "View as", "Axis")
    editor.settle()
    assert editor.colour_at(symbol) == colour


def test_the_ruler_s_verdict_and_a_unit_s_label_keep_apart(editor):
    between = {"id": "a", "name": "A platoon with a long name", "at": [1000, 1000]}
    editor.open(units=[between])
    centre = editor.pixel((1000, 1000))
    below = QRectF(centre.x() - 60, centre.y() + 14, 120, 10)

    def is_free(box):
        editor.canvas.viewport().grab()
        return editor.canvas.labels.is_free(box.left(), box.top(), box.right(), box.bottom())

    # The label's usual place is below the symbol, and its next is to the right.
    right = QRectF(centre.x() + 60, centre.y() - 4, 20, 8)
    assert (is_free(below), is_free(right)) == (False, True)
    editor.keys("R")
    editor.drag(centre + QPointF(-200, 42), centre + QPointF(200, 42))
    editor.settle()
    assert (is_free(below), is_free(right)) == (False, False)


def test_a_large_side_s_enemies_come_back_after_an_edit_that_is_undone_before_the_next_frame(editor):
    large_side(editor)
    pick(editor.bench, "View as", "Blue")
    editor.settle()
    editor.click((1000, 1000))
    editor.settle()
    # Sending keys would let the window catch up between them, which a busy one does not.
    for command in ("Delete", "Undo"):
        editor.bench.commands[command].trigger()
    assert editor.document.history.canRedo()
    flush()
    editor.settle()
    assert enemies_shown(editor) == ["seen"]


def test_escape_puts_the_ruler_away_after_a_click_in_a_panel(editor):
    editor.open(units=[WEST, EAST]).click(WEST["at"])
    editor.keys("R")
    editor.drag(WEST["at"], EAST["at"])
    named(editor.bench, "Swap ends").setFocus()
    push(editor.bench, "Swap ends")
    editor.keys("Escape")
    assert editor.view.options.ruler is None
    assert editor.canvas.hasFocus()


def test_escape_in_a_field_only_leaves_the_field(editor):
    editor.open(units=[WEST]).click(WEST["at"])
    named(editor.bench, "Name").setFocus()
    editor.keys("Escape")
    assert editor.canvas.hasFocus()
    assert editor.view.selection == ("west",)


def test_the_panels_put_no_verb_after_a_name_which_may_be_plural(editor):
    editor.open(units=[WEST | {"name": "Scouts"}]).click(WEST["at"])
    assert editor.panel("Weather").summary.text().startswith("At 12:00, Scouts can see up to")
    contacts = editor.panel("Contacts")
    editor.settle()
    assert contacts.note.text() == "There are no enemies on show."
