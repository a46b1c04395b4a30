import csv
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressBar, QScrollArea

from deadground.editor.features.checking import checker as checker_module
from deadground.formats.native import dgmap
from tests.analysis.scenarios import EAST, WEST, area, high_wall, line, unit
from tests.editor.driver import LEFT, enter_file, flush, named, pick, push, type_into

P = unit("p", "blue", 100, 500)
Q = unit("q", "red", 1900, 500)
# It hides the middle of the table's two ends from each other.
SCREEN = high_wall(1000, 300, 700)
HIDDEN = {"observer": "p", "target": "q", "seen": False}


def start(editor, page=None, **fields):
    editor.open(**{"size": [2000, 1000], "rules": "true-sight", "units": [P, Q], **fields})
    if page:
        editor.menu("Check", page)
    editor.settle()
    return editor.bench.panels["Scenario check"]


def cells(parent, name):
    model = named(parent, name).model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def click_row(parent, name, row):
    table = named(parent, name)
    index = table.model().index(row, 0)
    table.scrollTo(index)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
    flush()


def click_text(parent, name, text):
    click_row(
        parent, name, next(row for row, words in enumerate(cells(parent, name)) if text in " ".join(words))
    )


def standing(editor):
    editor.settle()
    return named(editor.bench, "Requirements met").text()


def test_a_click_on_a_finding_zooms_to_its_place(editor):
    hedges = [line("a", "hedge", [100, 100], [1500, 100]), line("b", "hedge", [1502, 100], [1502, 900])]
    panel = start(editor, terrain=hedges, units=[])
    editor.keys("F7")
    editor.settle()
    scale = editor.canvas.map_viewport.scale
    click_text(panel, "Findings", "short of")
    viewport = editor.canvas.map_viewport
    assert viewport.scale > 2 * scale
    assert viewport.to_map(viewport.rect.center()) == pytest.approx((1500, 100), abs=1)
    assert editor.view.selection == ("a",)


def test_the_palette_turns_to_a_page_and_lights_its_name(editor):
    panel = start(editor)
    editor.keys("F7")
    assert named(editor.bench.tool_palette, "Findings").isChecked()
    push(editor.bench.tool_palette, "Who sees whom")
    editor.settle()
    lit = [named(editor.bench.tool_palette, title).isChecked() for title in ("Findings", "Who sees whom")]
    assert lit == [False, True]
    assert panel.page.summary.text().startswith("Seen: 2 of 2 pairs")


def test_a_long_requirement_is_not_cut_short_while_there_is_room(editor):
    units = [
        P | {"name": "The first battalion's forward observers"},
        Q | {"name": "The heavy guns that are dug in on the far ridge"},
    ]
    table = named(start(editor, "Requirements", terrain=[SCREEN], units=units, must=[HIDDEN]), "Requirements")
    assert table.columnWidth(0) >= table.sizeHintForColumn(0) > table.width() / 2


def test_a_warning_is_dismissed_restored_and_remembered(editor):
    panel = start(editor, "Check scenario", terrain=[area("w", "woods", 0, 0, 90, 90, height=40)], units=[])
    click_row(panel, "Findings", 0)
    push(panel, "Dismiss")
    assert cells(panel, "Findings") == []
    assert dgmap.from_text(dgmap.to_text(editor.board)).checks.dismissed[0].ids == ("w",)
    push(panel, "Show dismissed")
    click_text(panel, "Findings", "Dismissed")
    push(panel, "Restore")
    assert cells(panel, "Findings")[0][0] == "Warning"
    assert not editor.board.checks.dismissed


def test_an_error_cannot_be_dismissed(editor):
    panel = start(editor, "Check scenario", must=[HIDDEN])
    click_text(panel, "Findings", "Error")
    assert not named(panel, "Dismiss").isEnabled()


def test_thresholds_and_the_stand_in_are_edits_of_the_map(editor):
    panel = start(editor, "Check settings", terrain=[WEST, EAST], units=[])
    type_into(panel, "Zone hidden (%)", "120")
    assert "from 0 to 100" in named(panel, "Problem").text()
    type_into(panel, "Zone hidden (%)", "0")
    pick(panel, "Troop type", "AFV")
    assert (editor.board.checks.zone_exposed, editor.board.checks.stand_in) == (100, {"type": "afv"})
    editor.menu("Check", "Check scenario")
    editor.settle()
    assert cells(panel, "Findings") == []
    editor.keys("Ctrl+Z", "Ctrl+Z")
    editor.settle()
    assert [row[1].partition(": ")[2] for row in cells(panel, "Findings")] == [
        "100% seen from an enemy zone."
    ] * 2


def test_a_requirement_from_the_ruler_is_rechecked_after_each_edit(editor):
    start(editor, terrain=[SCREEN])
    editor.keys("R")
    editor.drag((100, 500), (900, 500), (1900, 500))
    assert named(editor.bench, "Require").menu().actions()[0].isEnabled()
    editor.menu("Check", "Require along the ruler", "Must not see")
    assert [requirement.fields() for requirement in editor.board.must] == [HIDDEN]
    assert standing(editor) == "1 of 1 requirement met"
    editor.keys("Escape", "V")
    editor.drag((1900, 500), (1900, 800), (1900, 990))
    assert standing(editor) == "0 of 1 requirement met"
    editor.keys("Ctrl+Z")
    assert standing(editor) == "1 of 1 requirement met"


def test_a_ruler_that_ends_on_open_ground_needs_a_zone_there(editor):
    start(editor, terrain=[EAST])
    editor.keys("R")
    editor.drag((100, 500), (900, 500), (1500, 200))
    editor.menu("Check", "Require along the ruler", "Must see")
    assert "a unit or a zone" in editor.message
    editor.drag((100, 500), (900, 500), (1900, 200))
    editor.menu("Check", "Require along the ruler", "Must see")
    editor.menu("Check", "Require along the ruler", "Must not hear")
    assert [requirement.fields() for requirement in editor.board.must] == [
        {"observer": "p", "target": "east", "seen": True, "heard": False}
    ]


def test_a_requirement_is_added_changed_and_removed_by_hand(editor):
    panel = start(editor, "Requirements", terrain=[EAST], rules="combined")
    push(panel, "Add requirement")
    pick(panel, "Target", "Red deployment")
    editor.settle()
    assert cells(panel, "Requirements")[0][1].startswith("It is seen at")
    pick(panel, "Weather", "Fog")
    editor.settle()
    assert cells(panel, "Requirements") == [["p must not see Red deployment (weather fog)", "Met."]]
    pick(panel, "Sight", "Either way")
    assert editor.board.must[0].seen is False
    push(panel, "Remove")
    assert editor.board.must == ()


def test_deleting_a_unit_fails_its_must(editor):
    panel = start(editor, "Requirements", terrain=[SCREEN], must=[HIDDEN])
    editor.click((1900, 500))
    editor.keys("Delete")
    editor.settle()
    assert cells(panel, "Requirements")[0][1] == 'There is no unit or zone "q".'
    click_row(panel, "Requirements", 0)
    assert named(panel, "Target").currentText() == "q (missing)"


def test_a_click_on_a_pair_shows_its_line_and_keeps_the_table(editor):
    panel = start(editor, "Who sees whom", terrain=[SCREEN], units=[P, Q, unit("r", "red", 400, 900)])
    assert [row[:3] for row in cells(panel, "Who sees whom")[:2]] == [
        ["p", "q", "No: out of sight"],
        ["p", "r", "Yes"],
    ]
    pick(panel, "Pairs shown", "Seen")
    pick(panel, "Observers", "Red looking")
    assert cells(panel, "Who sees whom") == [["r", "p", "Yes", "", "", '500 m (10")']]
    click_row(panel, "Who sees whom", 0)
    assert editor.view.options.ruler == ("r", "p")
    assert panel.is_on_top
    assert named(panel, "Who sees whom").current.observer.id == "r"


def test_pairs_sort_by_range_as_a_number(editor):
    panel = start(editor, "Who sees whom", units=[P, Q, unit("r", "red", 400, 900)])
    header = named(panel, "Who sees whom").header()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(5) + 20, 8))
    assert [row[5].split()[0] for row in cells(panel, "Who sees whom")] == ["500", "500", "1800", "1800"]


def test_pairs_are_exported_for_a_spreadsheet(editor, tmp_path):
    panel = start(editor, "Who sees whom", units=[P, {**Q, "name": "=cmd"}])
    with editor.answering(enter_file(tmp_path / "pairs")):
        push(panel, "Export CSV…")
    editor.settle()
    with (tmp_path / "pairs.csv").open(newline="") as file:
        assert [row["target_name"] for row in csv.DictReader(file)] == ["'=cmd", "p"]


def test_fairness_is_side_by_side_with_its_sampling(editor):
    panel = start(editor, "Fairness", terrain=[WEST, EAST])
    rows = cells(panel, "Fairness")
    assert rows[0] == ["Table seen", "100%", "100%"]
    assert "places: every" in named(panel, "Fairness").model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    click_text(panel, "Fairness", "Longest clear lane")
    assert panel.checker.mark.length == pytest.approx(2236, abs=1)


def test_a_heat_map_tints_the_map_and_is_withdrawn_while_it_is_outdated(editor):
    panel = start(editor, terrain=[high_wall(1000)])
    plain = editor.colour_at((1500, 200))
    pick(editor.bench, "Show", "Heat: Enemies of Blue")
    editor.settle()
    assert editor.colour_at((1500, 200)) != plain
    assert editor.colour_at((700, 800)) == plain
    editor.move((1500, 200))
    assert editor.message.endswith(": 1")

    editor.press((1900, 500))
    editor.move((600, 500))
    assert panel.checker.shown_heat is None
    editor.release((600, 500))
    assert panel.checker.shown_heat is None or editor.colour_at((700, 800)) != plain
    pick(editor.bench, "Show", "Heat: Enemies of Blue")
    editor.settle()
    assert editor.colour_at((1500, 200)) == plain
    assert editor.colour_at((700, 800)) != plain
    editor.keys("1")
    editor.view.set(watched=())
    editor.settle()
    assert editor.colour_at((700, 800)) == plain


def test_moving_a_unit_keeps_the_heat_map_of_a_zone(editor):
    panel = start(editor, "Check scenario", terrain=[WEST])
    pick(editor.bench, "Show", "Heat: Seen from the Blue deployment")
    editor.settle()
    heat = panel.checker.shown_heat
    editor.drag((1900, 500), (1700, 500), (1500, 500))
    assert heat is not None
    assert panel.checker.shown_heat is heat


def test_compare_lists_the_pairs_and_shades_the_ground_that_change(editor):
    panel = start(editor, "Compare rules or conditions", rules="combined")
    plain = editor.colour_at((1200, 800))
    before = editor.board
    pick(panel, "Weather", "Fog")
    editor.settle()
    assert cells(panel, "Pairs that change")[0] == ["p", "q", "Seen, in the open", "Not seen: out of range"]
    assert editor.colour_at((1200, 800)) != plain
    pick(panel, "Rules", "True sight")
    editor.settle()
    assert cells(panel, "Pairs that change") == []
    assert editor.board is before


def test_a_typed_condition_suggests_nothing_that_it_would_refuse(editor):
    panel = start(editor, "Compare rules or conditions")
    type_into(panel, "Time", "22:00")
    QTest.keyClick(named(panel, "Time"), Qt.Key.Key_Down)
    assert QApplication.activePopupWidget() is None
    type_into(panel, "Time", "")
    assert named(panel, "Time").placeholderText() == "As the map"
    assert not panel.checker.has_comparison


def test_compare_reads_a_house_rules_file(editor, tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "fog"')
    panel = start(editor, "Compare rules or conditions")
    with editor.answering(enter_file(tmp_path / "ours.toml")):
        pick(panel, "Rules", "House-rules file…")
    editor.settle()
    assert len(cells(panel, "Pairs that change")) == 2


def test_long_work_shows_progress_and_can_be_cancelled_and_run_again(editor, monkeypatch):
    finish = threading.Event()
    check = checker_module.check

    def slow(survey, progress, fair):
        assert threading.current_thread() is not threading.main_thread()
        while not finish.wait(0.01):
            progress(0.4)
        return check(survey, progress, fair)

    monkeypatch.setattr(checker_module, "check", slow)
    panel = start(editor)
    editor.keys("F7")
    editor.qtbot.waitUntil(lambda: any(bar.value() == 40 for bar in editor.bench.findChildren(QProgressBar)))
    push(editor.bench, "Cancel the work")
    finish.set()
    editor.settle()
    assert (cells(panel, "Findings"), named(panel, "Findings").note) == ([], "Cancelled.")
    push(panel, "Run again")
    editor.settle()
    assert len(cells(panel, "Findings")) == 2


def test_findings_for_an_outdated_map_are_never_shown(editor):
    panel = start(editor, "Check scenario")
    editor.press((1900, 500))
    editor.move((1700, 500))
    assert cells(panel, "Findings") == []
    editor.keys("Escape")
    editor.release((1700, 500))
    assert len(cells(panel, "Findings")) == 2


def test_a_check_gives_nothing_away_to_one_sides_view(editor):
    panel = start(editor, "Who sees whom", terrain=[SCREEN])
    editor.document.view_as("blue")
    with pytest.raises(LookupError):
        named(panel, "Who sees whom")


def test_the_report_is_written_or_the_reason_is_given(editor, tmp_path):
    start(editor, units=[])
    with editor.answering(enter_file(tmp_path / "out")):
        editor.menu("Check", "Write report")
    editor.settle()
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")

    def lose_the_folder(dialog):
        (tmp_path / "gone").mkdir()
        enter_file(tmp_path / "gone" / "out")(dialog)
        (tmp_path / "gone").rmdir()

    with editor.answering(lose_the_folder):
        editor.menu("Check", "Export who sees whom")
    editor.settle()
    assert "its folder does not exist" in editor.banners[0]


def test_the_rows_stay_put_as_the_ruler_comes_and_goes(editor):
    panel = start(editor, "Requirements", terrain=[EAST], must=[HIDDEN, {**HIDDEN, "target": "east"}])
    table = named(panel, "Requirements")
    tops = set()
    for row in (0, 1, 0, 1):
        tops.add(table.mapTo(editor.bench, QPoint()).y())
        click_row(panel, "Requirements", row)
        editor.settle()
    assert len(tops) == 1


def test_a_zone_with_no_name_is_called_what_the_map_calls_it(editor):
    panel = start(editor, terrain=[WEST, EAST, EAST | {"id": "flank"}])
    editor.keys("Z")
    editor.click((900, 400), (1100, 400), (1100, 600))
    editor.keys("Return", "F7", "V")
    editor.settle()
    exposed = [row[1].partition(":")[0] for row in cells(panel, "Findings") if "enemy zone" in row[1]]
    assert exposed == ["Blue deployment", "Red deployment (east)", "Red deployment (flank)"]
    editor.menu("Check", "Fairness")
    assert cells(panel, "Fairness")[1][0] == "Objective seen"
    assert named(editor.bench, "Show").findText("Heat: Seen from Objective") >= 0


def test_the_panel_opens_without_moving_a_map_that_was_zoomed(editor):
    start(editor, size=[2000, 2000])
    editor.keys("+")
    before = editor.canvas.map_viewport
    editor.keys("F7")
    editor.settle()
    assert replace(editor.canvas.map_viewport, height=before.height) == before


def test_in_a_short_window_the_whole_table_stays_in_view(editor):
    start(editor, "Check scenario", size=[2000, 2000])
    assert editor.canvas.map_viewport.bounds[3] >= 2000
    pick(editor.bench, "Show", "Heat: Enemies of Blue")
    editor.settle()
    assert editor.canvas.map_viewport.bounds[3] >= 2000


def test_the_panel_leaves_the_inspector_its_width_in_a_narrow_window(editor):
    editor.bench.resize(1066, 700)
    start(editor)
    width = editor.bench.docks["Inspector"].width()
    editor.keys("F7")
    editor.settle()
    assert editor.bench.docks["Inspector"].width() == width


def test_labels_keep_clear_of_the_best_vantage_points(editor):
    panel = start(editor, "Check scenario", terrain=[SCREEN], units=[])
    pick(editor.bench, "Show", "Heat: Best vantage points")
    editor.settle()
    editor.canvas.viewport().repaint()
    x, y = editor.pixel(panel.checker.shown_heat.peaks[0].at).toTuple()
    assert not editor.canvas.labels.is_free(x - 1, y - 1, x + 1, y + 1)


def test_a_zone_is_drawn_without_leaving_the_check(editor):
    start(editor, "Fairness", terrain=[WEST])
    editor.keys("Z")
    editor.click((1700, 100), (1900, 100), (1900, 900))
    editor.keys("Return")
    assert (editor.bench.modes.current, len(editor.board.terrain)) == ("Check", 2)


@pytest.mark.parametrize("page", ["Requirements", "Compare rules or conditions", "Check settings"])
def test_no_form_scrolls_on_a_small_screen(editor, page):
    editor.bench.resize(1366, 745)
    panel = start(editor, page, must=[HIDDEN])
    if page == "Requirements":
        click_row(panel, page, 0)
    editor.settle()
    assert {area.verticalScrollBar().maximum() for area in panel.page.findChildren(QScrollArea)} == {0}
