"""Chooses the spot heights that bring sloping ground closest to the grid that it was traced from."""


def spot_heights(contours, size, levels, box, most, tolerance, tick):
    return []
