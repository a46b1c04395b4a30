"""The Kit panel."""

from PySide6.QtTest import QTest

from tests.boards import box
from tests.editor.driver import LEFT, named, push


def test_a_piece_is_added_to_the_kit_and_stamped_even_on_a_hidden_layer(editor):
    editor.open(terrain=[{"kind": "woods", "name": "Old spinney", "points": box(400, 400, 600, 600)}])
    panel = editor.panel("Kit")
    editor.click((500, 500))
    push(panel, "Add selection")
    assert editor.board.kit.pieces[-1].name == "Old spinney"
    push(editor.panel("Layers"), "Show Woods")
    assert "woods" in editor.view.options.hidden
    pieces = named(panel, "Pieces of the kit")
    pieces.scrollToBottom()
    QTest.mouseClick(pieces.viewport(), LEFT, pos=pieces.visualItemRect(pieces.currentItem()).center())
    editor.click((1400, 1400))
    assert [piece.kind for piece in editor.board.terrain] == ["woods"] * 2
    assert "woods" not in editor.view.options.hidden
