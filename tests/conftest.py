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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The quick tier, `-m "not slow"`, leaves out what is under `SLOW` and every property test."""
    for item in items:
        if item.path.relative_to(Path(__file__).parent).parts[0] in SLOW or is_hypothesis_test(item.obj):
            item.add_marker(pytest.mark.slow)
