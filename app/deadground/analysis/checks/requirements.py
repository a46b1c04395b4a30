"""Checks the designer's requirements of who must, or must not, see and hear whom, and of the attack."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from deadground.analysis.attack.answers import Attack
from deadground.analysis.attack.demands import demand_in_words, judge_demand
from deadground.analysis.attack.pictures import Picture
from deadground.analysis.progress import Progress, quietly, stages, tracked
from deadground.analysis.sampling.survey import Survey, conditions_in_words
from deadground.errors import MapError, located
from deadground.model.board import Board, Thing
from deadground.model.forces.units import Unit
from deadground.model.scenario.checks import AnyRequirement, AttackRequirement, Requirement
from deadground.model.terrain.pieces import Piece
from deadground.model.turns.timeline import every_unit
from deadground.rules.verdict import Verdict, why
from deadground.rules.visibility import Party, Segment, find_line, judge
from deadground.rules.wording.sound import silence
from deadground.text.lengths import counted
from deadground.text.words import capital, quoted


class _Contact(NamedTuple):
    observer: Thing
    target: Thing
    line: Segment
    distance: float


class Outcome(NamedTuple):
    """`faults` is empty if the requirement holds. `line` shows why it holds or fails, where one line can."""

    requirement: AnyRequirement
    faults: tuple[str, ...]
    line: Segment | None
    picture: Picture | None = None

    @property
    def holds(self) -> bool:
        return not self.faults


def requirements_met(outcomes: Sequence[Outcome]) -> str:
    """Such as "3 of 4 requirements met"."""
    return f"{sum(outcome.holds for outcome in outcomes)} of {counted(len(outcomes), 'requirement')} met"


def end_label(board: Board, name: str) -> str:
    return board.label_of(thing) if (thing := board.find(name)) else board.group(name).label


def _sensing_in_words(board: Board, requirement: Requirement) -> str:
    asked = [
        (verb, wanted)
        for verb, wanted in (("see", requirement.seen), ("hear", requirement.heard))
        if wanted is not None
    ]
    verbs = " and ".join(f"must {verb}" if wanted else f"must not {verb}" for verb, wanted in asked)
    observer, target = (end_label(board, end) for end in (requirement.observer, requirement.target))
    return f"{observer} {verbs} {target}"


def requirement_in_words(board: Board, requirement: AnyRequirement) -> str:
    """Such as "Panther must not see T-34 (weather fog)"."""
    if isinstance(requirement, AttackRequirement):
        asked = demand_in_words(board, requirement)
    else:
        asked = _sensing_in_words(board, requirement)
    when = (
        ""
        if requirement.turn is None
        else f" on turn {requirement.turn}"
        if requirement.turn
        else " at the start"
    )
    return f"{asked}{when}" + (
        f" ({conditions_in_words(requirement.conditions, board.scale)})" if requirement.conditions else ""
    )


def check_requirements(survey: Survey, progress: Progress = quietly) -> list[Outcome]:
    return [
        check_requirement(survey, requirement, stage)
        for requirement, stage in stages(survey.board.must, progress)
    ]


def _absent(survey: Survey, requirement: Requirement, name: str) -> list[str]:
    """A unit that is off the table on this turn neither sees nor is seen."""
    if not any(name in (unit.id, unit.group) for unit in every_unit(survey.game)):
        return [f"There is no unit or zone {quoted(name)}."]
    return (
        [f"{end_label(survey.game, name)}: not on the table then."]
        if requirement.seen or requirement.heard
        else []
    )


def check_requirement(survey: Survey, requirement: AnyRequirement, progress: Progress = quietly) -> Outcome:
    with located(requirement_in_words(survey.board, requirement)):
        survey = survey.on_turn(requirement.turn)
    if isinstance(requirement, AttackRequirement):
        return _of_attack(survey.under(requirement.conditions), requirement, progress)
    ends = {name: things_at(survey.board, name) for name in (requirement.observer, requirement.target)}
    if missing := [name for name, things in ends.items() if not things]:
        return Outcome(
            requirement,
            tuple(fault for name in missing for fault in _absent(survey, requirement, name)),
            None,
        )
    observers = ends[requirement.observer]
    targets = ends[requirement.target]
    survey = survey.under(requirement.conditions)
    faults = []
    shown = None
    for (wanted, by_ear), stage in stages(((requirement.seen, False), (requirement.heard, True)), progress):
        if wanted is not None:
            contact = _first_contact(survey, observers, targets, by_ear, stage)
            line = contact and contact.line
            if (contact is not None) != wanted:
                faults.append(
                    _sensed(survey, contact, by_ear, requirement)
                    if contact
                    else _missed(survey, observers, targets, by_ear)
                )
                shown = line
            shown = shown or line
    observer, target = _by_distance(survey, observers, targets)[0]
    if isinstance(observer, Unit) and isinstance(target, Unit):
        shown = shown or Segment(observer.at, target.at)
    return Outcome(requirement, tuple(faults), shown)


def _of_attack(survey: Survey, requirement: AttackRequirement, progress: Progress) -> Outcome:
    try:
        holds, words, picture = judge_demand(Attack(survey, progress), requirement)
    except MapError as error:
        return Outcome(requirement, (f"{capital(str(error))}.",), None)
    return Outcome(requirement, () if holds else (words,), None, picture)


def things_at(board: Board, name: str) -> Sequence[Thing]:
    """A group's members, or one unit or zone."""
    thing = board.find(name)
    return [thing] if isinstance(thing, Unit) or (thing and thing.is_zone) else board.members.get(name, [])


def _by_distance(
    survey: Survey, observers: Sequence[Thing], targets: Sequence[Thing]
) -> list[tuple[Thing, Thing]]:
    starts, ends = (
        np.array([_party(survey, one).places for one in things], object) for things in (observers, targets)
    )
    pairs = list(product(observers, targets))
    return [
        pairs[place] for place in np.argsort(shapely.distance(starts[:, None], ends).ravel(), kind="stable")
    ]


def _first_contact(
    survey: Survey, observers: Sequence[Thing], targets: Sequence[Thing], by_ear: bool, progress: Progress
) -> _Contact | None:
    """A group senses what any member does, and is sensed if any member is."""
    if not by_ear and (watching := _units(observers)) and (watched := _units(targets)):
        for unit in tracked(watching, progress):
            for other, verdict in zip(
                watched, judge(survey.context, unit, watched, explain=False), strict=True
            ):
                if verdict.seen:
                    return _Contact(unit, other, _line_of(verdict, unit, other), verdict.distance)
        return None
    for observer, target in tracked(_by_distance(survey, observers, targets), progress):
        if line := find_line(survey.context, _party(survey, observer), _party(survey, target), by_ear=by_ear):
            return _Contact(observer, target, line, line.length)
    return None


def _units(things: Sequence[Thing]) -> list[Unit]:
    return [thing for thing in things if isinstance(thing, Unit)]


def _line_of(verdict: Verdict, observer: Unit, target: Unit) -> Segment:
    start, end = verdict.line or (observer.at, target.at)
    return Segment((start[0], start[1]), (end[0], end[1]))


def _sensed(survey: Survey, contact: _Contact, by_ear: bool, requirement: Requirement) -> str:
    """Names the place in a zone, or the member of a group."""
    observer, target, line, distance = contact
    scale = survey.context.scale
    place = survey.place_words
    subject = "It" if target.id == requirement.target else target.label
    end = f" at {place(line.end)}" if isinstance(target, Piece) else ""
    start = f" from {place(line.start)}" if isinstance(observer, Piece) else ""
    member = "" if observer.id == requirement.observer else f" by {observer.label}"
    return (
        f"{subject} is {'heard' if by_ear else 'seen'}{end}{start}{member}, {scale.for_play(distance)} away."
    )


def _missed(survey: Survey, observers: Sequence[Thing], targets: Sequence[Thing], by_ear: bool) -> str:
    sensed = "heard" if by_ear else "seen"
    sound = survey.context.sound
    observer, target = _by_distance(survey, observers, targets)[0]
    if by_ear and sound is None:
        return "These rules have no sound."
    if (
        by_ear
        and sound
        and (silent := silence(sound, target if isinstance(target, Unit) else survey.stand_in))
    ):
        return silent.text
    if isinstance(observer, Unit) and isinstance(target, Unit):
        verdict = judge(survey.context, observer, [target])[0]
        cause = why(verdict, "unheard" if by_ear else None) or f"It is not {sensed}."
        is_pair = len(observers) == len(targets) == 1
        return cause if is_pair else f"No model is {sensed}. From {observer.label} to {target.label}: {cause}"
    if isinstance(observer, Piece):
        return f"It is {sensed} from no point of {survey.board.label_of(observer)}."
    return f"No point of it is {sensed}."


def _party(survey: Survey, thing: Thing) -> Party:
    return Party(thing) if isinstance(thing, Unit) else survey.anywhere_in([thing])
