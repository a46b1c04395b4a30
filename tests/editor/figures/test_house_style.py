"""An author's own theme, in the window."""

from tests.editor.driver import enter_file, pick, push
from tests.editor.figures.test_figures_panel import SCOUT
from tests.render.export.exports import yard


def house_style(folder):
    path = folder / "house.toml"
    path.write_text('[words]\n"out of sight" = "**no LOS**"\n', "utf-8")
    return path


def test_the_export_dialog_takes_a_theme_from_a_file(editor, tmp_path):
    path = house_style(tmp_path)

    def restyle(dialog):
        pick(dialog, "Theme", "From a file…")
        push(dialog, "Keep as a figure")

    editor.open(yard()).click(SCOUT)
    with editor.answering(restyle, enter_file(path)):
        editor.keys("Ctrl+E")
    assert editor.board.figures[0].theme == str(path)


def test_the_legend_under_the_map_uses_the_house_words(editor, tmp_path):
    editor.open(yard()).click(SCOUT)
    editor.bench.view.set(theme=str(house_style(tmp_path)))
    editor.settle()
    assert "No LOS" in editor.bench.legend.accessibleDescription()


def test_a_repaint_just_after_an_edit_leaves_no_working_in_the_legend(editor):
    editor.open(yard()).click(SCOUT)
    editor.settle()
    legend = editor.bench.legend
    settled = legend.grab().toImage()
    editor.bench.view.commit("Rename", editor.board.replace(name="Yard"))
    assert legend.grab().toImage() == settled
