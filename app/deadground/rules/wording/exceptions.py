"""Why each thing that stands above a line does not block it.

They are found by plain geometry, with no exemptions, so a rule that lets sight past cannot go unmentioned.
"""

from collections.abc import Iterator
from itertools import starmap

import numpy as np

from deadground.arrays import pick, rows_at, stacked
from deadground.limits import TOLERANCE
from deadground.model.terrain.types import Effect
from deadground.rules.facts import obstacles
from deadground.rules.facts.barriers import barriers_on, lining_until, near_until
from deadground.rules.facts.blockers import Blocker, Hits, hits_on
from deadground.rules.facts.crests import crest_of
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.facts.in_out import is_exempt
from deadground.rules.facts.low_areas import low_areas
from deadground.rules.facts.selective import affects_observer
from deadground.rules.facts.stretches import own_stretch
from deadground.rules.part import JudgedLine
from deadground.rules.parts.relief.base import Relief
from deadground.rules.parts.relief.true import TrueRelief
from deadground.rules.wording.steps import Step, blocker_name, subjects
from deadground.text.grammar import Subject, subject
from deadground.text.words import all_of

_MOST_NAMED = 4


@cached_fact
def _hits(lines: Sightlines) -> Hits:
    """All that stands above each line, in order of ray."""
    spans = lines.spans
    crossed = barriers_on(lines)
    solid = Effect.BUILDING | Effect.IN_OUT
    only_hinders = lines.parameters.word("foliage.use") == "hindrance"
    areas = spans.passages(solid if only_hinders else solid | Effect.CLOSE).split(spans.straight_runs)[1]
    groups = (
        obstacles.ground(lines),
        obstacles.standing(lines, areas),
        obstacles.smoke(lines),
        obstacles.thin(crossed, crossed.span),
    )
    hits = stacked([hits_on(lines, group) for group in groups])
    return rows_at(hits, hits.ray.argsort())


def _above(lines: Sightlines, ray: int) -> Iterator[Blocker]:
    hits = _hits(lines)
    own = slice(*hits.ray.searchsorted([ray, ray + 1]))
    return starmap(Blocker, zip(*(column[own].tolist() for column in hits[1:]), strict=True))


def exceptions(relief: Relief, judged: JudgedLine) -> list[Step]:
    """For a line that is not blocked."""
    ray = judged.lines.profile.ray.item(judged.span)
    names: dict[str, dict[str, None]] = {}
    reasons = [(thing.piece, _reason(relief, judged, thing)) for thing in sorted(_above(judged.lines, ray))]
    for piece, reason in (*reasons, *_ignored(judged, ray)):
        names.setdefault(reason, {})[blocker_name(relief.board, piece)] = None
    return [
        Step(f"Exception: {subject(_listed(list(named)))('is')} in the way, but {reason}.", "exception")
        for reason, named in names.items()
    ]


def _listed(names: list[str]) -> str:
    return all_of(names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], "more"])


def _ignored(judged: JudgedLine, ray: int) -> Iterator[tuple[int, str]]:
    whole = judged.lines.whole_profile
    terrain = judged.lines.board.terrain
    if whole is judged.lines.profile:
        return
    crossed = [
        {
            *each.passages.piece[each.ray[each.passages.first] == ray],
            *each.line_piece[each.ray[each.line_span] == ray],
        }
        for each in (whole, judged.lines.profile)
    ]
    observer, target = subjects(judged)
    for piece in sorted(crossed[0] - crossed[1]):
        if (kind := terrain[piece].type).has_height:
            hides_others = affects_observer(judged.observer, kind)
            yield (
                piece,
                f"that terrain does not hide {target.name}"
                if hides_others
                else f"{observer('ignores')} that terrain",
            )


def _reason(relief: Relief, judged: JudgedLine, thing: Blocker) -> str:
    if not judged.length:
        return "the two are in the same place"
    table = judged.lines.spans.table
    parameters = relief.parameters
    terrain = relief.board.terrain[thing.piece].type if thing.piece >= 0 else None
    is_true = isinstance(relief, TrueRelief)
    is_in_out = terrain and table.having(Effect.IN_OUT)[thing.piece]
    is_soft = terrain and (terrain.is_close or terrain.is_smoke or terrain.soft)
    if is_soft and is_true and parameters.flag("relief.solid_only") and not is_in_out:
        return "under these rules only ground, buildings and walls block"
    if terrain and terrain.is_barrier:
        reason = _at_barrier(judged, thing, is_true)
    else:
        found = (
            _own_ground(judged, who, end, thing) if thing.is_ground else _inside(judged, who, end, thing)
            for who, (_, end) in zip(subjects(judged), judged.ends(), strict=True)
        )
        reason = next(filter(None, found), None)
    if reason is None and terrain and low_areas(judged.lines)[thing.piece]:
        return "it is low enough for the units' own heights to count, and they see over it"
    if reason is None and not is_true and parameters.word("relief.chart") == "printed":
        return "by the printed chart its dead ground falls short"
    return reason or "it only grazes the line"


def _own_ground(judged: JudgedLine, who: Subject, end: End, thing: Blocker) -> str | None:
    if (
        abs(judged.of(end.height) - thing.top) > TOLERANCE
        and abs(judged.of(end.ground) - thing.top) > TOLERANCE
    ):
        return None
    crest = crest_of(end)
    if judged.of(crest.at_crest) or judged.of(crest.turret_down):
        return f"{who('is')} at the crest, where {who.its} own ground does not block"
    is_open = end.parameters.word("relief.own_ground") == "open"
    return f"{who('stands')} on it, and a hill's top counts as a gentle slope" if is_open else None


def _inside(judged: JudgedLine, who: Subject, end: End, thing: Blocker) -> str | None:
    lines = judged.lines
    spans = judged.lines.spans
    if spans.table.having(Effect.IN_OUT)[thing.piece]:
        is_within = is_exempt(lines, end, np.array([thing.piece]), np.array([judged.span]))[0]
        return f"{who('is')} within it, and it is seen into and out of" if is_within else None
    own = judged.span_of(end)
    if spans.table.having(Effect.BUILDING)[thing.piece]:
        passages = spans.passages(Effect.BUILDING)
        holds = (passages.piece == thing.piece) & (passages.first <= own) & (passages.stop > own)
        return f"{who('is')} inside it, and {who.verb('counts')} as at a window" if holds.any() else None
    if spans.table.having(Effect.CLOSE)[thing.piece] and judged.of(own_stretch(end).exists):
        first = spans.stretches.first[own]
        stop = spans.stretches.stop[own]
        if lines.profile.start[first] <= thing.start and thing.end <= lines.profile.end[stop - 1]:
            return f"{who('is')} in that close terrain, which is seen into and out of"
    return None


def _at_barrier(judged: JudgedLine, thing: Blocker, is_true: bool) -> str | None:
    crossed = barriers_on(judged.lines)
    parameters = judged.lines.parameters
    here = (crossed.stop == judged.span + 1) & (crossed.piece == thing.piece) & (crossed.at == thing.start)
    if not (barrier := crossed.where(here)).is_low[0]:
        return None
    ends = list(zip(subjects(judged), (end for _, end in judged.ends()), strict=True))
    for who, end in ends:
        is_near = (near_until if is_true else lining_until)(end, barrier)[0] > judged.span
        if is_near and is_true:
            return (
                f"{who('touches')} it, and so {who.verb('looks')} over it and {who.verb('is')} seen over it"
            )
        if is_near and pick(end.height, judged.span) < thing.top - TOLERANCE:
            return f"{who('is')} lining it"
    if barrier.height[0] < parameters.contours("relief.hedge_height.least") - TOLERANCE:
        return "it is too low to block"
    who = max(ends, key=lambda each: judged.of(each[1].height))[0]
    return f"{who('is')} higher than its top, and it casts no dead ground"
