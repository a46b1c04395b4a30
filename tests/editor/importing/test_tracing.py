import base64
import io

import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.editor.driver import LEFT, NONE, named, pick, push, type_into
from tests.editor.importing.hands import UP, colour_on, drag, importing, mouse
from tests.formats.exchange.sources import png

CORNERS = [(120, 60), (300, 70), (380, 260), (30, 240)]


@pytest.fixture
def photo(tmp_path):
    """A green table in a red room."""
    image = Image.new("RGB", (400, 300), "red")
    ImageDraw.Draw(image).polygon(CORNERS, "lime")
    image.save(file := tmp_path / "table.png")
    return file


@pytest.fixture
def traced(editor):
    backdrop = {"at": [100, 100], "size": [600, 400], "image": base64.b64encode(png(6, 4, "red")).decode()}
    return editor.open(backdrop=backdrop, units=[{"id": "tank", "at": [200, 200]}])


def marking(editor, dialog, way):
    pick(dialog, "Set the scale by", way)
    editor.settle()
    return named(dialog, "The file")


def test_two_points_and_a_distance_set_the_scale(editor, photo):
    def mark(dialog):
        pane = marking(editor, dialog, "Two points")
        drag(pane, (50, 50))
        drag(pane, (200, 200))
        drag(pane, (200, 200), (350, 50))
        editor.settle()
        assert not named(dialog, "Import").isEnabled()
        assert dialog.focusWidget() is named(dialog, "Distance")
        type_into(dialog, "Distance", "600 m")

    importing(editor, photo, mark)
    assert editor.board.backdrop.size == pytest.approx((800, 600))


def test_four_corners_straighten_a_photo(editor, photo):
    def mark(dialog):
        pane = marking(editor, dialog, "The table's corners")
        drag(pane, (5, 5))
        push(dialog, "Clear the marks")
        for corner, name in zip(
            CORNERS, ("top left", "top right", "bottom right", "bottom left"), strict=True
        ):
            assert name in named(dialog, "Hint").text()
            drag(pane, corner)
        pick(dialog, "Import as", "A new map")
        type_into(dialog, "Size", "4 x 3 ft")

    importing(editor, photo, mark)
    assert editor.board.size == editor.board.backdrop.size == (2400, 1800)
    image = Image.open(io.BytesIO(base64.b64decode(editor.board.backdrop.image))).convert("RGB")
    # Resampling blends the room into the outermost pixels.
    assert image.crop((8, 8, image.width - 8, image.height - 8)).getextrema() == ((0, 0), (255, 255), (0, 0))


def test_a_loupe_shows_what_is_under_the_pointer(editor, photo):
    def look(dialog):
        pane = marking(editor, dialog, "Two points")
        beside = pane.map_viewport.to_map(pane.map_viewport.to_view((200, 85)) + QPoint(82, -82))
        assert colour_on(pane, beside).name() == "#ff0000"
        mouse(pane, QEvent.Type.MouseMove, (200, 85), UP, UP)
        assert colour_on(pane, beside).name() == "#00ff00"

    importing(editor, photo, look, button="Cancel")


def test_a_grey_picture_taken_for_hills_can_be_traced_instead(editor, tmp_path):
    Image.linear_gradient("L").save(file := tmp_path / "slope.png")

    def correct(dialog):
        assert named(dialog, "The file is").currentText() == "Height map"
        pick(dialog, "The file is", "Picture")

    importing(editor, file, correct)
    assert editor.board.backdrop
    assert not editor.board.terrain


def test_a_picture_moves_only_while_unlocked_and_never_instead_of_a_unit(traced):
    traced.drag((500, 400), (600, 450))
    assert traced.board.backdrop.at == (100, 100)
    push(traced.bench, "Locked")
    traced.drag((500, 400), (600, 450))
    traced.drag((200, 200), (300, 300))
    assert traced.board.backdrop.at == pytest.approx((200, 150), abs=1)
    assert traced.board.unit("tank").at == pytest.approx((300, 300), abs=1)
    traced.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (traced.board.backdrop.at, traced.board.backdrop.locked) == ((100, 100), True)


def test_a_corner_resizes_the_picture_about_the_opposite_one(traced):
    traced.menu("Map", "Lock the picture")
    traced.drag((100, 100), (400, 300))
    assert (*traced.board.backdrop.at, *traced.board.backdrop.size) == pytest.approx((400, 300, 300, 200))


def test_dragging_the_opacity_is_one_step(traced):
    slider = named(traced.bench, "Picture opacity")
    y = slider.height() // 2
    QTest.mousePress(slider, LEFT, pos=QPoint(slider.width() - 6, y))
    for x in (100, 60, 0):
        QTest.mouseMove(slider, QPoint(x, y))
    QTest.mouseRelease(slider, LEFT, pos=QPoint(0, y))
    assert (traced.board.backdrop.opacity, traced.document.history.count()) == (0, 1)
    QTest.keyClick(slider, Qt.Key.Key_Right)
    assert traced.board.backdrop.opacity == 0.05
    traced.keys("Ctrl+Z", "Ctrl+Z")
    assert slider.value() == 100
    assert traced.colour_at((500, 400)).name() == "#ff0000"


def test_removing_the_picture_takes_its_bar_away_and_can_be_undone(traced):
    before = traced.board
    push(traced.bench, "Remove picture")
    assert traced.board.backdrop is None
    with pytest.raises(LookupError):
        named(traced.bench, "Picture opacity")
    traced.keys("Ctrl+Z")
    assert traced.board == before


def test_the_wheel_zooms_the_photo_about_the_pointer(editor, photo):
    def zoom(dialog):
        pane = marking(editor, dialog, "Two points")
        before = pane.map_viewport
        pos = pane.map_viewport.to_view(CORNERS[0])
        turn = QPoint(), QPoint(0, 240), UP, NONE, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(pane.viewport(), QWheelEvent(pos, pane.mapToGlobal(pos), *turn))
        assert pane.map_viewport.scale > 1.5 * before.scale
        assert pane.map_viewport.to_map(pos) == pytest.approx(CORNERS[0])

    importing(editor, photo, zoom, button="Cancel")
