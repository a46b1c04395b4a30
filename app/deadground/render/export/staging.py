"""Sets the map up as a figure asks, and works out everything that the figure shows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast, get_args

import shapely

from deadground.analysis.knowledge.intelligence import intelligence_of
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.side_map import known_figure, known_ids, own_game, side_map
from deadground.analysis.movement.forecast import Outlook
from deadground.analysis.movement.trails import Trail, trails_on
from deadground.analysis.overlays.builder import overlay_of, pair_at
from deadground.analysis.overlays.overlay import DEFAULT_LAYERS, LAYERS, Focus, Layer, Overlay, Request, Shade
from deadground.errors import MapError, located
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.model.forces.stand_ins import usual_unit
from deadground.model.forces.units import Unit, ground_point
from deadground.model.geometry import Bounds, overlap
from deadground.model.records import Record
from deadground.model.terrain.layer_names import layer_name
from deadground.model.turns.timeline import Timeline
from deadground.render.annotations.placement import PlacedAnnotation, place_annotations
from deadground.render.export.panels import has_plan, has_side_view, line_of, panels_of
from deadground.render.export.printed_names import with_printed_names
from deadground.render.theme import Theme, load_theme
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.daylight import daylight
from deadground.rules.parameters import nested
from deadground.rules.rulesets import checked_id, layered
from deadground.rules.visibility import Section, section
from deadground.sight import Region
from deadground.text.words import choose, quoted, suggestion

_HIDEABLE_LAYERS = (
    "paper",
    "backdrop",
    "grid",
    "levels",
    "names",
    "units",
    "labels",
    "annotations",
    "unit-legend",
    "terrain-legend",
)
# A table that is this many times as deep as it is wide.
_NARROW = 8
# As a share of the shorter side of the frame.
_LEAST_ARC = 0.3
_NO_LENGTH = "view: the ends of its line are in one place"

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class StagedFigure:
    """`board` is the map as this figure has it, and `window` the ground that it shows."""

    figure: Figure
    board: Board
    theme: Theme
    # `theme` in the light of the map's time of day. The page round the map stays as by day.
    map_theme: Theme
    window: Bounds
    hidden: frozenset[str]
    overlay: Overlay
    annotations: list[PlacedAnnotation]
    profile: Section | None
    context: RulesContext
    trails: Sequence[Trail] = ()
    # In an eye view: who looks, and at what.
    ends: tuple[Unit, Unit | None] | None = None
    panels: Sequence["StagedFigure"] = ()
    # Whether a plan is in the same picture, so that a side view must run the same way.
    is_by_plan: bool = False


def stage(game: Board, figure: Figure, cache: ResultCache | None = None) -> StagedFigure:
    """Raises a `MapError` that names the figure's field at fault."""
    cache = cache or ResultCache()
    board = board_for(game, figure)
    turn = figure.turn or 0
    stored = figure
    if figure.as_side is not None:
        board, figure = _as_side(game, board, figure, cache)
    require_drawable(game, figure, board)
    theme = load_theme(figure.theme, game.replace(conditions=board.conditions))
    board = with_printed_names(board)
    if theme.length_unit:
        board = board.replace(length_unit=theme.length_unit)
    hidden = hidden_in(board, figure)
    outlook = Outlook.of(own_game(game, board.viewer.side) if board.viewer else game, turn)
    window = _window(board, figure)
    request = replace(request_for(board, figure), outlook=outlook, window=window)
    context = RulesContext(board)
    overlay = overlay_of(context, request, cache)
    # Its own eye view looks along the line that its side view is cut on.
    line = line_of(board, figure) if has_side_view(figure) else figure.profile
    panels = []
    for panel in panels_of(game, stored.replace(profile=line)):
        with located(f"panels: {panel.name}"):
            panels.append(replace(stage(game, panel, cache), is_by_plan=has_plan(game, stored)))
    shared = () if "annotations" in hidden else board.annotations
    return StagedFigure(
        figure,
        board,
        theme,
        theme.in_darkness(daylight(context).darkness),
        window,
        hidden,
        replace(
            overlay,
            shades=tuple(shade for shade in map(_joined, overlay.shades) if not _is_stray(shade, window)),
        ),
        place_annotations(context, (*shared, *figure.annotations), theme),
        _profile(context, figure, request.target),
        context,
        ends=_eye(board, figure, request.target) if figure.view == "eye" and not panels else None,
        panels=panels,
        is_by_plan=has_plan(game, stored),
        trails=trails_on(game, turn, board) if "routes" in request.layers else (),
    )


def _as_side(game: Board, board: Board, figure: Figure, cache: ResultCache) -> tuple[Board, Figure]:
    """The side's map in place of `board`, and the figure as one of that map."""
    with located("as_side"):
        side = choose(figure.as_side, board.side_ids, "side")
    turn = figure.turn or 0
    is_as_played = board == Timeline.of(game).board(turn)
    intelligence = intelligence_of(ContactLog(game, cache), side, turn, None if is_as_played else board)
    known = side_map(game, side, turn, intelligence, board)
    names = {name: name for name in known.things} | known_ids(known, intelligence)
    # A mistyped id is still reported.
    _require_units(board, "units", (name for name in figure.units if name not in names))
    return known, known_figure(figure, names)


def require_drawable(game: Board, figure: Figure, board: Board) -> None:
    """The faults that `stage` raises, without its work. `board` is the figure's own map."""
    panels_of(game, figure)
    with located("theme"):
        load_theme(figure.theme, game)
    hidden_in(board, figure)
    request_for(board, figure)
    for number, annotation in enumerate(figure.annotations):
        if not (annotation.kind == "name" and board.find(annotation.unit_ids[0])):
            _require_units(board, f"annotations[{number}]", annotation.points)
    _window(board, figure)
    _require_units(board, "profile", figure.profile or ())
    if figure.view == "side" and not (figure.panels or line_of(board, figure)):
        raise MapError(
            "view: a side view needs a line: a ruler or profile, a sight line, or a unit with an enemy"
        )
    if figure.view == "eye" and not (figure.panels or figure.units or line_of(board, figure)):
        raise MapError("view: an eye view needs a unit to look from")


def _eye(board: Board, figure: Figure, stand_in: Unit) -> tuple[Unit, Unit | None]:
    line = line_of(board, figure)
    if figure.units and not (line and line[0] == figure.units[0]):
        return board.unit(figure.units[0]), None
    if not (pair := line and pair_at(board, *line, stand_in)):
        raise MapError(_NO_LENGTH)
    return pair


def board_for(board: Board, figure: Figure) -> Board:
    """The map on the figure's turn, under its rules and conditions, with its units moved and left out."""
    board = Timeline.of(board).board(figure.turn or 0)
    with located("rules"):
        rules = checked_id(figure.rules or board.rules)
    with located("house_rules"):
        house_rules = nested(layered(board.house_rules, figure.house_rules))
    with located("conditions"):
        conditions = _changed(board.conditions, figure.conditions)
    moved = []
    for name, fields in figure.moves.items():
        with located("moves"):
            unit = board.unit(name)
        with located(f"moves: {name}"):
            moved.append(_changed(unit, fields).replace(id=name))
    for name in figure.omit:
        if not board.find(name):
            raise MapError(f"omit: no unit or terrain {quoted(name)}{suggestion(name, board.things)}")
    board = board.replacing(moved)
    board = board.without(figure.omit).with_sides_of(board)
    return board.replace(rules=rules, house_rules=house_rules, conditions=conditions)


def hideable(board: Board) -> tuple[str, ...]:
    """The words that a figure's `hide` accepts."""
    return (*map(layer_name, board.types), *_HIDEABLE_LAYERS)


def hidden_in(board: Board, figure: Figure) -> frozenset[str]:
    with located("hide"):
        return frozenset(choose(word, hideable(board), "layer") for word in figure.hide)


def request_for(board: Board, figure: Figure) -> Request:
    _require_units(board, "units", figure.units)
    _require_units(board, "quarry", [figure.quarry])
    with located("focus"):
        focus = cast(Focus, choose(figure.focus, get_args(Focus)))
        if focus != "selection" and not figure.units and figure.as_side is None and not board.viewer:
            raise MapError(f"{quoted(focus)} needs a unit in units")
        if focus == "positions" and figure.quarry is None:
            raise MapError('"positions" needs a quarry')
    with located("layers"):
        words = DEFAULT_LAYERS if figure.layers is None else figure.layers
        layers = frozenset(cast(Layer, choose(word, LAYERS, "layer")) for word in words)
    with located("target"):
        if isinstance(figure.target, str):
            target = usual_unit(board.units, ground_point().checked(type=figure.target).type)
        else:
            target = _changed(Unit(id="the stand-in", at=(0, 0)), figure.target)
    return Request(figure.units, focus, target, layers, figure.quarry)


def _changed(record: R, changes: Mapping[str, Any]) -> R:
    known: Collection[str] = type(record).model_fields
    for name in changes:
        if name not in known:
            raise MapError(f"unknown field {quoted(name)}{suggestion(name, known)}")
    return record.checked(**changes) if changes else record


def _require_units(board: Board, field: str, anchors: Iterable[object]) -> None:
    with located(field):
        for anchor in anchors:
            if isinstance(anchor, str):
                board.unit(anchor)


def _window(board: Board, figure: Figure) -> Bounds:
    window = overlap(figure.frame or board.bounds, board.bounds)
    if window is None:
        raise MapError("frame: lies off the table")
    width, depth = board.size
    if not figure.frame and figure.view == "plan" and depth > _NARROW * width:
        # At the full width of a page it would run to any length, so it stands in a wider picture.
        return width / 2 - depth / 4, 0, width / 2 + depth / 4, depth
    return window


def _joined(shade: Shade) -> Shade:
    """Merges its regions, so that the file needs no clip paths."""
    if not shade.also:
        return shade
    whole = shapely.union_all([region.shape for region in (shade.region, *shade.also)])
    return replace(shade, region=Region.of(whole), also=())


def _is_stray(shade: Shade, window: Bounds) -> bool:
    """Whether it is a ring of earshot that only clips the frame's corners, and so would mean nothing."""
    if shade.style not in ("sound", "faint-sound") or not shade.region:
        return False
    ring = shade.region.shape.boundary
    arcs = shapely.get_parts(shapely.line_merge(shapely.clip_by_rect(ring, *window)))
    left, top, right, bottom = window
    least = _LEAST_ARC * min(right - left, bottom - top, ring.length / 4)
    return bool(len(arcs)) and all(arc.length < least and not arc.is_closed for arc in arcs)


def _profile(context: RulesContext, figure: Figure, stand_in: Unit) -> Section | None:
    is_side_view = figure.view == "side" and not figure.panels
    line = line_of(context.board, figure) if is_side_view else figure.profile
    pair = line and pair_at(context.board, *line, stand_in)
    if is_side_view and not pair:
        raise MapError(_NO_LENGTH)
    return section(context, *pair) if pair else None
