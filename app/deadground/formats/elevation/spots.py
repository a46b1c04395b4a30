"""Chooses the spot heights that bring sloping ground closest to the grid that it was traced from."""

from collections.abc import Callable, Sequence

import numpy as np

from deadground.arrays import Floats, changes
from deadground.formats.elevation.surface import cell_centres, sample
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.model.spot_heights import SpotHeight
from deadground.model.terrain import Piece

def spot_heights(contours, size, levels, box, most, tolerance, tick):
    return []
