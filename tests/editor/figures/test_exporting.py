import sys
import threading
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QGuiApplication, QImage, QPageSize
from PySide6.QtWidgets import QToolButton

from deadground.analysis.progress import quietly
from deadground.editor.background.derived import background_work
from deadground.editor.features.figures.export_job import ExportJob, Output
from deadground.editor.figure_window import FigureWindow
from deadground.model.diagrams.figures import Figure
from deadground.render.export.page import Page
from tests.editor.driver import Driver, enter_file, flush, named, pick, press_button, push, type_into
from tests.render.export.exports import huddle, pdf_sizes, yard

SCOUT = (100, 250)
SNIPER = (600, 250)


def words_in(path):
    return {text.text for text in ElementTree.parse(path).iterfind(".//{*}text")}


def as_svg(dialog):
    pick(dialog, "Format", "SVG")
    push(dialog, "Save…")


def test_an_export_shows_what_the_screen_does_but_no_selection(editor, tmp_path):
    editor.open(yard()).click(SCOUT)
    editor.keys("R")
    editor.drag(SCOUT, SNIPER)
    with editor.answering(as_svg, enter_file(tmp_path / "yard")):
        editor.keys("Ctrl+E")
    editor.settle()
    assert {"For scout", "Out of sight"} <= words_in(tmp_path / "yard.svg")
    assert editor.view.theme.colour("overlay.selection").name() not in (tmp_path / "yard.svg").read_text(
        "utf-8"
    )


def test_a_side_s_export_leaves_out_what_it_does_not_know(editor, tmp_path):
    pick(editor.open(yard()).bench, "View as", "Blue")
    with editor.answering(as_svg, enter_file(tmp_path / "blue.svg")):
        editor.keys("Ctrl+E")
    editor.settle()
    assert words_in(tmp_path / "blue.svg") & {"sentry", "sniper", "Infantry #1", "Infantry #2"} == {
        "Infantry #1"
    }


@pytest.mark.qt_no_exception_capture
def test_the_preview_stops_waiting_after_an_unexpected_error(editor, monkeypatch):
    def read_it(dialog):
        editor.qtbot.waitUntil(lambda: "unexpected error" in dialog.preview.problem)
        push(dialog, "Close")

    monkeypatch.setattr(sys, "excepthook", lambda *_: None)
    monkeypatch.setattr(ExportJob, "pages", lambda *_: 1 / 0)
    with editor.open(yard()).answering(read_it):
        editor.keys("Ctrl+E")


def test_the_preview_follows_the_settings(editor):
    def choose_dark(dialog):
        def corner():
            return dialog.preview.image.pixelColor(0, 0).name()

        editor.qtbot.waitUntil(lambda: not dialog.preview.image.isNull() and corner() == "#ffffff")
        pick(dialog, "Theme", "Dark")
        editor.qtbot.waitUntil(lambda: corner() == "#14171a")
        push(dialog, "Close")

    with editor.open(yard()).answering(choose_dark):
        editor.keys("Ctrl+E")
    editor.settle()
    assert editor.view.options.theme == "colour"


def test_a_dragged_frame_is_exported_at_the_width_asked_for(editor, tmp_path):
    def bare(dialog):
        for switch in ("Legend", "Scale bar", "North arrow"):
            push(dialog, switch)
        type_into(dialog, "Width in pixels", "400")
        push(dialog, "Save…")

    editor.open(yard()).keys("Shift+F")
    with editor.answering(bare, enter_file(tmp_path / "barn.png")):
        editor.drag((250, 150), (450, 350))
    editor.settle()
    image = QImage(str(tmp_path / "barn.png"))
    assert image.width() == 400 and abs(image.height() - 400) < 5
    roof = image.pixelColor(170, 200)
    assert roof.red() > roof.blue() + 40


def test_export_again_draws_the_map_as_it_is_now(editor, tmp_path):
    with editor.open(yard()).answering(as_svg, enter_file(tmp_path / "a.svg")):
        editor.keys("Ctrl+E")
    editor.click(SNIPER)
    editor.keys("Del", "Ctrl+Shift+E")
    editor.settle()
    assert words_in(tmp_path / "a.svg") & {"sentry", "sniper"} == {"sentry"}
    assert not editor.open(yard()).bench.commands["Export again"].isEnabled()


def test_a_refusal_is_shown_in_the_dialog(editor):
    def absurd(dialog):
        type_into(dialog, "Dots per inch", "9000")
        editor.settle()
        assert "pixels wide" in named(dialog, "Problem").text()
        assert not named(dialog, "Save…").isEnabled()
        push(dialog, "Close")

    with editor.open(yard()).answering(absurd):
        editor.keys("Ctrl+E")


def test_a_refusal_that_the_preview_had_no_time_for_is_shown_and_writes_nothing(editor, tmp_path):
    def hurried(dialog):
        dialog.preview.hide()
        type_into(dialog, "Dots per inch", "9000")
        push(dialog, "Save…")

    with editor.open(yard()).answering(hurried, enter_file(tmp_path / "a.png")):
        editor.keys("Ctrl+E")
    editor.settle()
    assert "pixels wide" in editor.banners[0]
    assert not list(tmp_path.iterdir())


def test_the_view_is_copied_as_a_picture(editor):
    editor.open(yard()).keys("Ctrl+Shift+C")
    editor.settle()
    assert QGuiApplication.clipboard().image().width() == 1890
    QGuiApplication.clipboard().clear()


def test_a_true_scale_print_is_saved_as_sheets(editor, tmp_path):
    def tiled(dialog):
        pick(dialog, "Layout", "At true scale, over many sheets")
        pick(dialog, "Paper", "Letter")
        editor.qtbot.waitUntil(lambda: dialog.sheet.maximum() == 3)
        push(dialog, "Save as PDF…")

    with editor.open(yard()).answering(tiled, enter_file(tmp_path / "table.pdf")):
        editor.menu("File", "Print")
    editor.settle()
    assert pdf_sizes((tmp_path / "table.pdf").read_bytes()) == [(612, 792)] * 3


def test_a_print_is_laid_out_for_the_printer_s_own_paper(qapp, tmp_path):
    order = ExportJob(yard(), Figure(name="Yard"), Output(layout="tiles"))
    printer = order.printer()
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    printer.setPageSize(QPageSize(QPageSize.PageSizeId.A3))
    order.print_on(printer, quietly)
    assert pdf_sizes((tmp_path / "printed.pdf").read_bytes()) == [(842, 1191)] * 2


def test_the_referee_s_export_cannot_be_repeated_by_a_side(editor, tmp_path):
    with editor.open(yard()).answering(as_svg, enter_file(tmp_path / "a.svg")):
        editor.keys("Ctrl+E")
    assert editor.bench.commands["Export again"].isEnabled()
    pick(editor.bench, "View as", "Blue")
    assert not editor.bench.commands["Export again"].isEnabled()


def test_the_dialog_names_the_labels_that_have_no_room(editor):
    def read(dialog):
        editor.settle()
        assert '"platoon-' in named(dialog, "Left out").text()
        push(dialog, "Unit labels")
        editor.settle()
        with pytest.raises(LookupError):
            named(dialog, "Left out")
        push(dialog, "Close")

    with editor.open(yard(units=huddle(60))).answering(read):
        editor.keys("Ctrl+E")


@pytest.fixture
def painting_may_end(monkeypatch):
    """Until it is set, no page is finished."""
    may_end = threading.Event()
    paint = Page.paint

    def held_up(page, painter, progress):
        assert threading.current_thread() is not threading.main_thread()
        while not may_end.wait(0.01):
            progress(0.5)
        paint(page, painter, progress)

    monkeypatch.setattr(Page, "paint", held_up)
    return may_end


def start_export(editor, path):
    with editor.answering(press_button("Save…"), enter_file(path)):
        editor.keys("Ctrl+E")


def test_the_map_can_be_edited_while_exports_wait_their_turn(editor, tmp_path, painting_may_end):
    start_export(editor.open(yard()), tmp_path / "before.png")
    editor.click(SNIPER)
    editor.keys("Del")
    start_export(editor, tmp_path / "after.png")
    assert not list(tmp_path.glob("*.png"))
    painting_may_end.set()
    editor.qtbot.waitUntil(lambda: "after.png" in editor.message)
    before, after = (QImage(str(tmp_path / name)) for name in ("before.png", "after.png"))
    assert before.width() == after.width() > 0 and before != after


def test_a_cancelled_export_leaves_the_old_file(editor, tmp_path, painting_may_end):
    painting_may_end.set()
    start_export(editor.open(yard()), tmp_path / "a.png")
    editor.settle()
    (tmp_path / "a.png").write_bytes(b"old")
    painting_may_end.clear()
    editor.keys("Ctrl+Shift+E")
    buttons = editor.bench.statusBar().findChildren(QToolButton)
    editor.qtbot.waitUntil(lambda: any(button.isVisible() for button in buttons))
    push(editor.bench, "Cancel the work")
    editor.qtbot.waitUntil(lambda: [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"])
    assert not any(one.is_busy for one in background_work(editor.bench))


def test_closing_the_window_asks_about_an_unfinished_export(editor, tmp_path, painting_may_end):
    start_export(editor.open(yard()), tmp_path / "a.png")
    with editor.answering(press_button("Cancel")):
        editor.bench.close()
    painting_may_end.set()
    editor.settle()
    assert (tmp_path / "a.png").exists()


def test_print_to_file_on_windows_is_left_to_the_spooler(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = []
    monkeypatch.setattr(
        sys.modules[ExportJob.__module__],
        "paint_pages",
        lambda printer, *_: names.append(printer.outputFileName()),
    )
    order = ExportJob(yard(), Figure(name="Yard"), Output(layout="page"))
    printer = order.printer()
    printer.setOutputFileName("FILE:")
    order.print_on(printer, quietly)
    assert (names, list(tmp_path.iterdir())) == (["FILE:"], [])


def test_a_cancelled_print_to_a_file_leaves_the_old_one(qapp, tmp_path):
    def cancel_half_way(fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    order = ExportJob(yard(), Figure(name="Yard"), Output(layout="tiles"))
    path = tmp_path / "printed.pdf"
    path.write_bytes(b"old")
    printer = order.printer()
    printer.setOutputFileName(str(path))
    with pytest.raises(KeyboardInterrupt):
        order.print_on(printer, cancel_half_way)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("is_finished", [True, False])
@pytest.mark.parametrize("is_all", [True, False], ids=["all figures", "one picture"])
def test_labels_left_out_of_the_referee_s_export_are_not_named_to_a_side(
    editor, tmp_path, painting_may_end, is_all, is_finished
):
    def told():
        return " ".join([editor.message, *editor.banners])

    editor.open(yard(units=[*huddle(60), {"side": "blue", "at": [900, 50]}], figures=[{"name": "a"}]))
    if is_all:
        with editor.answering(enter_file(tmp_path)):
            editor.menu("Diagram", "Export all figures", "As PNG files")
    else:
        editor.keys("Ctrl+Shift+C")
    if is_finished:
        painting_may_end.set()
        editor.settle()
        assert "platoon-" in told()
    pick(editor.bench, "View as", "Blue")
    painting_may_end.set()
    editor.settle()
    assert "platoon-" not in told()
    QGuiApplication.clipboard().clear()


def test_a_figure_is_exported_from_its_own_window_as_it_was_left(editor, tmp_path):
    push(editor.open(yard(figures=[{"name": "Barn"}])).panel("Figures"), "Edit…")
    flush()
    window = Driver(editor.qtbot, editor.bench.findChild(FigureWindow))
    type_into(window.panel("Figure"), "Title", "Round the barn")
    with editor.answering(as_svg, enter_file(tmp_path / "barn.svg")):
        window.keys("Ctrl+E")
        flush()
    editor.settle()
    assert "Round the barn" in words_in(tmp_path / "barn.svg")
