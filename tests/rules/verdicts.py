"""Comparing verdicts."""

import math

# These matter only for a target that is seen.
ONCE_SEEN = {
    *("cover", "dug_in", "acquisition", "obscured", "first_shot", "later_shots"),
    *("visibility", "evasion_bonus", "to_hit"),
}


def differences(actual, expected, *, ignoring=()):
    """For each field of `expected` that matters and is different: what it is, and what it should be."""
    ignored = {"steps", *ignoring, *(() if expected["seen"] else ONCE_SEEN)}
    return {
        field: (actual.get(field), value)
        for field, value in expected.items()
        if field not in ignored and not _same(actual.get(field), value)
    }


def _same(first, second):
    if all(isinstance(value, int | float) for value in (first, second)):
        return math.isclose(first, second, abs_tol=1e-6)
    return first == second
