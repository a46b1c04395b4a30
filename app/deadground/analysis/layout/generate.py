"""Lays out a kit as a fair table that looks like a place."""

import math
import random
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from deadground.analysis.checks.fairness import Fairness, fairness, lanes_of
from deadground.analysis.checks.requirements import check_requirements
from deadground.analysis.checks.table_limits import (
    BLOCKED_POINTS,
    Miss,
    blocked_ways,
    is_too_long,
    missed_limits,
)
from deadground.analysis.layout import deployments
from deadground.analysis.layout.balancing.standing import unevenness
from deadground.analysis.layout.deployments import Deployment, Symmetry
from deadground.analysis.layout.estimate import Estimate, Guess
from deadground.analysis.layout.roads import lay_roads, lay_stream, lay_streets
from deadground.analysis.layout.scenery import SceneryPlan, features_for, village
from deadground.analysis.layout.site import Placed, Site
from deadground.analysis.layout.spots import spots_still_true, surveys_still_wanted
from deadground.analysis.layout.stock import is_physical, matches, models_of, stamped
from deadground.analysis.progress import Progress, between, quietly
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Floats
from deadground.caching import cached_property
from deadground.errors import MapError
from deadground.limits import MAX_BALANCED, MAX_OBJECTIVES
from deadground.model.board import Board
from deadground.model.terrain.kits import Kit
from deadground.model.terrain.pieces import Piece
from deadground.rules.rulesets import checked_id
from deadground.rules.visibility import Segment
from deadground.text.words import percent

Density = Literal["sparse", "normal", "dense"]
DENSITIES: tuple[Density, ...] = get_args(Density)

# The share of the table that the pieces cover, as far as the kit reaches.
_COVERED: dict[Density, float] = {"sparse": 0.15, "normal": 0.25, "dense": 0.36}
# Counts, never the clock, so that a seed always gives the same map.
_TRIES = 450
# How many tries in a row may gain nothing.
_PATIENCE = 180
_PLACINGS = 4
_ROUNDS = 8
_CONFIRMATIONS = 4
_FRESH_STARTS = 4
_SKETCHES = 3
_MOST_MODELS = 160
# In points: faults that are not worth more tries, and those that another round is likely to mend.
_NEAR_ENOUGH = 1
_HOPEFUL = 8
# Two starts that both miss by this much show that the limits cannot be met.
_HOPELESS = 25
# A fresh estimate may find this many more points without another round.
_SURPRISE = 3
_SHIFTS = (-3, -2, -1, -1, 0, 0, 1, 1, 2, 3)
# The share of the table that may be far from any piece.
_BARE = 0.06
_STAND_IN_INCHES = 0.4
_LANE_SLACK_INCHES = 3


@dataclass(frozen=True, kw_only=True)
class Brief:
    """What sort of table is wanted. A map's own zones and objectives take the place of those asked for."""

    deployment: Deployment = "long-edges"
    symmetry: Symmetry = "asymmetric"
    density: Density = "normal"
    objectives: int = 3
    seed: int = 0


class _Aim(NamedTuple):
    """The estimate leaves room for its own error: it aims at this share of the `difference` that is allowed,
    and `margin` points inside each limit. Once the real check has corrected it, it needs less."""

    difference: float
    margin: float
    bareness: float


_FIRST_AIM = _Aim(0.55, 7, 60)
_LATER_AIM = _Aim(0.7, 4, 20)


class Candidate(NamedTuple):
    """`fairness` and `missed` are from the real check. `shortage` says if the kit ran out."""

    board: Board
    fairness: Fairness
    missed: list[Miss]
    broken_requirements: int = 0
    shortage: str = ""

    @property
    def is_fair(self) -> bool:
        return not self.fairness.uneven(self.board.allowed_difference)

    @property
    def meets_limits(self) -> bool:
        return not any(miss.is_set for miss in self.missed)

    @property
    def faults(self) -> tuple[int, float]:
        """Sorts the best first. Both are 0 where terrain can mend nothing that the check says."""
        missed = sum(miss.points for miss in self.missed if miss.is_set)
        return self.broken_requirements, unevenness(self.board, self.fairness) + missed

    @property
    def remarks(self) -> list[str]:
        """Each limit that it misses, with what was reached, and whether the kit ran out."""
        return [*(miss.finding.message for miss in self.missed), *filter(None, [self.shortage])]

    @property
    def most_exposed(self) -> float:
        """The greatest share of a zone that an enemy's sees."""
        return max(share for _, share in self.fairness.exposed)

    @property
    def summary(self) -> str:
        widest = max(self.fairness.measures, key=lambda measure: measure.spread)
        failings = {
            "Breaks a requirement": self.broken_requirements,
            "Unbalanced": not self.is_fair,
            "Misses a limit": not self.meets_limits,
        }
        verdict = next((words for words, fails in failings.items() if fails), None)
        exposure = f"zones up to {self.most_exposed:.0%} exposed"
        # An attack is not made even, so it is not called fair.
        if self.board.has_roles:
            return f"{verdict or 'Meets the limits'}: {exposure}"
        return f"{verdict or 'Fair'}: sides within {widest.spread:.0f} points; {exposure}"


def bare_table(kit: Kit, deployment: Deployment = "long-edges") -> Board:
    """An empty map at the kit's scale, with its limits for that deployment."""
    inch = kit.metres_per_inch
    width = kit.table[0]
    depth = kit.table[-1]
    board = Board.read(
        {
            "size": (width * inch, depth * inch),
            "metres_per_inch": inch,
            "length_unit": "inches",
            "grid": 12 * inch,
            "rules": checked_id(kit.rules),
            "checks": {"stand_in": {"radius": round(_STAND_IN_INCHES * inch, 3)}},
        }
    )
    return with_kit_limits(board, kit, deployment)


def with_kit_limits(board: Board, kit: Kit, deployment: Deployment) -> Board:
    """The kit's limits stand in for any that the map does not set. Its lane grows to one that can be met."""
    if (limits := kit.limits) is None:
        return board
    inch = board.metres_per_inch
    edge = deployments.longest_edge_lane(deployments.with_zones(board, deployment))
    usual = {
        "zone_exposed": limits.zone_exposed,
        "longest_lane": limits.longest_lane
        and max(limits.longest_lane, round(edge / inch) + _LANE_SLACK_INCHES) * inch,
        "objective_cover": limits.objective_cover,
        "widest_base": limits.widest_base and limits.widest_base * inch,
    }
    unset = {name: value for name, value in usual.items() if getattr(board.checks, name) is None}
    return board.replace(checks=board.checks.checked(**unset))


def cleared(board: Board, *, terrain: bool, zones: bool, objectives: bool) -> Board:
    """The map without those of its pieces, unless they are locked."""

    def goes(piece: Piece) -> bool:
        return (zones if piece.side else objectives) if piece.is_zone else terrain and is_physical(piece)

    kept = board.without([piece.id for piece in board.terrain if goes(piece) and not piece.locked])
    if terrain:
        kept = kept.replace(spot_heights=(), surveys=surveys_still_wanted(board))
    return kept.with_sides_of(board)


def generate(
    board: Board, kit: Kit, brief: Brief, progress: Progress = quietly, number: int = 0
) -> Candidate:
    """A table that adds the kit's pieces to what `board` has, within the limits of its `checks`.

    It is the first with no fault, or else the best of a few. Each `number` gives another.
    """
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
        # An objective that is left open at first has no room round it, and searching seldom makes any.
        for _ in range(_SKETCHES):
            layout = _Layout(board, kit, brief, chance)
            if layout.covers_objectives():
                break
        tried.append(layout.finished(share))
        if not any(tried[-1].faults) or (start and min(one.faults[1] for one in tried) > _HOPELESS):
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
        (lay_streets if is_town else lay_roads)(site)
        if chance.random() < 0.45:
            roads = list(site.placed)
            lay_stream(site)
            if site.placed[len(roads) :] and self._blocked():
                site.placed = roads
        standing = {model: count for model, count in site.stock.items() if not model.is_section}
        wanted = max(0.0, _COVERED[brief.density] * board.size[0] * board.size[1] - covered)
        owned = sum(model.footprint.area * count for model, count in standing.items())
        share = min(1, wanted / max(owned, 1e-9), _MOST_MODELS / max(sum(standing.values()), 1))
        self._shortage = ""
        if owned < wanted:
            most = percent((owned + covered) / (board.size[0] * board.size[1]))
            self._shortage = (
                f"The kit has no more pieces: it covers at most {most} of this table,"
                f" and {brief.density} terrain covers {percent(_COVERED[brief.density])}."
            )
        self._ways = site.placed
        self._features = features_for(site, share, is_town=is_town)
        self._built: list[list[Placed]] = [[] for _ in self._features]
        self._estimate = Estimate(Survey(board))
        self._build_all()
        if not any(self._built):
            raise MapError(
                _why_nothing_fits(kit, board, is_paired=image is not None, has_stock=bool(site.stock))
            )

    def _build_all(self) -> None:
        """The village comes first, then cover for the objectives, and screens go where they hide most."""
        site = self._site
        estimate = self._estimate
        margin = _FIRST_AIM.margin
        plans = list(enumerate(self._features))
        for number, feature in plans:
            if feature.build is village:
                self._built[number] = self._build(feature, self._built)
        cover = [(number, one) for number, one in plans if one.is_screen and one.models[0].is_cover]
        for place in estimate.open_objectives(estimate.of(site.pieces), margin):
            site.wanted = place
            for number, feature in reversed(cover):
                if not self._built[number] and (built := self._build(feature, self._built)):
                    self._built[number] = built
                    break
        for number, feature in plans:
            if feature.is_screen and not self._built[number]:
                self._built[number] = self._best_of_a_few(feature)
            site.wanted = None
            self._built[number] = self._built[number] or self._build(feature, self._built)

    def covers_objectives(self) -> bool:
        self._lay(self._built)
        return not self._estimate.open_objectives(self._estimate.of(self._site.pieces), 0)

    def _best_of_a_few(self, feature: SceneryPlan) -> list[Placed]:
        site = self._site
        self._lay(self._built)
        before = self._estimate.of(site.pieces)
        tried = []
        for number in range(_PLACINGS):
            is_aimed = number < _PLACINGS - 1
            site.wanted = (
                self._estimate.weak_place(before, _FIRST_AIM.margin, self._chance) if is_aimed else None
            )
            built = self._build(feature, self._built)
            tried.append((-_bulk(built), self._faults(self._estimate.of(site.pieces), _FIRST_AIM), built))
        return min(tried, key=lambda one: one[:2])[2]

    def _faults(self, guess: Guess, aim: _Aim) -> float:
        estimate = self._estimate
        # The usual limit on exposure is only advice, so it gets less effort.
        care = 0.4 if self._site.board.checks.zone_exposed is None else 1
        missed = care * estimate.exposure(guess, aim.margin).sum() + estimate.shortfall(guess, aim.margin)
        return float(estimate.unfairness(guess, aim.difference) + missed)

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

    def _blocked(self) -> int:
        """How many places the widest base cannot reach on the table as it is laid."""
        board = self._site.board
        if not board.checks.widest_base:
            return 0
        pieces = [piece.replace(id=str(number)) for number, piece in enumerate(self._site.pieces)]
        return len(list(blocked_ways(Survey(board.replace(terrain=tuple(pieces), turns=())))))

    def _changed(self, guess: Guess, aim: _Aim) -> list[list[Placed]] | None:
        """With one feature shifted a little, built again where it may help, or swapped with another."""
        chance = self._chance
        site = self._site
        first, second = chance.choices(range(len(self._features)), self._worth, k=2)
        built = list(self._built)
        old = built[first]
        built[first] = []
        luck = chance.random()
        places: dict[int, Floats | None] = {first: None}
        if old and luck < 0.45:
            self._lay(built)
            count = len(site.placed)
            if not site.put_shifted(old, chance.choice(_SHIFTS), chance.choice(_SHIFTS)):
                return None
            built[first] = site.placed[count:]
            return built
        if self._features[first].is_screen and luck < 0.9:
            if luck < 0.6 and old and built[second] and self._features[second].is_screen:
                places = {first: built[second][0].at, second: old[0].at}
                built[second] = []
            else:
                places[first] = self._estimate.weak_place(guess, aim.margin, chance)
        for number, place in places.items():
            site.wanted = place
            built[number] = self._build(self._features[number], built)
            if _bulk(built[number]) < 0.9 * _bulk(self._built[number]):
                return None
        return built

    @cached_property
    def _worth(self) -> list[float]:
        """How often to try each feature. Large screens change most, and the village stays."""

        def girth(feature: SceneryPlan) -> float:
            return math.sqrt(sum(one.footprint.area for one in feature.models)) / self._site.inch

        return [
            (one.build is not village) * (2 + one.is_screen * girth(one)) or 1e-9 for one in self._features
        ]

    def _improve(self, aim: _Aim, progress: Progress) -> None:
        site = self._site

        def others() -> float:
            return aim.bareness * max(0, site.bareness() - _BARE) + BLOCKED_POINTS * self._blocked()

        self._lay(self._built)
        best = self._estimate.of(site.pieces)
        faults = self._faults(best, aim)
        least = faults + others()
        gained = 0
        for done in range(_TRIES):
            progress(done / _TRIES)
            # Bare ground alone is not worth a long search.
            patience = _PATIENCE if faults >= _NEAR_ENOUGH or least >= BLOCKED_POINTS else _PATIENCE // 10
            if least < _NEAR_ENOUGH or done - gained > patience:
                break
            if built := self._changed(best, aim):
                self._lay(built)
                guess = self._estimate.of(site.pieces)
                if (found := self._faults(guess, aim)) < least and (total := found + others()) < least:
                    faults = found
                    least = total
                    best = guess
                    gained = done
                    self._built = built

    def _settled(self, aim: _Aim, progress: Progress) -> tuple[Survey, tuple[Segment | None, ...]]:
        """A table for the real check, and its real lanes, which are much quicker to find than its shares."""
        for done in range(_ROUNDS):
            self._improve(aim, between(progress, 1 - 0.4**done, 1 - 0.4 ** (done + 1)))
            survey = Survey(self._board())
            pieces = self._site.pieces
            expected = self._estimate.of(pieces)
            if aim is _FIRST_AIM:
                # The search has found the gaps between the estimate's posts, so they are placed afresh.
                self._estimate = Estimate(survey, self._estimate)
                is_worse = (
                    self._faults(self._estimate.of(pieces), aim) > self._faults(expected, aim) + _SURPRISE
                )
                if is_worse and done < _ROUNDS // 2:
                    continue
            lanes = tuple(lanes_of(survey)) if survey.board.checks.longest_lane else ()
            long = next((lane for lane in lanes if is_too_long(survey.board, lane)), None)
            # If the estimate sees lanes that it cannot close, more of them will not help.
            if long is None or len(expected.lanes):
                break
            self._estimate.add_lane(pieces, long)
        return survey, lanes

    def finished(self, progress: Progress) -> Candidate:
        """The best that the real check confirms. It stops when a round mends less than half of the rest."""
        tried: list[Candidate] = []
        for done in range(_CONFIRMATIONS):
            stage = between(progress, 1 - 0.5**done, 1 - 0.5 ** (done + 1))
            aim = _LATER_AIM if done else _FIRST_AIM
            survey, lanes = self._settled(aim, between(stage, 0, 0.6))
            if tried and survey.game == tried[-1].board:
                break
            board = survey.game
            fair = replace(fairness(survey, between(stage, 0.6, 1), with_lanes=False), lanes=lanes)
            outcomes = check_requirements(
                Survey(board.replace(must=tuple(self._holding))), between(stage, 1, 1)
            )
            broken = sum(not outcome.holds for outcome in outcomes)
            tried.append(Candidate(board, fair, missed_limits(survey, fair), broken, self._shortage))
            points = [one.faults[1] for one in tried]
            if not points[-1] or (done and points[-1] > max(_HOPEFUL, points[-2] / 2)):
                break
            self._estimate.correct(self._site.pieces, fair)
        return min(tried, key=lambda one: one.faults)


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
