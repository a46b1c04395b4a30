"""The figures that a figure sets out as panels, and the line that its side and eye views follow."""

from collections.abc import Collection, Iterable, Sequence
from math import dist
from typing import Any

from deadground.errors import MapError, located
from deadground.model.board import Board
from deadground.model.diagrams.annotations import Anchor, Annotation
from deadground.model.diagrams.figures import Figure, ViewKind
from deadground.model.forces.units import Unit
from deadground.text.words import choose, quoted

Line = tuple[Anchor, Anchor]

# In the order in which all four are set out.
_TITLES: dict[ViewKind, str] = {
    "plan": "From above",
    "table": "In perspective",
    "side": "From the side",
    "eye": "From the model’s eye",
}


def own_panel(view: ViewKind) -> str:
    """The name, among a figure's panels, of that same figure in another view."""
    return f"view:{view}"


OWN_PANELS = {own_panel(view): view for view in _TITLES}


def figure_named(board: Board, name: str) -> Figure:
    if not board.figures:
        raise MapError("has no figures")
    by_name = {figure.name: figure for figure in board.figures}
    return by_name[choose(name, by_name, "figure")]


def panels_of(board: Board, figure: Figure) -> list[Figure]:
    """They take its theme, lettering and choice of scales, and show no more than its side knows."""
    stored = {each.name for each in board.figures}
    with located("panels"):
        panels = [
            _in_view(figure, OWN_PANELS[name])
            if name in OWN_PANELS and name not in stored
            else figure_named(board, name)
            for name in figure.panels
        ]
        if nested := [panel.name for panel in panels if panel.panels]:
            raise MapError(f"{quoted(nested[0])} has panels of its own")
    shared: dict[str, Any] = {
        name: getattr(figure, name) for name in ("theme", "label_pt", "scale_bar", "north_arrow")
    }
    if figure.as_side is not None:
        known = ("as_side", "turn", "rules", "house_rules", "conditions", "moves", "omit")
        shared |= {name: getattr(figure, name) for name in known}
        panels = [panel.for_side(figure.as_side) for panel in panels]
    return [panel.replace(**shared) for panel in panels]


def _in_view(figure: Figure, view: ViewKind) -> Figure:
    return figure.replace(name=_TITLES[view], title=_TITLES[view], view=view, panels=())


def has_side_view(figure: Figure) -> bool:
    """If so, its `profile` is where that is cut, and is not drawn again underneath."""
    return own_panel("side") in figure.panels if figure.panels else figure.view == "side"


def has_plan(board: Board, figure: Figure) -> bool:
    """Whether it, or any of its panels, is seen from above."""
    views = OWN_PANELS | {each.name: each.view for each in board.figures}
    return "plan" in ([views.get(name) for name in figure.panels] or [figure.view])


def line_of(board: Board, figure: Figure) -> Line | None:
    """What a side view is cut along, and an eye view looks along."""
    if figure.profile:
        return figure.profile
    if len(figure.units) > 1:
        return figure.units[0], figure.units[1]
    shared = () if "annotations" in figure.hide else board.annotations
    for annotations in (figure.annotations, shared):
        if line := first_sight_line(board, annotations, figure.units):
            return line
    return to_nearest_enemy(board, figure.units) if has_side_view(figure) else None


def to_nearest_enemy(board: Board, units: Sequence[str]) -> Line | None:
    """From the first of `units`."""
    if not (units and isinstance(unit := board.find(units[0]), Unit)):
        return None
    enemy = min(board.enemies_of(unit.side), key=lambda other: dist(unit.at, other.at), default=None)
    return (unit.id, enemy.id) if enemy else None


def sight_lines(board: Board, annotations: Iterable[Annotation]) -> list[Line]:
    """Those whose units are on the table."""
    sights = (each for each in annotations if each.kind == "sight" and all(map(board.find, each.unit_ids)))
    return [(each.points[0], each.points[1]) for each in sights]


def first_sight_line(board: Board, annotations: Iterable[Annotation], units: Collection[str]) -> Line | None:
    """One that starts at any of `units` comes before the rest."""
    return min(sight_lines(board, annotations), key=lambda line: line[0] not in units, default=None)
