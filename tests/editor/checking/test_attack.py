from tests.analysis.scenarios import high_wall
from tests.analysis.test_attack import BLUE, GOAL, RED, SIDES
from tests.editor.checking.test_checking import cells, click_text, standing, start
from tests.editor.driver import pick, push, type_into


def test_a_designer_picks_the_attacker_sees_an_approach_and_requires_it(editor):
    panel = start(editor, "Attack and defence", terrain=[BLUE, RED, GOAL], units=[])
    assert cells(panel, "Attack and defence") == []
    pick(panel, "Attacker", "Attacker: Blue")
    editor.menu("Check", "Briefing")
    type_into(editor.bench, "Game length (turns)", "4")
    editor.settle()
    assert cells(panel, "Attack and defence")[0][1].startswith("Arrives on turn 5 of 4;")
    click_text(panel, "Attack and defence", "Goal on foot")
    [way] = panel.checker.picture.overlay.routes.values()
    assert way.turns == 5
    menu = panel.page.require.menu()
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert standing(editor) == "0 of 1 requirement met"
    editor.menu("Check", "Requirements")
    editor.settle()
    click_text(panel, "Requirements", "The attacker must be able to reach goal on foot in time")
    assert panel.checker.picture.quickest
    pick(panel, "Troops", "Vehicles")
    assert standing(editor) == "1 of 1 requirement met"


def test_an_exposed_zone_is_trimmed_from_its_finding_in_one_undo_step(editor):
    panel = start(
        editor, "Check scenario", terrain=[BLUE, RED, high_wall(300, 300, 700)], units=[], sides=SIDES
    )
    before = editor.board
    click_text(panel, "Findings", "Blue deployment: ")
    push(panel, "Trim zone")
    editor.settle()
    assert 300 < editor.board.find("blue-zone").bounds[1] < 350
    editor.keys("Ctrl+Z")
    assert editor.board == before
