import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from deadground.editor.figure_window import FigureWindow
from deadground.formats.native import dgmap
from tests.editor.driver import Driver, enter_file, flush, named, pick, press_button, push, type_into
from tests.render.export.exports import yard

SCOUT = (100, 250)
SNIPER = (600, 250)
SENTRY = (400, 60)
FIGURE = {
    "name": "Barn",
    "units": ["scout"],
    "theme": "print",
    "layers": ["dead-ground"],
    "frame": [50, 20, 800, 480],
}


def opened(editor, **fields):
    push(editor.open(yard(figures=[FIGURE | fields])).panel("Figures"), "Edit…")
    flush()
    return Driver(editor.qtbot, editor.bench.findChild(FigureWindow))


def done(editor, window):
    push(window.bench, "Done")
    flush()
    return editor.board.figures[0]


def test_a_new_figure_stores_the_view_with_its_rules_and_weather(editor):
    editor.open(yard(conditions={"weather": "mist"})).click(SCOUT)
    editor.wheel(SCOUT, 3)
    push(editor.panel("Figures"), "New")
    [figure] = dgmap.from_text(dgmap.to_text(editor.board)).figures
    assert (figure.units, figure.rules, figure.conditions["weather"]) == (("scout",), "true-sight", "mist")
    assert figure.frame[2] == pytest.approx(editor.canvas.map_viewport.bounds[2], abs=0.01)


def test_show_sets_the_view_and_leaves_the_map_alone(editor):
    push(editor.open(yard(figures=[FIGURE])).panel("Figures"), "Show")
    options = editor.view.options
    assert (options.theme, options.watched, options.layers) == ("print", ("scout",), {"dead-ground"})
    left, top, right, bottom = editor.canvas.map_viewport.bounds
    assert left < 50 and top < 20 and right > 800 and bottom > 480
    assert not editor.document.is_modified


def test_update_takes_the_new_overlay_and_keeps_an_unmoved_frame(editor):
    panel = editor.open(yard(figures=[FIGURE])).panel("Figures")
    push(panel, "Show")
    editor.click(SNIPER)
    push(panel, "Update")
    assert (editor.board.figures[0].units, editor.board.figures[0].frame) == (("sniper",), (50, 20, 800, 480))


def test_a_figure_is_renamed_but_not_to_a_name_in_use(editor):
    panel = editor.open(yard(figures=[FIGURE, {"name": "Other"}])).panel("Figures")
    for name in ("<i>Yard</i>", "Other"):
        panel.list.setFocus()
        editor.keys("F2")
        QTest.keyClicks(QApplication.focusWidget(), name)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        flush()
    assert [figure.name for figure in editor.board.figures] == ["<i>Yard</i>", "Other"]
    assert named(panel, "Problem").text() == 'Another figure is called "Other".'
    assert not editor.bench.findChild(FigureWindow)


def test_what_is_done_in_a_figure_s_window_belongs_to_it_alone(editor):
    window = opened(editor)
    window.drag(SNIPER, (700, 400))
    window.click(SENTRY)
    window.keys("Del", "Shift+R")
    window.drag(SCOUT, (700, 400))
    type_into(window.panel("Figure"), "Title", "Round the barn")
    pick(window.bench, "Rules", "Contours")
    pick(window.panel("Weather"), "Weather", "Mist")
    figure = done(editor, window)
    assert figure.moves == {"sniper": {"at": pytest.approx([700, 400], abs=3)}}
    assert (figure.omit, figure.title, figure.rules) == (("sentry",), "Round the barn", "contours")
    assert (figure.conditions, figure.annotations[0].points) == ({"weather": "mist"}, ("scout", "sniper"))
    assert figure.units == ("scout",)
    assert editor.board.replace(figures=()) == yard()
    editor.keys("Ctrl+Z")
    assert editor.board == yard(figures=[FIGURE])


def test_opening_and_closing_a_figure_changes_nothing(editor):
    done(
        editor,
        opened(editor, moves={"sniper": {"facing": 0}}, target={"type": "afv", "radius": 9}, hide=["labels"]),
    )
    assert not editor.document.is_modified


def test_a_frame_is_adjusted_by_its_corners(editor):
    window = opened(editor)
    window.drag((800, 480), (700, 300))
    assert done(editor, window).frame == pytest.approx((50, 20, 700, 300), abs=3)


def test_a_figure_cannot_gain_units(editor):
    window = opened(editor)
    window.click(SNIPER)
    window.keys("Ctrl+D")
    flush()
    assert len(window.board.units) == 3 and "on the map itself" in window.message
    assert not window.document.history.canRedo()
    done(editor, window)


def test_editing_repairs_a_figure_that_names_a_missing_unit(editor):
    window = opened(editor, units=["gone", "scout"], moves={"gone": {"facing": 5}})
    assert "no longer has" in window.banners[0]
    figure = done(editor, window)
    assert (figure.units, figure.moves) == (("scout",), {})


def test_all_figures_are_exported_and_old_files_are_asked_about(editor, tmp_path):
    (tmp_path / "barn.pdf").write_bytes(b"old")
    editor.open(yard(figures=[FIGURE, {"name": "Whole yard"}]))
    with editor.answering(enter_file(tmp_path), press_button("Replace")):
        editor.menu("Diagram", "Export all figures", "As PDF files")
    editor.settle()
    assert {file.name: file.read_bytes()[:4] for file in tmp_path.iterdir()} == {
        "barn.pdf": b"%PDF",
        "whole-yard.pdf": b"%PDF",
    }


def test_edits_in_a_figure_s_window_reach_the_map_at_once_and_undo_together(editor):
    window = opened(editor)
    window.drag(SNIPER, (700, 400))
    editor.qtbot.waitUntil(lambda: "sniper" in editor.board.figures[0].moves)
    assert editor.document.is_modified
    window.drag(SENTRY, (300, 100))
    assert set(done(editor, window).moves) == {"sniper", "sentry"}
    assert editor.document.history.count() == 1


def test_a_new_figure_is_renamed_straight_away_with_f2(editor):
    push(editor.open(yard()).panel("Figures"), "New")
    editor.keys("F2")
    QTest.keyClicks(QApplication.focusWidget(), "Ridge")
    editor.keys("Return")
    assert editor.board.figures[0].name == "Ridge"
