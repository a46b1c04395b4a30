"""Only a build runs the bundle's spec, and no type check reads it."""

import ast
import importlib
from pathlib import Path

SPEC = Path(__file__).parents[2] / "packaging/deadground.spec"


def test_everything_that_it_imports_from_deadground_exists():
    nodes = ast.walk(ast.parse(SPEC.read_text(encoding="utf-8")))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and "deadground" in node.module]
    assert imports
    for node in imports:
        module = importlib.import_module(node.module)
        assert all(hasattr(module, alias.name) for alias in node.names)
