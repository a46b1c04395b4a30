import pytest
import shapely

import deadground
from deadground.bundled import MAPS
from deadground.model.forces.units import Unit
from tests.editor.driver import named, push, type_into


@pytest.fixture
def table(editor):
    with editor.answering(lambda dialog: (push(dialog, "28 mm squads"), push(dialog, "OK"))):
        editor.keys("Ctrl+N")
    return editor


def test_a_squad_is_placed_selected_and_moved_as_one(table):
    table.keys("Q")
    table.drag((20, 30), (30, 30))
    models = table.board.units
    assert len(models) == 10 and len({model.group for model in models}) == 1
    assert {model.facing for model in models} == {90}
    table.keys("V")
    table.click((70, 60))
    table.drag(models[0].at, (models[0].at[0] + 10, models[0].at[1]))
    assert [
        new.at[0] - old.at[0] for old, new in zip(models, table.board.units, strict=True)
    ] == pytest.approx([10] * 10, abs=0.3)
    table.keys("Ctrl+Z", "Ctrl+Z")
    assert not table.board.units


def test_one_drag_makes_a_ruin_whose_floor_a_model_can_climb_to(table):
    table.keys("F5")
    push(table.bench.tool_palette, "Ruin")
    table.drag((30, 20), (45, 30))
    assert {piece.kind for piece in table.board.terrain} == {"ruin", "ruined-wall", "floor"}
    floor = next(piece for piece in table.board.terrain if piece.kind == "floor")
    table.keys("U")
    table.click(floor.shape.point_on_surface().coords[0])
    table.keys("PgUp")
    assert table.board.units[0].elevation == floor.height


def test_a_new_terrain_type_gets_a_tool_and_hides(table):
    def define(dialog):
        type_into(dialog, "Name", "Giant fungus")
        push(dialog, "OK")

    with table.answering(define):
        table.menu("Map", "New terrain type")
    table.click((30, 10), (50, 10), (50, 50), (30, 50))
    table.keys("Return")
    [piece] = table.board.terrain
    assert piece.type.name == "Giant fungus" and named(table.bench.tool_palette, "Giant fungus")
    assert not deadground.look(table.board, Unit(id="a", at=(10, 30)), (70, 30)).seen


def test_the_ruler_counts_a_squad_and_the_threat_is_shaded(editor):
    editor.open(deadground.load(MAPS / "foundry-quarter.dgmap"))
    one, other = (
        members[0] for members in list(editor.board.members.values())[:: len(editor.board.members) - 1]
    )
    editor.keys("R")
    editor.drag(one.at, (45, 33), other.at)
    verdict = deadground.look(editor.board, one.group, other.group)
    assert f"{verdict.models_seen} of {verdict.models} visible" in editor.panel("Sight line").squads.text()
    editor.keys("V")
    editor.click(one.at)
    editor.view.set(focus="threat")
    assert "move" in {shade.style for shade in editor.settle().shades}


def test_a_squad_is_set_out_on_the_table_inside_its_walls_and_off_other_bases(table):
    table.keys("Shift+U")
    table.drag((30, 20), (48, 32))
    table.keys("Q")
    table.click((32, 22), (89, 65), (81, 61))
    inside, *_ = table.board.members.values()
    bases = [shapely.Polygon(model.footprint) for model in table.board.units]
    walls = [piece.shape for piece in table.board.terrain if piece.kind == "ruined-wall"]
    assert len(bases) == 30 and shapely.box(0, 0, 90, 66).buffer(1e-3).covers(bases).all()
    assert not shapely.union_all(walls).intersects(bases).any()
    assert shapely.union_all(bases).area == pytest.approx(sum(base.area for base in bases), rel=1e-3)
    assert all(model.at[0] > 30.5 and model.at[1] > 20.5 for model in inside)


def test_the_next_squad_takes_the_formation_that_the_last_was_given(table):
    table.keys("Q")
    table.click((10, 15))
    push(table.panel("Inspector"), "Form line")
    table.click((10, 45))
    assert [len({model.at[0] for model in squad}) for squad in table.board.members.values()] == [1, 1]


def test_models_of_the_table_s_size_are_offered_first_and_face_the_middle(table):
    table.keys("U")
    assert named(table.bench, "Unit to place").itemText(0) == "Trooper"
    table.click((5, 30), (85, 30), (45, 60))
    assert [unit.facing for unit in table.board.units] == [90, 270, 0]


def test_a_ruin_is_one_thing_in_the_inspector_with_one_name_and_one_size(table):
    table.keys("Shift+U")
    table.drag((30, 21), (48, 30))
    inspector = table.panel("Inspector")
    assert (inspector.heading.text(), inspector.summary.text()) == ("Ruin", '12" × 6", in 7 pieces')
    push(inspector, "Size and position")
    assert inspector.form.inputs["From the left"].isVisible()
    for name in ("Chapel", "Mill"):
        type_into(inspector, "Name", name)
        assert [(piece.kind, piece.name) for piece in table.board.terrain if piece.name] == [("ruin", name)]
    assert inspector.heading.text() == named(inspector, "Name").text() == "Mill"


def test_a_squad_s_id_is_shown_and_can_be_changed(table):
    table.keys("Q")
    table.drag((20, 30), (30, 30))
    table.drag((60, 30), (50, 30))
    other, group = table.board.members
    inspector = table.panel("Inspector")
    selection = table.view.selection
    assert named(inspector, "Id").text() == group
    for refused in (other, table.board.units[0].id, ""):
        type_into(inspector, "Id", refused)
        assert named(inspector, "Problem").text().startswith("Id: ")
        assert list(table.board.members) == [other, group]
    name = table.board.group(group).name
    type_into(inspector, "Id", "alpha")
    assert list(table.board.members) == [other, "alpha"]
    assert (table.board.group("alpha").name, table.view.selection) == (name, selection)
