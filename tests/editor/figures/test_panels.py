from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from deadground.formats.native import dgmap
from tests.editor.driver import enter_file, flush, named, pick, push
from tests.editor.figures.test_exporting import as_svg, words_in
from tests.editor.figures.test_figures_panel import SCOUT, done, opened
from tests.render.export.exports import yard


def all_four(dialog):
    pick(dialog, "View", "All four")
    as_svg(dialog)


def test_one_choice_exports_a_selected_unit_in_four_views(editor, tmp_path):
    editor.open(yard()).click(SCOUT)
    with editor.answering(all_four, enter_file(tmp_path / "four.svg")):
        editor.keys("Ctrl+E")
    editor.settle()
    assert {"(a) From above", "(d) From the model’s eye", "sniper"} <= words_in(tmp_path / "four.svg")


def test_a_side_s_four_views_leave_out_what_it_does_not_know(editor, tmp_path):
    pick(
        editor.open(yard(annotations=[{"kind": "sight", "points": ["scout", "sniper"]}])).bench,
        "View as",
        "Blue",
    )
    editor.click(SCOUT)
    with editor.answering(all_four, enter_file(tmp_path / "blue.svg")):
        editor.keys("Ctrl+E")
    editor.settle()
    assert {"(c) From the side", "Infantry #1"} <= words_in(tmp_path / "blue.svg")
    assert "sniper" not in (tmp_path / "blue.svg").read_text("utf-8")


def test_panels_are_added_changed_and_kept(editor):
    def compose(dialog):
        pick(dialog, "Add a panel", "Side view")
        pick(dialog, "Add a panel", "Night")
        pick(dialog, "Panel (a)", "Table view")
        push(dialog, "Keep as a figure")

    editor.open(yard(figures=[{"name": "Night"}])).click(SCOUT)
    with editor.answering(compose):
        editor.keys("Ctrl+E")
    assert dgmap.from_text(dgmap.to_text(editor.board)).figures[1].panels == (
        "view:table",
        "view:side",
        "Night",
    )


def test_the_last_view_left_is_a_single_picture_again(editor):
    window = opened(editor, panels=["view:plan", "view:eye"])
    assert not window.banners
    pick(window.panel("Figure"), "Panel (a)", "Remove this panel")
    assert named(window.panel("Figure"), "View").currentText() == "Eye"
    figure = done(editor, window)
    assert (figure.view, figure.panels) == ("eye", ())


def test_panels_follow_a_figure_that_is_renamed_or_deleted(editor):
    figures = [{"name": "Day"}, {"name": "Night"}, {"name": "Both", "panels": ["Day", "Night"]}]
    panel = editor.open(yard(figures=figures)).panel("Figures")
    panel.list.setFocus()
    editor.keys("F2")
    QTest.keyClicks(QApplication.focusWidget(), "Noon")
    editor.keys("Return")
    flush()
    assert editor.board.figures[-1].panels == ("Noon", "Night")
    push(panel, "Delete")
    assert editor.board.figures[-1].panels == ("Night",)


def test_the_next_export_keeps_the_panels_only_while_they_have_a_subject(editor):
    offered = []

    def choose_four(dialog):
        offered.append(len(dialog.figure.panels))
        if not dialog.figure.panels:
            pick(dialog, "View", "All four")
        push(dialog, "Close")

    editor.open(yard())
    for place in (SCOUT, SCOUT, (900, 450)):
        editor.click(place)
        with editor.answering(choose_four):
            editor.keys("Ctrl+E")
    assert offered == [0, 4, 0]


def test_a_figure_with_a_plan_among_its_panels_offers_the_scales(editor):
    window = opened(editor, panels=["view:plan", "view:eye"], scale_bar=False)
    assert named(window.panel("Figure"), "More").text() == "More: no scale bar"
    done(editor, window)


def test_the_shut_fold_names_only_what_is_out_of_the_ordinary(editor):
    window = opened(editor, north_arrow=False, full_legend=True)
    assert named(window.panel("Figure"), "More").text() == "More: no north arrow, full legend"
    done(editor, window)
