"""The two ends of the ruler, either of which may stand for a whole group."""

from dataclasses import replace

from deadground.analysis.overlays.builder import pair_at
from deadground.analysis.overlays.overlay import Spot
from deadground.editor.document.view_state import ViewState
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.groups import judge_groups
from deadground.rules.sections import Section, section

Ends = tuple[list[Unit], list[Unit]]


def group_at(view: ViewState, spot: Spot) -> str | None:
    """The group that an end stands for."""
    unit = view.board.units.find(spot) if isinstance(spot, str) else None
    return unit.group if unit and unit.group in view.options.ruler_groups else None


def ruler_ends(view: ViewState) -> Ends | None:
    """The observers and the targets."""
    ruler = view.options.ruler
    if not (ruler and (pair := pair_at(view.board, *ruler, view.target))):
        return None
    observers, targets = (
        view.board.members.get(group_at(view, spot) or "", [unit])
        for spot, unit in zip(ruler, pair, strict=True)
    )
    return observers, targets


def section_between(context: RulesContext, ends: Ends) -> Section:
    """Along the line between the pair that decides it, with the verdict on them all."""
    observers, targets = ends
    if len(observers) == len(targets) == 1:
        return section(context, observers[0], targets[0])
    judged = judge_groups(context, observers, targets)
    return replace(section(context, judged.observer, judged.target), verdict=judged.verdict)


def deciding_spots(view: ViewState) -> tuple[Spot, Spot] | None:
    """The ruler, with the deciding model in place of each group: for what is pinned or exported."""
    ruler, ends = view.options.ruler, ruler_ends(view)
    if not (ruler and ends and max(map(len, ends)) > 1):
        return ruler
    judged = judge_groups(view.document.context, *ends)
    return (
        judged.observer.id if isinstance(ruler[0], str) else ruler[0],
        judged.target.id if isinstance(ruler[1], str) else ruler[1],
    )
