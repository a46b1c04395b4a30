"""Terrain that has no effect on some observers, or on lines to some targets."""

from dataclasses import replace

import numpy as np

from deadground.arrays import Bools, Ints, Values, pick
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import TerrainType
from deadground.rules.facts.unit_table import UnitsByRay, fact_by_ray
from deadground.rules.terrain_index import PieceTable
from deadground.sight import Profile


def affects_observer(unit: Unit, terrain: TerrainType) -> bool:
    return not unit.is_any_of(terrain.ignored_by)


def affects_target(unit: Unit, terrain: TerrainType) -> bool:
    return not terrain.only_hides or unit.is_any_of(terrain.only_hides)


def without_ignored(
    profile: Profile, table: PieceTable, observer: Unit | UnitsByRay, target: Unit | UnitsByRay
) -> Profile:
    """The profile as if such terrain were not there, on the lines that it has no effect on."""
    by_ray: dict[int, Values] = {
        code: fact_by_ray(observer, affects_observer, terrain) & fact_by_ray(target, affects_target, terrain)
        for code, terrain in enumerate(table.types)
        if terrain.is_selective
    }
    if not by_ray:
        return profile

    def counts(piece: Ints, span: Ints) -> Bools:
        kept = np.ones(len(piece), bool)
        for code, affects in by_ray.items():
            kept &= (table.code[piece] != code) | pick(np.asarray(affects), profile.ray[span])
        return kept

    passages = profile.passages
    lines = counts(profile.line_piece, profile.line_span)
    return replace(
        profile,
        passages=passages.where(counts(passages.piece, passages.first)),
        line_piece=profile.line_piece[lines],
        line_span=profile.line_span[lines],
    )
