import os
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# As the command sets it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Tests that open the window, start processes, survey whole maps or run the manual.
SLOW = (
    "editor",
    "cli",
    "packaging",
    "analysis",
    "web",
    "test_examples.py",
    "test_manual.py",
    "test_rule_pages.py",
)
# Slow too, since they try very many lines or pictures. `.ci/lowest` and `.ci/windows` run them all the same.
SWEEPS = (
    "render/export/test_degenerate.py",
    "render/export/test_figures.py",
    "render/export/test_panels.py",
    "render/export/test_rulebook.py",
    "render/export/test_threads.py",
    "render/export/test_views.py",
    "rules/test_against_oracle.py",
    "rules/test_any_part.py",
    "rules/test_close_quarters.py",
    "rules/test_culling.py",
    "rules/test_explanations.py",
    "rules/test_sections.py",
    "rules/test_shading.py",
    "rules/test_short_cuts.py",
    "rules/test_slopes.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The quick tier, `-m "not slow"`, leaves out `SLOW`, `SWEEPS` and every property test."""
    for item in items:
        path = item.path.relative_to(Path(__file__).parent)
        if path.parts[0] in SLOW or is_hypothesis_test(item.obj):
            item.add_marker(pytest.mark.slow)
        elif path.as_posix() in SWEEPS:
            item.add_marker(pytest.mark.slow)
            item.add_marker(pytest.mark.sweep)
