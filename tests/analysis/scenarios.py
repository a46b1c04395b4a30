"""Pieces for maps whose answers can be worked out on paper."""

from deadground.analysis.sampling.survey import Survey
from tests.boards import box, make_board


def survey_of(**fields):
    return Survey(make_board(**{"size": [2000, 1000], "rules": "true-sight", **fields}))


def unit(name, side, x, y, **fields):
    return {"id": name, "side": side, "at": [x, y], **fields}


def area(name, kind, *bounds, **fields):
    return {"id": name, "kind": kind, "points": box(*bounds), **fields}


def line(name, kind, *points, **fields):
    return {"id": name, "kind": kind, "points": points, **fields}


def high_wall(x, top=-10, bottom=1010, name="wall"):
    return line(name, "wall", [x, top], [x, bottom], height=20)


WEST = area("west", "zone", 0, 0, 200, 1000, side="blue")
EAST = area("east", "zone", 1800, 0, 2000, 1000, side="red")
