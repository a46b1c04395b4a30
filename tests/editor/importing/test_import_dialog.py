import re
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from deadground.editor.features.importing.wording import LABELS, without_flags
from deadground.formats import exchange
from deadground.formats.exchange import import_file
from deadground.formats.exchange.options import CHOICES
from deadground.formats.native import dgmap
from deadground.formats.roster import reader as roster
from tests.boards import make_board
from tests.editor.driver import enter_file, named, pick, press_button, push, type_into
from tests.editor.importing.hands import colour_on, drag, drop, importing, summary, two_woods
from tests.formats.exchange.sources import LATITUDE, LONGITUDE, area, asc, cone, geojson, pieces, png, square


@pytest.fixture
def forces(tmp_path):
    (file := tmp_path / "forces.csv").write_text("name;side;x;y\nRifles;red;100,5;200\nTiger;grey;900;800")
    return file


def test_the_menu_imports_a_new_map_as_one_step(editor, tmp_path):
    def accept(dialog):
        editor.settle()
        assert "2 × woods" in summary(dialog)
        assert "OpenStreetMap contributors" in summary(dialog)
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)

    with editor.answering(enter_file(two_woods(tmp_path)), accept):
        editor.menu("File", "Import")
    made = editor.board
    assert made.size == pytest.approx((1000, 1000), rel=0.005)
    assert (len(made.terrain), editor.document.path, editor.document.is_modified) == (2, None, True)
    editor.keys("Ctrl+Z")
    assert not editor.board.terrain
    editor.keys("Ctrl+Shift+Z")
    assert editor.board == made


def test_a_roster_joins_the_open_map_as_one_step(editor, forces):
    before = editor.open(units=[{"id": "old", "at": [5, 5]}]).board
    importing(editor, forces)
    assert [unit.at for unit in editor.board.units] == [(5, 5), (100.5, 200), (900, 800)]
    editor.keys("Ctrl+Z")
    assert editor.board == before


def test_a_dropped_map_is_opened(editor, tmp_path):
    dgmap.save(make_board(name="Ridge"), file := tmp_path / "ridge.dgmap")
    drop(editor, file)
    editor.qtbot.waitUntil(lambda: editor.document.path == file)


def test_declining_to_leave_unsaved_work_keeps_the_dialog_and_the_map(editor, tmp_path):
    editor.view.commit("Name", editor.board.replace(name="Unsaved"))
    importing(
        editor,
        two_woods(tmp_path),
        lambda dialog: push(dialog, "Import"),
        press_button("Cancel"),
        button="Cancel",
    )
    assert (editor.board.name, editor.board.terrain) == ("Unsaved", ())


def test_a_frame_is_drawn_moved_and_resized_on_the_preview(editor, tmp_path):
    def frame(dialog):
        pane = named(dialog, "Preview")
        for start, end in (((600, 500), (200, 100)), ((400, 300), (800, 250)), ((800, 450), (800, 300))):
            drag(pane, start, end)
            editor.settle()
        assert "1 × woods: it lies outside the frame" in summary(dialog)

    importing(editor, two_woods(tmp_path), frame)
    assert editor.board.size == pytest.approx((400, 250), abs=1)
    assert [wood.bounds for wood in editor.board.terrain] == [pytest.approx((200, 0, 400, 150), abs=2)]


def test_a_typed_size_is_a_frame_that_can_be_moved_or_cleared(editor, tmp_path):
    def frame(dialog):
        type_into(dialog, "Size", "8 x 6 in")
        editor.settle()
        assert "nothing within the frame" in named(dialog, "Problem").text()
        assert not named(dialog, "Import").isEnabled()
        drag(named(dialog, "Preview"), (500, 500), (200, 850))
        editor.settle()
        assert "400 × 300 m" in summary(dialog)
        push(dialog, "Keep it all")

    importing(editor, two_woods(tmp_path), frame)
    assert len(editor.board.terrain) == 2


@pytest.mark.parametrize("table", ["6 x 4 ft", "6x4", "72 × 48", "182,88 x 121,92 cm"])
def test_a_frame_goes_on_the_typed_table_and_takes_its_shape(editor, tmp_path, table):
    def choose(dialog):
        drag(named(dialog, "Preview"), (640, 0), (1000, 300))
        editor.settle()
        type_into(dialog, "Table", table)
        editor.settle()
        assert named(dialog, "Size").text() == "360 × 240 m"

    importing(editor, two_woods(tmp_path), choose)
    assert (editor.board.size, editor.board.metres_per_inch) == ((360, 240), 5)
    assert editor.board.terrain[0].bounds == pytest.approx((160, 0, 360, 170), abs=2)


def test_a_typed_bearing_turns_the_ground(editor, tmp_path):
    importing(editor, two_woods(tmp_path), lambda dialog: type_into(dialog, "Bearing up", "90"))
    corners = sorted(wood.bounds[:2] for wood in editor.board.terrain)
    assert [*corners[0], *corners[1]] == pytest.approx([0, 0, 800, 800], abs=2)


def test_a_frame_stays_on_its_ground_as_the_bearing_changes(editor, tmp_path):
    def turn(dialog):
        drag(named(dialog, "Preview"), (1110, -40), (690, 240))
        editor.settle()
        type_into(dialog, "Table", "6 x 4 ft")
        for bearing in ("120", "45"):
            editor.settle()
            type_into(dialog, "Bearing up", bearing)
        editor.settle()
        assert named(dialog, "One inch is").placeholderText() == "5.83 m"

    importing(editor, two_woods(tmp_path), turn)
    assert (editor.board.size, editor.board.place.bearing) == (pytest.approx((420, 280), abs=1), 45)
    (wood,) = editor.board.terrain
    assert wood.shape.centroid.coords[0] == pytest.approx((210, 140), abs=2)


def test_ground_with_no_coordinates_is_placed_on_the_open_map(editor, tmp_path):
    def place(dialog):
        pick(dialog, "Import as", "Part of the open map")
        editor.settle()
        type_into(dialog, "Top left at", '600 m, 2"')

    editor.open()
    importing(editor, asc(tmp_path, cone()), place)
    assert editor.board.terrain[0].shape.centroid.coords[0] == pytest.approx((805, 305), abs=1)


def test_a_centre_is_typed_as_people_write_it(editor, tmp_path):
    importing(editor, two_woods(tmp_path), lambda dialog: type_into(dialog, "Centre", "53,0° 10,0°"))
    assert (editor.board.place.latitude, editor.board.place.longitude) == (LATITUDE, LONGITUDE)


def test_a_second_file_of_the_same_place_lines_up_and_a_far_one_starts_afresh(editor, tmp_path):
    editor.open(import_file(two_woods(tmp_path)).board)
    pond = geojson(tmp_path, area({"natural": "water"}, square(400, 100, 100)), name="pond.geojson")
    importing(editor, pond)
    assert pieces(editor.board, "water")[0].bounds == pytest.approx((400, 800, 500, 900), abs=2)
    far = geojson(tmp_path, area({"natural": "water"}, square(90_000, 0, 100)), name="far.geojson")
    seen = []
    importing(editor, far, lambda d: seen.append(named(d, "Import as").currentText()), button="Cancel")
    assert seen == ["A new map"]


def test_only_the_options_that_a_file_takes_are_offered(editor, tmp_path, forces):
    offered = []
    for file in (forces, two_woods(tmp_path), asc(tmp_path, cone())):
        importing(editor, file, lambda dialog: offered.append(set(dialog.form.inputs)), button="Cancel")
    common = {"Import as", "Credit"}
    framed = common | {"Size", "Table", "One inch is", "Bearing up", "Coordinates"}
    assert offered == [
        common | {"Side", "Encoding"},
        framed | {"Centre", "Bounds", "Hills"},
        framed | {"Hills", "Height per level", "Heights are in", "No data"},
    ]


def test_an_option_changes_the_result_even_if_import_is_pressed_at_once(editor, tmp_path):
    def change(dialog):
        assert "--" not in summary(dialog)
        type_into(dialog, "Height per level", "0")
        assert named(dialog, "Problem").text() == "Height per level: must be from 0.01 to 1,000."
        type_into(dialog, "Height per level", "2")

    importing(editor, asc(tmp_path, cone(rise=21)), change)
    assert max(piece.level for piece in editor.board.terrain) == 10


def test_every_option_has_a_control_and_no_message_keeps_its_flag():
    assert set(CHOICES) - set(LABELS) == {"crop", "points", "corners"}
    assert without_flags("give --centre and --size (--crs); a--size") == "give “Centre” and “Size”; a--size"
    for module in Path(exchange.__file__).parent.glob("*.py"):
        # The dialog cannot make the mistakes with marks that these refuse.
        text = re.sub(r"give --points (and|or) --\w+", "", module.read_text(encoding="utf-8"))
        assert not re.findall(r"--[a-z]+", without_flags(text)), module.name


def test_the_preview_shows_the_result(editor, tmp_path):
    (file := tmp_path / "red.png").write_bytes(png(60, 40, "red"))

    def look(dialog):
        pane = named(dialog, "Preview")
        assert colour_on(pane, (500, 500)).name() == "#ff0000"
        type_into(dialog, "Opacity (%)", "50")
        editor.qtbot.waitUntil(lambda: not pane.is_moving)
        editor.settle()
        assert 100 < colour_on(pane, (500, 500)).green() < 130

    importing(editor, file, look)
    assert editor.board.backdrop.opacity == 0.5


def test_a_bad_file_is_explained_and_changes_nothing(editor, tmp_path):
    (file := tmp_path / "&lt;cut.geojson").write_text('{"features": 3}')

    def look(dialog):
        assert named(dialog, "Problem").text().startswith("“&lt;cut.geojson”: is not GeoJSON")
        assert not named(dialog, "Import").isEnabled()

    importing(editor, file, look, button="Cancel")
    assert editor.document.history.count() == 0


def test_a_shapefile_is_refused_with_advice(editor, tmp_path):
    def read(box):
        assert any("save it as GeoJSON" in label.text() for label in box.findChildren(QLabel))
        push(box, "OK")

    with editor.answering(read):
        drop(editor, tmp_path / "woods.shp")


def test_a_long_import_shows_progress_and_stops_when_cancelled(editor, forces, monkeypatch):
    stopped = threading.Event()

    def endless(job):
        try:
            while not stopped.wait(0.002):
                job.progress(0.4, "Counting rifles")
        finally:
            stopped.set()

    def cancel(dialog):
        bar = named(dialog, "Progress")
        editor.qtbot.waitUntil(lambda: (bar.value(), bar.text()) == (40, "Counting rifles"))
        push(dialog, "Cancel")

    monkeypatch.setattr(roster, "read", endless)
    try:
        with editor.answering(cancel):
            drop(editor, forces)
        editor.qtbot.waitUntil(stopped.is_set)
    finally:
        stopped.set()
    assert editor.document.history.count() == 0


def test_the_preview_hides_what_the_viewing_side_does_not_know(editor, forces):
    units = [{"side": "blue", "at": [10, 10]}, {"side": "green", "at": [600, 400]}]
    wall = {"kind": "building", "points": [[50, 50], [150, 0], [150, 150], [0, 150]]}
    editor.open(units=units, terrain=[wall])
    seen = []

    def look(dialog):
        pane = named(dialog, "Preview")
        seen.append(colour_on(pane, (600, 400)) == colour_on(pane, (600, 700)))

    for side in (None, "blue"):
        editor.document.view_as(side)
        importing(editor, forces, look)
        assert len(editor.document.whole_game.units) == 4
        editor.keys("Ctrl+Z")
    assert seen == [False, True]


def test_a_roster_can_start_a_new_map(editor, forces):
    editor.open(units=[{"at": [5, 5]}])
    importing(editor, forces, lambda dialog: pick(dialog, "Import as", "A new map"))
    assert editor.board == import_file(forces).board
    assert editor.view.options.side == "red"


def test_units_of_one_name_are_numbered_within_their_side(editor, tmp_path):
    (file := tmp_path / "forces.csv").write_text("name,side,qty\nSherman,blue,2\nPak 40,red,3\nSherman,red,1")
    editor.open(units=[{"name": "Sherman", "side": "blue", "at": [5, 5]}])
    importing(editor, file)
    names = [unit.name for unit in editor.board.units]
    assert names == ["Sherman", "Sherman 2", "Sherman 3", "Pak 40", "Pak 40 (2)", "Pak 40 (3)", "Sherman"]


def test_an_army_list_takes_the_zone_that_has_no_units(editor, tmp_path):
    (file := tmp_path / "meyer.txt").write_text("Rifles (100 points)")
    zones = [
        {"kind": "zone", "side": side, "points": [[x, 0], [x + 200, 0], [x + 200, 900], [x, 900]]}
        for side, x in (("blue", 0), ("red", 700))
    ]
    editor.open(size=[900, 900], terrain=zones, units=[{"side": "blue", "at": [5, 5]}])
    importing(editor, file)
    rifles = editor.board.units[-1]
    assert (rifles.side, rifles.at[0] > 700, len(editor.board.side_ids)) == ("red", True, 2)
