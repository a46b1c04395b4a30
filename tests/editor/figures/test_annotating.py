import pytest
import shapely
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.editor.driver import CTRL, pick, push, type_into
from tests.render.export.exports import yard

SCOUT = (100, 250)
SNIPER = (600, 250)
ARROW = {"kind": "arrow", "points": [[500, 400], [800, 400]]}


def near(*places):
    return tuple(pytest.approx(place, abs=2) for place in places)


def labels(editor):
    return [placed.label for placed in editor.bench.annotations.drawn.placed]


def type_on(editor, text):
    QTest.keyClicks(QApplication.focusWidget(), text)
    editor.keys("Return")


def test_text_is_typed_straight_after_the_click(editor):
    editor.open(yard()).keys("Shift+T")
    editor.click((700, 100))
    type_on(editor, r"<b>Killing</b>\nground")
    [text] = editor.board.annotations
    assert (text.text, text.points) == ("<b>Killing</b>\nground", near((700, 100)))


def test_a_pinned_sight_line_keeps_its_verdict_up_to_date(editor):
    editor.open(yard()).keys("Shift+R")
    editor.drag(SCOUT, SNIPER)
    assert editor.board.annotations[0].points == ("scout", "sniper")
    assert labels(editor)[0].startswith("Out of sight")
    editor.press(SNIPER)
    editor.move((500, 480))
    assert labels(editor)[0].startswith("Seen")
    assert editor.board.annotations[0].points == ("scout", "sniper")


def test_the_ruler_can_be_pinned(editor):
    editor.open(yard()).keys("R")
    editor.drag(SCOUT, SNIPER)
    push(editor.bench, "Pin")
    assert (editor.board.annotations[0].kind, editor.view.options.ruler) == ("sight", None)


def test_an_arrow_bends_at_each_click_and_is_one_step_to_undo(editor):
    editor.open(yard()).keys("A")
    editor.click((500, 400), (700, 400))
    editor.double_click((700, 100))
    assert editor.board.annotations[0].points == near((500, 400), (700, 400), (700, 100))
    editor.keys("Ctrl+Z")
    assert not editor.board.annotations


def test_escape_drops_a_half_drawn_line(editor):
    editor.open(yard()).keys("Shift+D")
    editor.click((500, 400))
    editor.move((700, 400))
    assert len(editor.board.annotations) == 1
    editor.keys("Escape")
    assert not editor.board.annotations and not editor.document.is_modified


def test_a_ring_is_dragged_out_then_set_exactly(editor):
    editor.open(yard()).keys("O")
    editor.drag(SNIPER, (750, 250))
    assert (editor.board.annotations[0].points, editor.board.annotations[0].radius) == (("sniper",), 150)
    type_into(editor.bench.panels["Annotation"], "Radius", '4"')
    pick(editor.bench, "Length in", "Inches")
    assert (editor.board.annotations[0].radius, labels(editor)) == (200, ['4"'])


def test_dragging_a_callout_moves_its_letter_but_not_its_point(editor):
    editor.open(yard(annotations=[{"kind": "callout", "points": [[700, 100], [800, 100]]}]))
    editor.drag((800, 100), (850, 200))
    assert editor.board.annotations[0].points == near((700, 100), (850, 200))


def test_an_annotation_is_dragged_nudged_and_deleted(editor):
    editor.open(yard(annotations=[ARROW]))
    editor.drag((600, 400), (650, 450))
    assert editor.board.annotations[0].points == near((550, 450), (850, 450))
    editor.keys("Shift+Up")
    assert editor.board.annotations[0].points[0][1] < 445
    editor.keys("Del")
    assert not editor.board.annotations and len(editor.board.units) == 3
    editor.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert editor.board.annotations[0].points == ((500, 400), (800, 400))


def test_an_end_dropped_on_a_unit_follows_it_unless_ctrl_is_held(editor):
    editor.open(yard(annotations=[ARROW])).click((600, 400))
    editor.drag((800, 400), SNIPER)
    assert editor.board.annotations[0].points[1] == "sniper"
    editor.drag((500, 400), SCOUT, modifiers=CTRL)
    assert editor.board.annotations[0].points[:1] == near(SCOUT)


def test_choosing_a_unit_lets_the_annotation_go(editor):
    editor.open(yard(annotations=[ARROW])).click((600, 400), SCOUT)
    editor.keys("Del")
    assert len(editor.board.annotations) == 1 and not editor.board.find("scout")
    assert editor.bench.panels["Inspector"].is_on_top


def test_a_line_to_an_unknown_enemy_is_not_shown_to_a_side(editor):
    editor.open(yard(annotations=[{"kind": "ring", "points": ["sniper"], "radius": 50}]))
    assert labels(editor)
    pick(editor.bench, "View as", "Blue")
    assert not labels(editor)


def test_annotations_left_by_a_deleted_unit_can_be_removed(editor):
    editor.open(yard(annotations=[{"kind": "ring", "points": ["sniper"], "radius": 50}, ARROW])).click(SNIPER)
    editor.keys("Del")
    editor.menu("Diagram", "Remove annotations of deleted units")
    assert [annotation.kind for annotation in editor.board.annotations] == ["arrow"]


def test_an_annotation_s_words_and_a_unit_s_label_keep_apart(editor):
    unit = {"id": "a", "name": "A platoon with a long name", "at": [500, 200]}
    editor.open(yard(units=[unit], terrain=[]))
    frame = editor.canvas.map_viewport
    below = frame.to_view(unit["at"]) + QPointF(0, 28)
    # Its words would go just above its middle, clear of the symbol but on the label.
    ends = [frame.to_map(below + QPointF(x, 16)) for x in (40, 100)]
    editor.open(yard(units=[unit], terrain=[], annotations=[{"kind": "dimension", "points": ends}]))
    editor.canvas.viewport().grab()
    [words] = editor.bench.annotations.drawn.labels
    assert words.shape.disjoint(shapely.box(*editor.canvas.labels.names["a"]))


def test_a_pinned_sight_line_has_a_cross_where_it_is_blocked(editor):
    editor.open(yard()).keys("Shift+R")
    editor.drag(SCOUT, SNIPER)
    editor.keys("Escape", "Escape")
    assert editor.bench.annotations.drawn.placed[0].verdict.blocked_at == pytest.approx(200)
    assert editor.colour_at((300, 250)) == editor.view.theme.colour("sight.blocked")


def test_escape_lets_go_of_an_annotation_and_keeps_the_overlay(editor):
    editor.open(yard(annotations=[ARROW])).click(SCOUT, (650, 400))
    controller = editor.bench.annotations
    assert controller.selected
    editor.keys("Escape")
    assert (controller.selected, editor.view.options.watched) == (None, ("scout",))
