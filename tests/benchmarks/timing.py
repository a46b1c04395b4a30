"""Small helpers for measuring."""

import time

import numpy as np

OBSERVERS = 16


def seconds(run, *arguments, **options):
    started = time.perf_counter()
    run(*arguments, **options)
    return time.perf_counter() - started


def ms(times, percentile=50):
    return f"{np.percentile(times, percentile) * 1000:.1f} ms"


def observers_of(board):
    """The map's first units, which stand at random on open ground and are of every type."""
    return board.units[:OBSERVERS]
