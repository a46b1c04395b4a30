import json
import math
import random
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
import shapely

from deadground.analysis.checks.scenario import check
from deadground.analysis.layout.assemblies import assemblies
from deadground.analysis.layout.buildable import buildable
from deadground.analysis.layout.deployments import DEPLOYMENTS, objective_places, with_zones
from deadground.analysis.layout.generate import Brief, bare_table, generate
from deadground.analysis.layout.stock import matches, models_of, needs_of
from deadground.analysis.sampling.survey import Survey
from deadground.bundled import RESOURCES
from deadground.errors import MapError
from deadground.formats.native.kits import BUNDLED, bundled_kit, kit_for, load_kit, save_kit
from deadground.model.terrain.kits import Kit
from tests.analysis.scenarios import area, line
from tests.boards import make_board
from tests.formats.test_bad_maps import with_odd_values


@pytest.mark.parametrize(
    ("name", "deployment", "symmetry"),
    [
        ("6mm", "quarters", "mirrored"),
        ("15mm", "long-edges", "asymmetric"),
        ("28mm", "short-edges", "turned"),
    ],
)
def test_a_generated_table_passes_the_check(name, deployment, symmetry):
    kit = bundled_kit(name)
    board = generate(
        bare_table(kit, deployment), kit, Brief(deployment=deployment, symmetry=symmetry, seed=3)
    ).board
    assert {finding.code for finding in check(Survey(board)).findings} == set()
    assert sum(not piece.is_zone for piece in board.terrain) > 12
    assert board.checks.zone_exposed == {"28mm": 33, "15mm": 50, "6mm": 60}[name]
    found = matches(board, models_of(kit, kit.metres_per_inch))
    assert not any(need.lacking for need in needs_of(board, found, has_kit=True))
    for piece in (match.pieces[0] for match in found if not match.model.is_section):
        inches = np.array(piece.points) / kit.metres_per_inch
        assert np.abs(inches - inches.round()).max(axis=1).min() < 0.01
        if len(inches) == 4:
            assert math.remainder(math.degrees(math.atan2(*(inches[1] - inches[0]))), 45) == pytest.approx(
                0, abs=0.1
            )


def test_a_kit_s_lane_allows_for_the_one_along_the_table_s_edge():
    lanes = [
        bare_table(bundled_kit("28mm"), deployment).checks.longest_lane / 1.5 for deployment in DEPLOYMENTS
    ]
    assert lanes == [48, 63, 48, 48]


def test_the_same_seed_gives_the_same_table_and_what_was_there_is_kept():
    kit = bundled_kit("28mm")
    start = make_board(
        size=[90, 66], metres_per_inch=1.5, rules="skirmish", terrain=[area("pond", "water", 40, 30, 50, 36)]
    )
    first, second = (generate(start, kit, Brief(symmetry="turned", seed=1)).board for _ in range(2))
    assert first == second and first.find("pond") == start.find("pond")


@pytest.mark.parametrize("deployment", DEPLOYMENTS)
def test_objectives_lie_wholly_on_the_table(deployment):
    board = with_zones(make_board(size=[900, 600], metres_per_inch=12.5), deployment)
    places = [place for seed in range(30) for place in objective_places(board, 5, None, random.Random(seed))]
    assert shapely.box(30, 30, 870, 570).covers(shapely.MultiPoint(places))


def test_a_map_gets_the_kit_nearest_its_scale():
    kits = [bundled_kit(name) for name in BUNDLED]
    for coarse, fine in pairwise(kits):
        between = math.sqrt(coarse.metres_per_inch * fine.metres_per_inch)
        assert kit_for(make_board(metres_per_inch=between * 1.01)) == coarse
        assert kit_for(make_board(metres_per_inch=between * 0.99)) == fine


def test_a_kit_that_cannot_fit_says_so():
    kit = Kit(table=(12, 12), pieces=[{"name": "Mountain", "kind": "contour", "size": [40, 30]}])
    with pytest.raises(MapError, match="fit"):
        generate(bare_table(kit), kit, Brief())


def test_a_kit_is_read_back_as_it_was_saved_and_a_bad_one_names_its_fault(tmp_path):
    save_kit(bundled_kit("28mm"), path := tmp_path / "club.dgkit")
    assert load_kit(path) == bundled_kit("28mm")
    path.write_text(path.read_text().replace('"rubble"', '"rubbel"'))
    with pytest.raises(MapError, match=r"club.dgkit.*Rubble.*rubbel"):
        load_kit(path)


def test_a_village_of_hundreds_of_houses_becomes_a_few_pieces():
    houses = [
        area(f"h{x}-{y}", "building", x, y, x + 9, y + 7)
        for x in range(800, 1200, 20)
        for y in range(900, 1200, 20)
    ]
    board = make_board(terrain=[*houses, area("wood", "woods", 100, 100, 500, 400)])
    reduced = buildable(board, bundled_kit("6mm")).board
    assert len(reduced.terrain) < 10
    assert {"woods", "built-up"} <= {piece.kind for piece in reduced.terrain}


@pytest.mark.parametrize("kind", ["water", "loch"])
def test_a_lake_outlasts_the_copses_of_a_place_that_is_reduced(kind):
    copses = [area(f"w{x}", "woods", x, 100, x + 120, 220) for x in range(100, 3000, 400)]
    lake = area("lake", kind, 1000, 1000, 1500, 1400)
    board = make_board(terrain_types={"loch": {"pattern": "water"}}, terrain=[*copses, lake])
    reduced = buildable(board, bundled_kit("6mm"), 3).board
    assert sorted(piece.kind for piece in reduced.terrain) == [kind, "woods", "woods"]


OWN_TYPES = {
    "cottage": {"sight": "solid", "height": 6, "pattern": "roofs"},
    "lane": {"shape": "line", "pattern": "road"},
}


@pytest.mark.parametrize("house", ["building", "cottage"])
def test_a_street_of_houses_is_reduced_to_a_built_up_area_and_a_pair_to_a_farm(house):
    places = [(x, y) for x in range(500, 700, 20) for y in (500, 530, 560)] + [(1500, 1500), (1520, 1500)]
    houses = [area(f"h{x}-{y}", house, x, y, x + 10, y + 10) for x, y in places]
    reduced = buildable(make_board(terrain_types=OWN_TYPES, terrain=houses), bundled_kit("6mm")).board
    assert sorted(piece.kind for piece in reduced.terrain) == ["building", "built-up"]


@pytest.mark.parametrize("road", ["road", "lane"])
def test_a_road_outlasts_a_wood_and_a_path_and_is_never_moved(road):
    terrain = [
        line("main", road, (0, 1000), (2000, 1000)),
        line("path", road, (0, 200), (2000, 200), width=1),
        area("wood", "woods", 100, 1200, 900, 1900),
    ]
    board = make_board(terrain_types=OWN_TYPES, terrain=terrain)
    assert [piece.id for piece in buildable(board, bundled_kit("6mm"), 1).board.terrain] == ["main"]
    kept = buildable(board, bundled_kit("6mm")).board.terrain
    assert [piece.id for piece in kept if piece.kind != "woods"] == ["main"] and len(kept) > 1
    assert {one.main.id for one in assemblies(board) if one.is_fixed} == {"main", "path"}


def test_a_damaged_kit_is_refused_or_else_can_be_stamped(tmp_path):
    dice = random.Random(1)
    good = (RESOURCES / "kits" / "28mm.dgkit").read_bytes()
    opened = 0
    for _ in range(600):
        (path := tmp_path / "kit.dgkit").write_bytes(with_odd_values(dice, good))
        with suppress(MapError):
            opened += all(model.footprint.is_valid for model in models_of(load_kit(path), 1.5))
    assert opened > 20


@pytest.mark.parametrize(("aside", "is_kept"), [(8, False), (300, True)])
def test_a_stream_that_the_widened_road_would_bury_is_left_out(aside, is_kept):
    terrain = [
        line("main", "road", (0, 1000), (2000, 1000), width=6),
        line("drain", "river", (0, 1000 + aside), (2000, 1000 + aside), width=4),
    ]
    assert bool(buildable(make_board(terrain=terrain), bundled_kit("6mm")).board.find("drain")) == is_kept


def test_renumbered_levels_still_stand_for_the_real_heights():
    plateau = area("plateau", "contour", -10, -10, 9000, 9000, level=2)
    hill = [
        area(f"c{n}", "contour", 70 * n, 70 * n, 1800 - 70 * n, 1800 - 70 * n, level=n) for n in range(3, 9)
    ]
    place = {"longitude": 10, "latitude": 53, "elevation": 100, "interval": 5}
    reduced = buildable(make_board(terrain=[plateau, *hill], place=place), bundled_kit("6mm")).board
    assert max(piece.level for piece in reduced.terrain) == 3
    assert (reduced.place.elevation, reduced.place.interval) == (110, 10)


def test_a_kit_s_own_kind_of_road_is_laid():
    kit = bundled_kit("15mm").model_dump(mode="json", exclude_defaults=True)
    kit = json.loads(json.dumps(kit).replace('"kind": "road"', '"kind": "lane"'))
    kit = Kit.read(kit | {"terrain_types": kit.get("terrain_types", {}) | OWN_TYPES})
    assert "lane" in {piece.kind for piece in generate(bare_table(kit), kit, Brief(seed=3)).board.terrain}


def test_tiers_run_right_up_to_the_edge_of_the_table():
    slope = [area(f"c{n}", "contour", 0, 0, 1234.567, 1300 - 200 * n, level=n) for n in (1, 2, 3)]
    board = make_board(size=[1234.567, 2400], terrain=slope)
    # Their many points have them redrawn, as an imported hill is.
    board = board.replacing(one.reshaped(shapely.segmentize(one.shape, 20))[0] for one in board.terrain)
    reduced = buildable(board, bundled_kit("6mm")).board
    top = max(reduced.terrain, key=lambda piece: piece.level)
    assert top.level == 3 and top.shape.buffer(0.1).covers(shapely.box(0, 0, 1234.567, 600))


def test_a_table_for_an_attack_is_not_called_fair():
    kit = Kit.read({"pieces": [{"name": "Wood", "kind": "woods", "size": [6, 5]}]})
    sides = [{"id": "blue", "role": "attacker"}, {"id": "red", "role": "defender"}]
    found = generate(make_board(sides=sides), kit, Brief(objectives=0))
    assert found.summary.startswith("Meets the limits: zones up to")


def test_an_unknown_kit_is_refused_with_those_that_there_are():
    with pytest.raises(MapError, match="6mm, 15mm and 28mm"):
        kit_for(None, "20mm")
