"""Lays smoke where it most cuts the exposure of a route.

A stretch is hidden only when every line to it is cut. Clouds are tried on a plan of those lines, and each
that is chosen is put to the rules, since a line may pass over it.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from deadground.analysis.advice.smoke_lines import HinderedLines, Lines, lines_to_screen
from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.ways import Way, judged, turns_in_words
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.arrays import NO_INDICES, Bools, Floats, Ints, indices_of
from deadground.checkpoints import checkpoint
from deadground.errors import MapError
from deadground.limits import MAX_COORDINATE, MAX_ROUNDS, MAX_TURNS
from deadground.model.board import Board
from deadground.model.edits.rounds import ROUNDS, round_at
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.model.ids import IdMaker
from deadground.model.scenario.turn import Turn
from deadground.model.terrain.pieces import Piece
from deadground.model.turns.timeline import drift_in
from deadground.rules.visibility import sees
from deadground.text.lengths import counted
from deadground.text.words import quoted

_TRIED = 900
_STARTS = 6
_MOST_CORRECTIONS = 10
# A line that passes over a cloud is taken to pass over any within this share of its length from there.
_ALIKE = 0.2
# A line is cut if it passes within this share of a cloud's radius from its middle.
_CORE = 0.97
_CLOSER = np.mgrid[-1:1:7j, -1:1:7j].reshape(2, -1).T


class Laid(NamedTuple):
    """A cloud, and how many turns from now it is laid."""

    step: int
    piece: Piece


class Screen(NamedTuple):
    clouds: tuple[Laid, ...]
    before: Way
    after: Way

    def turn_of(self, cloud: Laid) -> int:
        return self.before.first_turn + cloud.step - 1

    def in_words(self, board: Board) -> str:
        """Such as "2 rounds, on turns 1 and 2: seen for 120 m instead of 640 m"."""
        show = board.scale.roughly
        if not self.clouds:
            return (
                "Smoke would hide none of this route" if self.before.exposed else "This route is never seen"
            )
        when = turns_in_words(set(map(self.turn_of, self.clouds)))
        seen = f"seen for {show(self.after.exposed)}" if self.after.exposed else "never seen"
        return (
            f"{counted(len(self.clouds), 'round')}, on {when}: {seen} instead of {show(self.before.exposed)}"
        )


def with_clouds(game: Board, turn: int, clouds: Iterable[Laid]) -> Board:
    """The game with each cloud added on its turn, counted on from `turn`."""
    for step, piece in clouds:
        piece = piece.replace(id=IdMaker(game.taken_ids | game.ids_in_game).claim(piece.id))
        turns = [*game.turns, *[Turn.model_construct()] * (turn + step - len(game.turns))]
        if len(turns) > MAX_TURNS:
            raise MapError(f"the smoke would be laid after turn {MAX_TURNS}, which is the limit")
        entry = turns[turn + step - 1]
        turns[turn + step - 1] = entry.with_added([*entry.added, piece])
        game = game.replace(turns=tuple(turns))
    return game


def _with_smoke(forecast: Forecast, clouds: Sequence[Laid]) -> Forecast:
    """Time passes in it, even on a map that has no turns yet, since smoke drifts and clears."""
    outlook = forecast.outlook
    game = with_clouds(forecast.context.board.replace(turns=outlook.turns), 0, clouds)
    avoided = forecast.avoided.id if forecast.avoided else None
    return Forecast(forecast.context, outlook._replace(turns=game.turns, is_timeless=False), avoided)


class _Clouds:
    """The clouds that are tried, and the marks that each covers."""

    def __init__(self, forecast: Forecast, unit: Unit, lines: Lines, width: float) -> None:
        self._forecast = forecast
        self._unit = unit
        self._lines = lines
        self._width = width
        self._lasts = ROUNDS["smoke"].lasts
        boards = (forecast.context_on(step).board for step in range(1, lines.step.max() + 1))
        drifts = [drift_in(board.conditions, board.turn_minutes) for board in boards]
        # By step, how far the wind has carried smoke since the first.
        self._blown = np.cumsum([(0, 0), (0, 0), *drifts], axis=0)
        self.places = np.zeros((0, 2))
        self.steps = NO_INDICES
        self.cuts = np.zeros((0, len(lines.marks.step)), bool)
        self._shares = np.zeros(self.cuts.shape, np.float32)
        self._verified: set[int] = set()
        random = np.random.default_rng(0)
        line = random.integers(len(lines.step), size=_TRIED)
        # Most are near one end or the other, where lines crowd together.
        share = random.beta(0.35, 0.6, _TRIED)[:, None]
        at = (
            lines.starts[line]
            + share * (lines.ends - lines.starts)[line]
            + random.normal(0, width / 6, (_TRIED, 2))
        )
        needed = np.unique(lines.step)
        steps = needed[needed.searchsorted(lines.step[line] - random.integers(self._lasts, size=_TRIED))]
        self.add(at - (self._blown[lines.step[line]] - self._blown[steps]), steps)

    def add(self, places: Floats, steps: Ints) -> None:
        marks = self._lines.marks
        places = places.clip(0, self._forecast.context.board.size)
        # Marks are moved against the wind, in place of moving the clouds with it.
        starts = (marks.starts - self._blown[marks.step]).astype(np.float32)
        across, down = (marks.ends - marks.starts).astype(np.float32).T
        x, y = (
            (places - self._blown[steps]).astype(np.float32)[:, None, axis] - starts[:, axis]
            for axis in (0, 1)
        )
        shares = ((x * across + y * down) / np.maximum(across**2 + down**2, 1e-9)).clip(0, 1)
        core = _CORE * self._width / 2 - marks.at_start - shares * (marks.at_end - marks.at_start)
        is_near = (x - shares * across) ** 2 + (y - shares * down) ** 2 < core * abs(core)
        age = marks.step - steps[:, None]
        self.places = np.r_[self.places, places]
        self.steps = np.r_[self.steps, steps]
        self.cuts = np.r_[self.cuts, is_near & (age >= 0) & (age < self._lasts)]
        self._shares = np.r_[self._shares, shares]

    def look_closer(self, chosen: Sequence[int], share: float) -> None:
        around = self.places[list(chosen), None] + _CLOSER * self._width * share
        self.add(around.reshape(-1, 2), self.steps[list(chosen)].repeat(len(_CLOSER)))

    def laid(self, cloud: int) -> Laid:
        [at] = as_ring(self.places[cloud].round(2))
        board = self._forecast.context.board
        return Laid(int(self.steps[cloud]), round_at(board, "smoke", at, self._width, self._unit.side))

    def verify(self, cloud: int) -> bool:
        """Puts a cloud to the rules, and returns whether it cuts fewer lines than was thought."""
        # Hindered lines have been put to the rules already.
        if cloud in self._verified or isinstance(self._lines, HinderedLines):
            return False
        self._verified.add(cloud)
        lines = self._lines
        smoked = _with_smoke(self._forecast, [self.laid(cloud)])
        is_open = np.zeros(len(lines.step), bool)
        for step in np.unique(lines.step[self.cuts[cloud]]).tolist():
            watch = smoked.watch_on(step, self._unit)
            for context, watchers in watch.lookouts:
                for watcher in watchers:
                    own = indices_of(self.cuts[cloud] & (lines.step == step) & (lines.watcher == watcher.id))
                    is_open[own] = sees(context, watcher, watch.walker, lines.ends[own])
        missed = indices_of(is_open)
        is_alike = abs(self._shares[:, missed] - self._shares[cloud, missed]) <= _ALIKE
        is_alike[list(self._verified - {cloud})] = False
        self.cuts[:, missed] &= ~is_alike
        return bool(len(missed))


def _chosen(lines: Lines, cuts: Bools, rounds: int) -> list[int]:
    """Greedily from several first clouds, and then by moving one at a time. Useless ones are left out."""

    def cut_by(clouds: Sequence[int]) -> Bools:
        return np.asarray(cuts[list(clouds)].any(axis=0))

    def best_with(clouds: Sequence[int]) -> int:
        checkpoint()
        return int(lines.hidden(cuts | cut_by(clouds)).argmax())

    firsts = [best_with([])]
    # Each of the other starts cuts the most lines that no earlier start does.
    for _ in range(_STARTS - 1 if rounds > 1 else 0):
        firsts.append(int((cuts & ~cut_by(firsts)).sum(axis=1).argmax()))
    options = []
    for first in dict.fromkeys(firsts):
        chosen = [first]
        while len(chosen) < rounds and lines.whole(cut_by(chosen)) < len(lines.first):
            chosen.append(best_with(chosen))
        for _ in range(len(chosen) if chosen[1:] else 0):
            chosen = [*chosen[1:], best_with(chosen[1:])]
        for cloud in chosen[::-1]:
            fewer = chosen.copy()
            fewer.remove(cloud)
            if lines.whole(cut_by(fewer)) == lines.whole(cut_by(chosen)):
                chosen = fewer
        options.append(chosen)
    return max(options, key=lambda chosen: (lines.whole(cut_by(chosen)), -len(chosen)))


def best_screen(
    forecast: Forecast, unit: Unit, rounds: int, width: float, progress: Progress = quietly
) -> Screen:
    if not unit.route:
        raise MapError(f"{unit.label} has no route to screen")
    if not 0 < rounds <= MAX_ROUNDS:
        raise MapError(f"rounds: must be from 1 to {MAX_ROUNDS}, not {quoted(rounds)}")
    if not 0 < width <= MAX_COORDINATE:
        raise MapError(f"width: must be more than 0 and at most {MAX_COORDINATE:,} m, not {quoted(width)}")
    forecast = _with_smoke(forecast, ())
    before = judged(forecast, unit)
    if not before.exposed:
        return Screen((), before, before)
    progress(0.25)
    lines = lines_to_screen(forecast, unit, before)
    clouds = _Clouds(forecast, unit, lines, width)
    chosen = _chosen(lines, clouds.cuts, rounds)
    closer = [1 / 8, 1 / 2]
    for _ in tracked(range(_MOST_CORRECTIONS), between(progress, 0.4, 0.75)):
        if not sum(map(clouds.verify, chosen)):
            if not (closer and chosen):
                break
            clouds.look_closer(chosen, closer.pop())
        chosen = _chosen(lines, clouds.cuts, rounds)
    laid = tuple(sorted(map(clouds.laid, chosen), key=attrgetter("step")))
    after = judged(_with_smoke(forecast, laid), unit)
    return (
        Screen(laid, before, after) if after.exposed < before.exposed - 1e-3 else Screen((), before, before)
    )
