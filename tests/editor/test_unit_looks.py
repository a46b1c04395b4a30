"""Choosing how units look, and what the editor draws beside them."""

import itertools
import math

import pytest
from PySide6.QtCore import QPointF, QRectF

import deadground
from deadground.editor.scene.layers import units as unit_layer
from deadground.formats.native.unit_pictures import load_picture
from deadground.render.units import painting
from deadground.render.units.extents import unit_box
from tests.editor.driver import enter_file, named, pick, push, type_into
from tests.formats.test_unit_pictures import GREEN_FRONT, OTHER, drawing
from tests.render.export.exports import yard
from tests.render.test_scripts import NO_LETTER

TANK = {"id": "tank", "side": "blue", "type": "afv", "at": [500, 1000]}
# 2.5 inches at the usual scale.
APART = 125


def platoon(places, facing=0):
    return [
        {**TANK, "id": f"{x},{y}", "name": "Sherman", "radius": 24, "facing": facing}
        | {"at": [1000 + x * APART, 1000 + y * APART]}
        for x, y in places
    ]


LINE = [(x, 0) for x in range(-2, 3)]
COLUMN = [(0, y) for y in range(-2, 3)]
BLOCK = list(itertools.product((-1, 0, 1), repeat=2))


def test_a_drawing_a_letter_and_a_picture_are_set_in_the_inspector(editor, tmp_path):
    editor.open(units=[TANK, TANK | {"id": "other", "at": [900, 900]}])
    editor.keys("Ctrl+A")
    inspector = editor.panel("Inspector")
    type_into(inspector, "Letter", "A1")
    (tmp_path / "mine.svg").write_bytes(drawing('<circle r="5"/>'))
    with editor.answering(enter_file(tmp_path / "mine.svg")):
        push(inspector, "Use a picture…")
    stripped = load_picture(tmp_path / "mine.svg")
    assert {(unit.letter, unit.picture) for unit in editor.board.units} == {("A1", stripped)}
    pick(inspector, "Drawing", "Walker")
    assert {(unit.drawing, unit.picture) for unit in editor.board.units} == {("walker", None)}


def test_a_bad_picture_is_refused_with_its_cause(editor, tmp_path):
    editor.open(units=[TANK])
    editor.keys("Ctrl+A")
    inspector = editor.panel("Inspector")
    (tmp_path / "mine.svg").write_bytes(drawing('<image href="photo.png"/>'))
    with editor.answering(enter_file(tmp_path / "mine.svg")):
        push(inspector, "Use a picture…")
    assert 'refers to "photo.png"' in inspector.form.error_label.text()
    assert editor.board.unit("tank").picture is None


def test_a_picture_is_pasted_with_its_unit_into_another_map(editor):
    editor.open(units=[TANK | {"picture": GREEN_FRONT}])
    editor.keys("Ctrl+A", "Ctrl+C")
    editor.open()
    editor.keys("Ctrl+V")
    assert [unit.picture for unit in editor.board.units] == [GREEN_FRONT]


def test_a_sides_map_holds_no_picture_of_a_hidden_unit(editor, tmp_path):
    scout, sniper, _ = (unit.fields() for unit in yard().units)
    editor.open(
        yard(unit_style="symbols", units=[scout | {"picture": GREEN_FRONT}, sniper | {"picture": OTHER}])
    )
    pick(editor.bench, "View as", "Blue")
    editor.settle()
    with editor.answering(enter_file(tmp_path / "blue.dgmap")):
        editor.menu("Turns", "Save as", "This side's map")
    saved = deadground.load(tmp_path / "blue.dgmap")
    assert (saved.unit("scout").picture, saved.unit_style) == (GREEN_FRONT, "symbols")
    assert OTHER not in (tmp_path / "blue.dgmap").read_text()


def test_military_symbols_are_a_choice_that_can_be_undone(editor):
    editor.open(units=[TANK])
    model = editor.canvas.grab().toImage()
    editor.menu("View", "Military symbols")
    assert editor.board.unit_style == "symbols"
    assert editor.canvas.grab().toImage() != model
    editor.keys("Ctrl+Z")
    assert editor.board.unit_style == "models"


def test_a_unit_is_picked_anywhere_on_its_base(editor):
    base = {"shape": "rectangle", "width": 200, "length": 800}
    editor.open(units=[TANK | {"facing": 90, "base": base}])
    editor.click((500, 1250))
    assert editor.view.selection == ()
    editor.click((880, 1080))
    assert editor.view.selection == ("tank",)


@pytest.mark.parametrize("facing", [0, 45, 90, 180])
@pytest.mark.parametrize("places", [LINE, COLUMN, BLOCK], ids=["line", "column", "block"])
def test_labels_handles_and_the_pill_cover_no_neighbour(editor, monkeypatch, places, facing):
    pills = []
    labels = []
    monkeypatch.setattr(unit_layer, "place", lambda _, __, tag, at: pills.append(tag.box().translated(at)))
    monkeypatch.setattr(painting, "paint_labels", lambda *given: labels.extend(given[-1]))
    editor.open(units=platoon(places, facing))
    editor.click((1000, 1000))
    editor.settle()
    labels.clear()
    editor.canvas.grab()
    viewport = editor.canvas.map_viewport
    board = editor.board
    handles = editor.bench.toolbox.tool.handles(viewport)
    assert len(handles) == 2 and labels
    covering = [
        pills[-1],
        *(QRectF(QPointF(*box[:2]), QPointF(*box[2:])) for box, _ in labels),
        *(QRectF(-7, -7, 14, 14).translated(handle.pos) for handle in handles),
    ]
    for unit in board.units:
        assert not any(box.intersects(unit_box(viewport, board, unit)) for box in covering)


def test_a_handle_that_has_swung_aside_turns_its_unit_by_as_much_as_it_is_dragged(editor):
    editor.open(units=platoon(COLUMN))
    editor.click((1000, 1000))
    centre = editor.pixel((1000, 1000))
    out = editor.bench.toolbox.tool.handles(editor.canvas.map_viewport)[0].pos - centre
    assert abs(math.atan2(out.x(), -out.y())) > 0.2
    editor.drag(centre + out, centre + out * 2, centre + QPointF(-out.y(), out.x()) * 2)
    assert editor.board.unit("0,0").facing == pytest.approx(90, abs=1)


def test_the_export_dialog_warns_of_letters_that_no_font_has(editor):
    editor.open(units=[TANK | {"name": f"Tank {NO_LETTER}"}])
    said = []

    def read(dialog):
        editor.qtbot.waitUntil(lambda: bool(dialog.preview.pages))
        said.append(named(dialog, "Left out").text())
        dialog.reject()

    with editor.answering(read):
        editor.keys("Ctrl+E")
    assert 'o installed font has 1 letter in "Tank' in said[0]
