"""Ranges and hindrances on squares and hexes, against plain geometry that uses nothing of the grid's."""

import math
import random
from functools import cache

import numpy as np
import pytest
import shapely

import deadground
from deadground import MapError
from deadground.analysis.overlays.builder import overlay_of
from deadground.analysis.overlays.overlay import Request
from deadground.model.forces.units import ground_point
from deadground.rules.context import RulesContext
from deadground.rules.verdict import in_brief
from deadground.rules.visibility import best_rolls, earshots, fan_of, judge, section
from deadground.sight import region_of_cells
from tests.boards import box, make_board

ON_CELLS = {"measure": {"use": "cells"}, "foliage": {"use": "hindrance"}}
HINDERS = {"woods": 1, "forest": 2, "jungle": 2, "smoke": 1}
COLUMNS = 9
ROWS = 7
HAIR = 1e-3
CONTOUR = 10


def centre(style, column, row):
    if style == "square":
        return 100 * column + 50, 100 * row + 50
    return column * 50 * math.sqrt(3), 100 * row + 50 * (column % 2)


def outline(style, column, row):
    x, y = centre(style, column, row)
    if style == "square":
        return box(x - 50, y - 50, x + 50, y + 50)
    radius = 100 / math.sqrt(3)
    return [
        [x + radius * math.cos(turn * math.pi / 3), y + radius * math.sin(turn * math.pi / 3)]
        for turn in range(6)
    ]


def cell_piece(style, kind, column, row, **fields):
    return {"kind": kind, "points": outline(style, column, row), **fields}


def board_of(style, terrain=(), units=(), rules="true-sight", house_rules=ON_CELLS, **fields):
    return make_board(
        size=[900, 700],
        grid_style=style,
        rules=rules,
        house_rules=house_rules,
        terrain=terrain,
        units=units,
        **fields,
    )


@cache
def scattered(style, seed):
    """A board, and by cell what is in it: its level, and each kind with its height."""
    dice = random.Random(seed)
    terrain = []
    contents = {}
    for cell in np.ndindex(COLUMNS, ROWS):
        level = int(dice.random() < 0.15)
        kinds = {kind: dice.choice([4, 9, 25]) for kind in HINDERS if dice.random() < 0.13}
        contents[cell] = level, kinds
        terrain += [cell_piece(style, "contour", *cell)] * level
        terrain += [
            cell_piece(style, kind, *cell, height=high, end_height=high) for kind, high in kinds.items()
        ]
    house_rules = {**ON_CELLS, "ground": {"contour": CONTOUR}}
    return board_of(style, terrain, house_rules=house_rules), contents


def brute_hindrance(style, contents, shapes, start, end, heights):
    """The more hindered of two lines a hair to either side, each clipped to every cell in turn."""
    ends = np.array([centre(style, *start), centre(style, *end)], float)
    way = ends[1] - ends[0]
    length = math.hypot(*way)
    eye, aim = (contents[cell][0] * CONTOUR + high for cell, high in zip((start, end), heights, strict=True))
    sums = []
    for side in (-1, 1):
        line = shapely.LineString(ends + way[::-1] * (-1, 1) * side * HAIR / length)
        total = 0
        for (cell, (level, kinds)), part in zip(
            contents.items(), shapely.intersection(shapes, line), strict=True
        ):
            if cell in (start, end) or not part.length or not kinds:
                continue
            lowest = min(eye + (aim - eye) * np.dot(at - ends[0], way) / length**2 for at in part.coords)
            adds = {kind: HINDERS[kind] for kind, high in kinds.items() if lowest < level * CONTOUR + high}
            total += adds.pop("smoke", 0) + max(adds.values(), default=0)
        sums.append(total)
    return sums


@pytest.mark.parametrize("style", ["square", "hex"])
@pytest.mark.parametrize("seed", range(2))
def test_hindrance_agrees_with_clipping_the_line_to_every_cell(style, seed):
    board, contents = scattered(style, seed)
    context = RulesContext(board)
    shapes = np.array([shapely.Polygon(outline(style, *cell)) for cell in contents])
    dice = random.Random(seed)
    heights = 17.31, 2.17
    ties = 0
    for start in dice.sample(list(contents), 6):
        others = [cell for cell in contents if cell != start]

        def placed(cell, height):
            x, y = centre(style, *cell)
            return ground_point().replace(
                at=(x + dice.uniform(-30, 30), y + dice.uniform(-30, 30)), height=height
            )

        verdicts = judge(context, placed(start, heights[0]), [placed(cell, heights[1]) for cell in others])
        for end, verdict in zip(others, verdicts, strict=True):
            sums = brute_hindrance(style, contents, shapes, start, end, heights)
            ties += sums[0] != sums[1]
            assert verdict.hindrance == max(sums), (start, end)
            assert verdict.distance == verdict.cells * 100
            if verdict.reason != "blocked":
                assert verdict.reason == ("foliage" if max(sums) >= 3 else "clear")
            else:
                assert verdict.blocker is None or board.find(verdict.blocker).is_contour
    assert ties > 10


def test_a_line_along_hex_edges_gets_the_worse_side_and_not_the_worse_of_each_pair():
    terrain = [cell_piece("hex", "woods", 1, 1), cell_piece("hex", "forest", 3, 2)]
    board = board_of("hex", terrain, [{"id": "a", "at": "0103"}, {"id": "b", "at": "0503"}])
    for ends in (("a", "b"), ("b", "a")):
        verdict = deadground.look(board, *ends)
        assert (verdict.seen, verdict.cells, verdict.hindrance) == (True, 4, 2)
        assert "Hindrance: 2, from forest in 0403 (+2). Sight ends at 3." in verdict.steps
    marks = section(RulesContext(board), *board.units).cells
    named = [(board.cells.name(board.cells.cell_at(mark.centre)), mark.adds) for mark in marks]
    assert named == [("0203", 0), ("0303", 0), ("0403", 2)]


@pytest.mark.parametrize(("diagonal", "cells"), [(1, 5), (1.5, 7), (1.4, 7), (1.2, 6), (2, 8), (9, 8)])
def test_a_diagonal_step_counts_as_the_rules_say(diagonal, cells):
    rules = {"measure": {"use": "cells", "diagonal": diagonal}, "range": {"use": "weapon"}}
    board = board_of(
        "square", units=[{"id": "a", "at": [1, 99], "weapon": {"range": 600}}], house_rules=rules
    )
    verdict = deadground.look(board, "a", (599, 301))
    assert verdict.to_dict()["cells"] == cells
    assert (verdict.distance, verdict.seen) == (100 * cells, cells <= 6)
    assert verdict.bearing == pytest.approx(math.degrees(math.atan2(5, -3)))


def test_a_maps_own_terrain_hinders_and_then_blocks_in_no_other_way():
    types = {
        "stack": {"sight": "solid", "height": 9, "hinders": 1},
        "haze": {"hinders": 0.5},
        "scrub": {"sight": "depth", "depth": 1, "height": 9, "only_hides": "infantry"},
    }
    terrain = [cell_piece("square", kind, column, 0) for column, kind in enumerate(types, 1)]
    board = board_of("square", terrain, [{"id": "a", "at": "A1"}], terrain_types=types)
    verdicts = [deadground.look(board, "a", "E1", target_type=kind) for kind in ("infantry", "afv")]
    assert [(one.seen, one.hindrance) for one in verdicts] == [(True, 2.5), (True, 1.5)]
    stricter = board.replace(house_rules={"foliage": {"use": "hindrance", "limit": 2.5}})
    assert in_brief(deadground.look(stricter, "a", "E1")).startswith("No. A hindrance of 2.5 lies between")
    assert deadground.look(board.replace(house_rules={}), "a", "E1").reason == "blocked"


def test_fog_counts_squares_only_where_the_map_shows_them():
    board = board_of("square", units=[{"id": "a", "at": "A1"}], rules="fog", house_rules={})
    verdict = deadground.look(board, "a", "D4")
    assert (verdict.seen, verdict.cells, verdict.sight) == (True, 3, 60)
    assert deadground.view(board, "a").seen.equals(shapely.box(0, 0, 500, 500))
    for rings in (
        board.replace(grid_style="none"),
        board.replace(house_rules={"measure": {"use": "centres"}}),
    ):
        assert deadground.look(rings, "a", "D4").reason == "range"
        assert "cells" not in deadground.look(rings, "a", "D4").to_dict()


def test_a_grid_too_fine_to_play_on_is_refused_but_an_old_fog_map_opens():
    with pytest.raises(MapError, match=r"grid: 630,000 squares are too many.*40,000"):
        board_of("square", grid=1)
    board = board_of("square", units=[{"id": "a", "at": [1, 1]}], rules="fog", house_rules={}, grid=1)
    assert deadground.look(board, "a", (3, 1)).cells is None
    with pytest.raises(MapError, match="too many"):
        deadground.look(board, "a", (3, 1), rules="hexes")


@pytest.mark.parametrize("style", ["square", "hex"])
def test_the_outline_of_cells_holds_just_those_cells(style):
    grid = board_of(style).cells
    shapes = shapely.polygons(grid.corners(grid.all_cells))
    for seed in range(30):
        chosen = np.random.default_rng(seed).random(grid.count) < 0.3 + seed / 60
        shape = region_of_cells(grid, chosen).shape
        assert shape.symmetric_difference(shapely.union_all(shapes[chosen])).area < 1e-3


@pytest.mark.parametrize("style", ["square", "hex"])
@pytest.mark.parametrize("rules", ["hexes", "combined", "fog", "warstrike", "spotting"])
def test_the_shading_of_every_cell_is_the_rulers_verdict(style, rules):
    board, contents = scattered(style, 3)
    wall = make_board(terrain=[cell_piece(style, "building", 5, 2)]).terrain
    tank = ground_point().checked(id="a", type="afv", at=(333, 310), facing=80, movement="slow", noise=2)
    board = board.replace(rules=rules, terrain=[*board.terrain, *wall], units=[tank])
    context = RulesContext(board)
    points = np.array([centre(style, *cell) for cell in contents]) + 20
    targets = [ground_point().replace(at=tuple(at)) for at in points.tolist()]
    verdicts = judge(context, tank, targets)
    shades = overlay_of(context, Request(("a",))).shades

    def shaded(region):
        return shapely.contains_xy(region.shape, *points.T).tolist()

    assert shaded(shades[0].region) == [one.seen for one in verdicts]
    for amount in (1, 2):
        bands = [shade.region for shade in shades if shade.label == f"+{amount}"]
        expected = [one.seen and one.hindrance == amount for one in verdicts]
        assert (shaded(bands[0]) if bands else [False] * len(points)) == expected
    for roll, region in best_rolls(context, [tank], ground_point()).items() if context.spotting else ():
        assert shaded(region) == [one.seen and (one.spot_needs or 2) == roll for one in verdicts]
    backwards = [judge(context.any_facing, target, [tank])[0] for target in targets]
    assert shaded(fan_of(context, tank, ground_point(), draft=False, reverse=True).seen[0]) == [
        one.seen for one in backwards
    ]
    assert shaded(earshots(context, [tank])[0]) == [bool(one.heard) for one in backwards]


def test_the_side_profile_is_hidden_cell_by_cell():
    terrain = [cell_piece("square", kind, column, 0) for column, kind in ((1, "woods"), (2, "forest"))]
    board = board_of("square", terrain, [{"id": "a", "at": [10, 10]}, {"id": "b", "at": "F1"}])
    assert section(RulesContext(board), *board.units).unseen == [(250, 500, "foliage")]


def test_a_unit_lines_the_hedges_round_its_own_hex_and_no_others():
    hedge = {"kind": "hedge", "points": outline("hex", 4, 3)[4:]}
    board = board_of("hex", [hedge], [{"id": "a", "at": "0501"}], rules="hexes", house_rules={})
    verdicts = [deadground.look(board, "a", name) for name in ("0503", "0504", "0505")]
    assert [(one.reason, one.cover) for one in verdicts] == [
        ("clear", "open"),
        ("clear", "cover"),
        ("blocked", "open"),
    ]
