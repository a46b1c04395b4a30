"""Lays out a kit as a fair table that looks like a place."""

import random
from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from deadground.analysis.checks.fairness import Fairness, fairness
from deadground.analysis.checks.requirements import check_requirements
from deadground.analysis.layout import deployments
from deadground.analysis.layout.balance import balance, terrain_could_mend
from deadground.analysis.layout.deployments import Deployment, Symmetry
from deadground.analysis.layout.estimate import Estimate, excess, exposure
from deadground.analysis.layout.roads import lay_roads, lay_stream
from deadground.analysis.layout.scenery import SceneryPlan, features_for
from deadground.analysis.layout.site import Placed, Site
from deadground.analysis.layout.spots import spots_still_true, surveys_still_wanted
from deadground.analysis.layout.stock import is_physical, matches, models_of, stamped
from deadground.analysis.progress import Progress, between, quietly, stages
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.limits import MAX_BALANCED, MAX_OBJECTIVES
from deadground.model.board import Board
from deadground.model.terrain.kits import Kit
from deadground.model.terrain.pieces import Piece
from deadground.rules.rulesets import checked_id

Density = Literal["sparse", "normal", "dense"]
DENSITIES: tuple[Density, ...] = get_args(Density)

# The share of the table that the pieces cover, as far as the kit reaches.
_COVERED: dict[Density, float] = {"sparse": 0.15, "normal": 0.25, "dense": 0.36}
# Counts, never the clock, so that a seed always gives the same map.
_REBUILDS = 110
_CONFIRMATIONS = 4
_FRESH_STARTS = 3
_CANDIDATES = 3
_MOST_MODELS = 160
_AIM = 0.7
# The share of the table that may be far from any piece.
_BARE = 0.06
_STAND_IN_INCHES = 0.4


@dataclass(frozen=True, kw_only=True)
class Brief:
    """What sort of table is wanted. A map's own zones and objectives take the place of those asked for."""

    deployment: Deployment = "long-edges"
    symmetry: Symmetry = "asymmetric"
    density: Density = "normal"
    objectives: int = 3
    seed: int = 0


class Candidate(NamedTuple):
    """`fairness` is from the real check."""

    board: Board
    fairness: Fairness
    broken_requirements: int = 0

    @property
    def is_fair(self) -> bool:
        return not self.fairness.uneven(self.board.checks.unbalanced)

    @property
    def faults(self) -> tuple[int, float, float]:
        """Sorts the best first. All are 0 where the check has nothing to say about the layout."""
        checks = self.board.checks
        unfair = sum(row.spread for row in self.fairness.uneven(checks.unbalanced))
        return self.broken_requirements, unfair, max(0, 100 * self.most_exposed - checks.zone_exposed)

    @property
    def most_exposed(self) -> float:
        """The greatest share of a zone that an enemy's sees."""
        return max(share for _, share in self.fairness.exposed)

    @property
    def summary(self) -> str:
        widest = max(self.fairness.measures, key=lambda measure: measure.spread)
        verdict = (
            "Breaks a requirement" if self.broken_requirements else "Fair" if self.is_fair else "Unbalanced"
        )
        return (
            f"{verdict}: sides within {widest.spread:.0f} points; zones up to {self.most_exposed:.0%} exposed"
        )


def bare_table(kit: Kit) -> Board:
    """An empty map at the kit's scale."""
    inch = kit.metres_per_inch
    width = kit.table[0]
    depth = kit.table[-1]
    return Board.read(
        {
            "size": (width * inch, depth * inch),
            "metres_per_inch": inch,
            "length_unit": "inches",
            "grid": 12 * inch,
            "rules": checked_id(kit.rules),
            "checks": {"stand_in": {"radius": round(_STAND_IN_INCHES * inch, 3)}},
        }
    )


def cleared(board: Board, *, terrain: bool, zones: bool, objectives: bool) -> Board:
    """The map without those of its pieces, unless they are locked."""

    def goes(piece: Piece) -> bool:
        return (zones if piece.side else objectives) if piece.is_zone else terrain and is_physical(piece)

    kept = board.without([piece.id for piece in board.terrain if goes(piece) and not piece.locked])
    if terrain:
        kept = kept.replace(spot_heights=(), surveys=surveys_still_wanted(board))
    return kept.with_sides_of(board)


def candidate(
    board: Board, kit: Kit, brief: Brief, number: int = 0, progress: Progress = quietly
) -> Candidate:
    """A table that adds the kit's pieces to what `board` already has. Each `number` gives another."""
    if not 0 <= brief.objectives <= MAX_OBJECTIVES:
        raise MapError(f"a generated table has from 0 to {MAX_OBJECTIVES} objectives, not {brief.objectives}")
    if len(board.terrain) > MAX_BALANCED:
        raise MapError(
            f"a table is generated round at most {MAX_BALANCED} pieces, not {len(board.terrain):,}"
        )
    board = deployments.with_zones(board, brief.deployment)
    chance = random.Random(f"{brief.seed}/{number}")
    tried = []
    for start in range(_FRESH_STARTS):
        share = between(progress, 1 - 0.3**start, 1 - 0.3 ** (start + 1))
        tried.append(_Layout(board, kit, brief, chance).finished(share))
        if not tried[-1].broken_requirements and not terrain_could_mend(tried[-1].board, tried[-1].fairness):
            break
    return min(tried, key=lambda one: one.faults)


def generate(board: Board, kit: Kit, brief: Brief, progress: Progress = quietly) -> Candidate:
    """The first candidate with no fault, or else the best of a few."""
    tried = []
    for number, stage in stages(range(_CANDIDATES), progress):
        tried.append(candidate(board, kit, brief, number, stage))
        if not any(tried[-1].faults):
            break
    return min(tried, key=lambda one: one.faults)


class _Layout:
    """One table. It is made fair by building its features again elsewhere, so it still looks like a place."""

    def __init__(self, board: Board, kit: Kit, brief: Brief, chance: random.Random) -> None:
        self._kit = kit
        self._chance = chance
        self._holding = [one.requirement for one in check_requirements(Survey(board)) if one.holds]
        image = deployments.image_for(board, brief.symmetry)
        has_objectives = any(piece.is_zone and not piece.side for piece in board.terrain)
        places = deployments.objective_places(board, 0 if has_objectives else brief.objectives, image, chance)
        board, self._objectives = board.adding(deployments.objectives_at(board, places))
        models = models_of(kit, board.metres_per_inch)
        stock = Counter({model: model.count for model in models})
        covered = 0.0
        for match in matches(board, models):
            if match.model:
                covered += max(piece.shape.area for piece in match.pieces)
                stock[match.model] -= match.number
        self._site = site = Site(board, +stock, image, places, chance)

        is_town = any(model.main.type.sight == "in-out" for model in models)
        lay_roads(site, 6 if is_town else 20)
        if chance.random() < 0.45:
            lay_stream(site)
        standing = {model: count for model, count in site.stock.items() if not model.is_section}
        wanted = max(0.0, _COVERED[brief.density] * board.size[0] * board.size[1] - covered)
        owned = sum(model.footprint.area * count for model, count in standing.items())
        share = min(1, wanted / max(owned, 1e-9), _MOST_MODELS / max(sum(standing.values()), 1))
        self._ways = site.placed
        self._features = features_for(site, share)
        self._built: list[list[Placed]] = [[] for _ in self._features]
        for number, feature in enumerate(self._features):
            self._built[number] = self._build(feature, self._built)
        if not any(self._built):
            raise MapError(
                _why_nothing_fits(kit, board, is_paired=image is not None, has_stock=bool(site.stock))
            )

    def _build(self, feature: SceneryPlan, others: list[list[Placed]]) -> list[Placed]:
        self._lay(others)
        first = len(self._site.placed)
        feature.build(self._site, feature.models)
        return self._site.placed[first:]

    def _lay(self, built: list[list[Placed]]) -> None:
        self._site.placed = [*self._ways, *(placed for feature in built for placed in feature)]

    def _board(self) -> Board:
        self._lay(self._built)
        board = stamped(self._site.board, self._kit, [placed.pieces for placed in self._site.placed])[0]
        board = board.replace(spot_heights=spots_still_true(self._site.board, board))
        objectives = [piece for piece in board.terrain if piece.id in self._objectives]
        return board.replacing(deployments.named_for_landmarks(board, objectives))

    def _improve(self, estimate: Estimate, progress: Progress) -> None:
        checks = self._site.board.checks

        def faults(built: list[list[Placed]]) -> float:
            self._lay(built)
            table = estimate.of(self._site.pieces)
            unfair = excess(table, _AIM * checks.unbalanced)
            exposed = exposure(table, 0.85 * checks.zone_exposed)
            return unfair + 0.4 * exposed + 60 * max(0, self._site.bareness() - _BARE)

        least = faults(self._built)
        for done in range(_REBUILDS):
            progress(done / _REBUILDS)
            if not least:
                break
            number = self._chance.randrange(len(self._features))
            built = list(self._built)
            old = built[number]
            built[number] = []
            built[number] = self._build(self._features[number], built)
            if _bulk(built[number]) >= 0.9 * _bulk(old) and (found := faults(built)) < least:
                least = found
                self._built = built

    def finished(self, progress: Progress) -> Candidate:
        estimate = Estimate(Survey(self._site.board))
        for done in range(_CONFIRMATIONS):
            stage = between(progress, 1 - 0.5**done, 1 - 0.5 ** (done + 1))
            self._improve(estimate, between(stage, 0, 0.6))
            board = self._board()
            fair = fairness(Survey(board), between(stage, 0.6, 1), with_lanes=False)
            if not terrain_could_mend(board, fair):
                break
            estimate.correct(self._site.pieces, fair)
        else:
            kept = self._site.board.things
            last = between(progress, 0.94, 1)
            balanced = balance(Survey(board), self._chance.randrange(1000), last, kept)
            board = balanced.board
            fair = balanced.after
        outcomes = check_requirements(
            Survey(board.replace(must=tuple(self._holding))), between(progress, 1, 1)
        )
        return Candidate(board, fair, sum(not outcome.holds for outcome in outcomes))


def _bulk(feature: list[Placed]) -> int:
    return sum(not placed.model.is_section for placed in feature)


def _why_nothing_fits(kit: Kit, board: Board, *, is_paired: bool, has_stock: bool) -> str:
    size = " × ".join(board.scale.show(side, board.scale.table_unit) for side in board.size)
    if not has_stock:
        return (
            "every piece of the kit is already on the table"
            if any(one.count for one in kit.pieces)
            else "the kit is empty"
        )
    if is_paired and all(entry.count < 2 for entry in kit.pieces):
        return "a mirrored or turned table needs pieces in pairs, and the kit has none"
    return f"the kit does not fit: there is no room for any of its pieces on this {size} table"
