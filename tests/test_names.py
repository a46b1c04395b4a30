"""Names in the source."""

import ast
from collections import defaultdict
from pathlib import Path

APP = Path(__file__).parents[1] / "app"


def test_no_class_name_is_used_twice():
    files = defaultdict(list)
    for file in APP.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ClassDef):
                files[node.name.lstrip("_")].append(file.relative_to(APP).as_posix())
    assert "Board" in files
    assert {name: found for name, found in files.items() if len(found) > 1} == {}
