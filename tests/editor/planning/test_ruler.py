"""The ruler and its panel, and the note under the pointer."""

import threading
import time

import pytest
from PySide6.QtCore import QCoreApplication, QPointF, QRectF

from deadground.editor.features.planning import hover_note
from tests.boards import box
from tests.editor.driver import named, push
from tests.editor.planning.scene import EAST, WALL, WEST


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
    assert panel.heading.text() == "No. The barn hides east."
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
    assert len({picture.pixel(x, picture.height() // 2) for x in range(picture.width())}) > 3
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
    editor.qtbot.waitUntil(lambda: note_text(editor).startswith("The wall hides"))
    editor.move((500, 1500))
    editor.qtbot.waitUntil(lambda: note_text(editor).endswith("in the open, 500 metres away."))


def test_where_the_enemy_sees_a_unit_the_note_does_not_put_it_on_top_of_an_enemy(editor):
    editor.open(units=[WEST, EAST])
    editor.click((500, 1000))
    editor.keys("3")
    editor.move((510, 1010))
    editor.qtbot.waitUntil(lambda: "1000 m" in note_text(editor))
    editor.move((700, 1000))
    editor.qtbot.waitUntil(lambda: note_text(editor).startswith("If west stood here:\n"))
    editor.move((1500, 1000))
    editor.qtbot.waitUntil(lambda: not note_text(editor))


def note_text(editor):
    try:
        return named(editor.canvas, "Under the pointer").text()
    except LookupError:
        return ""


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


def test_where_bases_count_the_profile_s_band_settles_to_what_they_see(editor):
    ruin = {"kind": "ruin", "points": [[900, 0], [1000, 0], [1000, 2000], [900, 2000]]}
    editor.open(rules="skirmish", terrain=[ruin], units=[WEST, EAST | {"radius": 40}])
    editor.view.set(ruler=("west", "east"))
    panel = editor.panel("Sight line")
    panel.section()
    editor.settle()
    # It is seen for as long as its base overlaps the ruin, whose far edge is 500 m off.
    assert panel.section().unseen == [(pytest.approx(540, abs=1), pytest.approx(1000), "blocked")]


def test_a_note_asked_for_by_the_referee_is_not_shown_to_a_side(editor, monkeypatch):
    editor.open(terrain=[WALL], units=[WEST, EAST])
    editor.click((1500, 1000))
    editor.settle()
    started = threading.Event()
    gate = threading.Event()
    monkeypatch.setattr(hover_note, "in_brief", lambda _: started.set() or (gate.wait(30) and "A secret."))
    editor.move((700, 1000))
    editor.qtbot.waitUntil(started.is_set)
    editor.document.view_as("blue")
    gate.set()
    time.sleep(0.3)
    # The answer is delivered before any timer fires.
    QCoreApplication.sendPostedEvents()
    assert not editor.canvas.findChild(hover_note.HoverNote).isVisible()


def test_the_note_over_an_enemy_says_who_sees_whom_both_ways(editor):
    units = [
        {"id": "a", "name": "Sherman", "side": "blue", "at": [500, 1000], "facing": 90},
        {"id": "b", "name": "Tiger", "side": "red", "at": [1500, 1000], "facing": 90, "type": "afv"},
    ]
    editor.open(units=units)
    editor.click((500, 1000))
    editor.move((1500, 1000))
    editor.settle()
    editor.qtbot.waitUntil(lambda: "Tiger" in note_text(editor))
    assert note_text(editor).splitlines() == [
        "Sherman sees Tiger, in the open, 1000 metres away.",
        "Tiger is facing away from Sherman.",
    ]
