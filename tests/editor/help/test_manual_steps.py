"""What the manual tells its reader to do can be done."""

import re

import deadground
from tests.editor.driver import enter_file, pick, press_button
from tests.manual import PAGES, text_of


def test_every_menu_item_that_the_manual_names_is_there(editor):
    def titles(menu):
        return {action.text().replace("&", "").rstrip("…") for action in menu.actions()}

    paths = [path for page in PAGES for path in re.findall(r"\*\*(\w+) > ([^*>]+)\*\*", text_of(page))]
    assert paths
    for menu, item in paths:
        assert " ".join(item.split()) in titles(editor.bench.menus.menu(menu))


def test_the_first_map_comes_out_as_its_page_says(editor, tmp_path):
    with editor.answering(press_button("OK")):
        editor.menu("File", "New")
    editor.keys("C")
    editor.drag((600, 400), (1500, 400), (1500, 1800), (600, 1800), (600, 400))
    editor.drag((800, 650), (1300, 650), (1300, 1500), (800, 1500), (800, 650))
    editor.keys("W")
    editor.click((2000, 400), (2550, 350), (2650, 870), (2050, 920))
    editor.keys("Return", "H")
    editor.click((2400, 1200), (2400, 2100))
    editor.keys("Return", "B")
    editor.drag((1800, 1900), (1950, 2000))
    editor.keys("U")
    editor.drag((1285, 1100), (1600, 1100))
    pick(editor.bench, "Unit to place", "Rifle squad")
    pick(editor.bench, "Side to place", "Red")
    editor.click((2415, 1500), (2950, 640))
    editor.keys("V")
    editor.click((1285, 1100))
    assert editor.panel("Inspector").summary.text() == "Level 2, at the crest"
    with editor.answering(enter_file(tmp_path / "first.dgmap")):
        editor.menu("File", "Save")

    board = deadground.load(tmp_path / "first.dgmap")
    assert [piece.kind for piece in board.terrain] == ["contour", "contour", "woods", "hedge", "building"]
    tank, *squads = board.units
    lining, behind = (deadground.look(board, tank.id, squad.id) for squad in squads)
    assert (lining.seen, lining.cover, behind.seen) == (True, "cover", False)
    editor.drag(tank.at, (400, 1100))
    assert [deadground.look(editor.board, tank.id, squad.id).seen for squad in squads] == [False, False]
