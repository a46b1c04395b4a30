"""The designer's questions about an attack, each answered in words and with a picture."""

import math
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import shapely

from deadground.analysis.attack.approaches import Approach, quickest_ways
from deadground.analysis.attack.defence import Defence, defence_of
from deadground.analysis.attack.pictures import (
    Picture,
    approach_picture,
    post_picture,
    quickest_picture,
    reach_picture,
    uncovered_picture,
)
from deadground.analysis.attack.setting import Mover, Setting, setting_of
from deadground.analysis.progress import Progress, quietly
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.model.geometry import polygons_of
from deadground.model.scenario.checks import AttackRequirement, Troops
from deadground.model.terrain.pieces import Piece
from deadground.rules.going.going import going_for
from deadground.text.words import capital, percent

BY = {None: "", "foot": " on foot", "vehicles": " by vehicle"}
# A requirement that is taken from an answer leaves room for small edits, in steps of this percentage.
_STEP = 5


class Answer(NamedTuple):
    """`requirements` are those that would keep it so, or put it right."""

    question: str
    words: str
    picture: Picture
    requirements: tuple[AttackRequirement, ...]
    data: dict[str, Any]


class Attack:
    """A map's attack. Each search is made when it is first needed. A `MapError` says what the map lacks."""

    def __init__(self, survey: Survey, progress: Progress = quietly) -> None:
        self.survey = survey
        self.setting: Setting = setting_of(survey)
        self._progress = progress

    @property
    def defence(self) -> Defence:
        return defence_of(self.setting, self._progress)

    def label(self, objective: Piece) -> str:
        return self.survey.board.label_of(objective)

    def when(self, turn: int) -> str:
        """Such as "on turn 5 of 8"."""
        length = self.setting.length
        return f"on turn {turn}{f' of {length}' if length else ''}" if turn else "from the start"

    def quickest(self, objective: Piece, by: Troops | None = None) -> Approach | None:
        """The attacker's, with those troops or else with any that it fields."""
        return _first(among(quickest_ways(self.setting, self.setting.attacker), objective, by))

    def race(self, objective: Piece) -> tuple[bool, Answer]:
        """Whether the attacker can be there before the defender, and the answer that says so."""
        board = self.survey.board
        ways = {
            role: _first(among(quickest_ways(self.setting, force), objective))
            for role, force in (("defender", self.setting.defender), ("attacker", self.setting.attacker))
            if not (force.ground & self.setting.ground_of(objective)).area
        }
        turns = {"defender": self.setting.defender.delay, "attacker": self.setting.attacker.delay}
        turns = {role: turn for role, turn in turns.items() if role not in ways}
        turns |= {role: way.turn for role, way in ways.items() if way}
        is_tied = bool(turns.get("attacker")) and turns["attacker"] == turns.get("defender")
        order = ["defender", "attacker"]
        if is_tied and board.first_side in board.sides_as("attacker"):
            order.reverse()
        order.sort(key=lambda role: turns.get(role, math.inf))
        told = (
            f"the {role} is there {self.when(turns[role])}"
            if role in turns
            else f"the {role} cannot get there"
            for role in order
        )
        words = capital(", and ".join(told)) + (f". The {order[0]} goes first." if is_tied else ".")
        title = f"{capital(self.label(objective))}: who is first"
        is_lost = order[0] == "attacker" and self.setting.is_in_time(turns["attacker"])
        return is_lost, Answer(
            title,
            words,
            quickest_picture(title, filter(None, ways.values())),
            (AttackRequirement(attack="defender-first", target=objective.id),),
            {"about": "race", "objective": objective.id} | {role: turns.get(role) for role in order},
        )

    def cut_off(self, objective: Piece, by: Troops | None) -> Picture:
        """The ground that the attacker can get to."""
        movers = self.setting.attacker.movers
        parts = [
            part
            for mover in movers
            if _is_meant(mover, by)
            for part in polygons_of(going_for(self.survey.context, mover.unit).free_ground(self.survey.table))
            if part.intersects(mover.origin)
        ]
        title = f"{self.label(objective)}{BY[by]}"
        return reach_picture(title, shapely.union_all(parts), self.setting.ground_of(objective))

    def approach(self, objective: Piece, mover: Mover) -> Answer:
        by = mover.troops
        title = f"{capital(self.label(objective))}{BY[by]}"
        data: dict[str, Any] = {"about": "approach", "objective": objective.id, "by": by}
        reached = AttackRequirement(attack="reached", target=objective.id, by=by)
        aside = "" if mover.is_fielded else f" The attacker has no {by} that can move."
        best = _first(among(self.defence.approaches, objective, by))
        if not (best and (quickest := self.quickest(objective, by))):
            words = f"There is no way through.{aside}"
            return Answer(title, words, self.cut_off(objective, by), (reached,), data | {"turn": None})
        way = best.way
        words = f"Arrives {self.when(best.turn)}; {way.seen_in_words(self.survey.board)}."
        words = words if way.length else f"It is there {self.when(best.turn)}."
        if quickest.turn < best.turn:
            words += f" The quickest way arrives on turn {quickest.turn}."
        most = min(100, (int(exposed_percent(best)) // _STEP + 2) * _STEP)
        requirements = (
            reached,
            reached.replace(attack="covered", percent=most),
            reached.replace(attack="watched"),
        )
        data |= {"turn": best.turn, "quickest_turn": min(quickest.turn, best.turn), "points": way.points}
        data |= {name: round(getattr(way, name), 1) for name in ("length", "cost", "exposed")}
        return Answer(title, words + aside, approach_picture(title, best, self.defence), requirements, data)

    def posts(self) -> Iterator[Answer]:
        for number, post in enumerate(self.defence.posts):
            place = self.survey.place_words(post.unit.at)
            words = f"From {place} it sees {percent(post.share)} of the approaches"
            if number:
                words += f", and adds {percent(post.gain)}"
            yield Answer(
                f"Post {post.letter}: {post.unit.label}" if self.setting.garrison else post.unit.label,
                f"{words}.",
                post_picture(post),
                (AttackRequirement(attack="no-commanding-post"),),
                {"about": "post", "at": post.unit.at, "share": round(post.share, 4)},
            )

    def uncovered(self) -> Answer:
        share = self.defence.share
        least = max(0, (int(100 * share) // _STEP - 1) * _STEP)
        return Answer(
            "Uncovered approaches",
            f"The posts see {percent(share)} of the approaches, and leave {percent(1 - share)} uncovered.",
            uncovered_picture(self.defence),
            (AttackRequirement(attack="posts-cover", percent=least),),
            {"about": "uncovered", "share": round(1 - share, 4)},
        )

    def answers(self) -> Iterator[Answer]:
        for objective in self.setting.objectives:
            yield from (self.approach(objective, mover) for mover in self.setting.attacker.movers)
            yield self.race(objective)[1]
        yield from self.posts()
        yield self.uncovered()


class Answers(NamedTuple):
    """If there are none, `lacks` says why."""

    rows: tuple[Answer, ...] = ()
    lacks: str = ""


def answers_for(survey: Survey, progress: Progress = quietly) -> Answers:
    """Empty for a map with no roles."""
    if not survey.board.has_roles:
        return Answers()
    try:
        return Answers(tuple(Attack(survey, progress).answers()))
    except MapError as error:
        return Answers(lacks=f"The attack is not judged: {error}.")


def _is_meant(mover: Mover, by: Troops | None) -> bool:
    return mover.troops == by if by else mover.is_fielded


def among(approaches: Sequence[Approach], objective: Piece, by: Troops | None = None) -> list[Approach]:
    """Those to the objective, by those troops or else by any that are fielded."""
    return [one for one in approaches if one.objective.id == objective.id and _is_meant(one.mover, by)]


def _first(approaches: Sequence[Approach]) -> Approach | None:
    return min(approaches, key=attrgetter("turn"), default=None)


def exposed_percent(approach: Approach) -> float:
    return 100 * approach.way.exposed / (approach.way.length or 1)
