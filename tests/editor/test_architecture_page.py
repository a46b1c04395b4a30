"""The example on the architecture page is a feature that works."""

import re
from pathlib import Path

from tests.editor.driver import named

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"


def test_the_example_adds_an_overlay_a_command_and_a_panel(editor):
    example = {}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1], example)
    example["install"](editor.bench)
    wall = {"kind": "wall", "height": 50, "points": [[500, -10], [500, 2010]]}
    editor.open(rules="true-sight", terrain=[wall], units=[{"at": [100, 1000]}]).settle()
    editor.menu("View", "Watched ground")
    editor.settle()
    assert named(editor.bench, "Watched panel").label.text() == "1.00 km² is watched"
    assert editor.colour_at((250, 450)) == editor.view.theme.colour("overlay.selection")
