"""Converts between a stored figure and the editor's view."""

from typing import Any

from deadground.editor.document.view_state import ViewState
from deadground.editor.shell.workbench import Workbench
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.model.forces.units import Unit
from deadground.model.records import Record
from deadground.render.export.panels import OWN_PANELS
from deadground.render.export.staging import board_for, hidden_in, hideable, request_for
from deadground.render.theme import load_theme

# Layers with no switch in the editor. They keep the figure's own setting.
_NOT_ON_SCREEN = ("paper", "labels", "unit-legend", "terrain-legend")


def as_shown(figure: Figure, view: ViewState) -> Figure:
    """The figure with the theme, layers and overlay that are on screen."""
    options = view.options
    board = view.board
    target = view.target
    units = tuple(unit.id for unit in view.watched)
    quarry = options.quarry if not isinstance(options.quarry, str) or board.find(options.quarry) else None
    has_subject = units and (options.focus != "positions" or quarry is not None)
    hidden = options.hidden | (set(figure.hide) & set(_NOT_ON_SCREEN))
    stand_in = {name: value for name, value in _own(target).items() if name not in ("id", "at", "route")}
    return figure.replace(
        turn=view.document.turn or None,
        theme=options.theme,
        view=options.view,
        bearing=options.bearing,
        tilt=options.tilt,
        zoom=options.zoom,
        units=units,
        focus=options.focus if has_subject else "selection",
        target=stand_in if board.find(target.id) else target.type,
        quarry=quarry if options.focus == "positions" else None,
        as_side=view.document.side,
        layers=tuple(sorted(options.layers)),
        hide=tuple(name for name in hideable(board) if name in hidden),
    )


def on_screen(style: Figure, view: ViewState) -> Figure:
    """A picture of what the screen shows, ruler and all, with the frame, words and sizes of `style`."""
    line = view.ruler_line
    figure = as_shown(style, view)
    # On screen, one switch hides the names of both terrain and units.
    labels = ("labels",) if "names" in figure.hide and "labels" not in figure.hide else ()
    if line and figure.view == "eye":
        # The screen looks along the ruler, whatever is selected.
        figure = figure.replace(units=(), focus="selection")
    return figure.replace(
        hide=figure.hide + labels,
        annotations=(line,) if line else (),
        profile=line.points if line and (style.profile or figure.view == "side") else None,
    )


def without_missing(figure: Figure, board: Board) -> Figure:
    """The figure, less whatever names something that is no longer on the map."""
    stored = {each.name for each in board.figures}
    there = figure.naming_only({name: name for name in board.things if name not in figure.omit})
    return there.replace(
        panels=tuple(name for name in figure.panels if name in stored or name in OWN_PANELS),
        omit=tuple(filter(board.find, figure.omit)),
        moves={name: fields for name, fields in figure.moves.items() if board.find(name)},
    )


def pinned(figure: Figure, board: Board) -> Figure:
    """The figure, keeping the rules and conditions that the map has now, whatever it has later."""
    conditions = {name: getattr(board.conditions, name) for name in type(board.conditions).model_fields}
    return figure.replace(rules=figure.rules or board.rules, conditions=conditions | figure.conditions)


def show_figure(bench: Workbench, figure: Figure) -> None:
    """Look at the map on show as the figure does."""
    view = bench.view
    board = bench.document.committed
    request = request_for(board, figure)
    theme = load_theme(figure.theme, board)
    hidden = hidden_in(board, figure)
    stand_ins = (
        unit.id
        for unit in board.units
        if request.target.replace(id=unit.id, at=unit.at, route=unit.route) == unit
    )
    view.select([])
    view.set(
        theme=theme.name,
        view=figure.view,
        bearing=figure.bearing,
        tilt=figure.tilt,
        zoom=figure.zoom,
        hidden=view.options.hidden.difference(hideable(board)) | hidden.difference(_NOT_ON_SCREEN),
        layers=request.layers,
        watched=request.units,
        focus=request.focus,
        target_type=request.target.type,
        stand_in=next(stand_ins, None),
        quarry=request.quarry,
        ruler=figure.profile if figure.view in ("eye", "side") else None,
    )
    if figure.frame:
        # The view adds ground all round what it is given.
        left, top, right, bottom = figure.frame
        inset = min(max(right - left, bottom - top) / 8, (right - left) / 2, (bottom - top) / 2)
        bench.canvas.zoom_to((left + inset, top + inset, right - inset, bottom - inset))
    else:
        bench.canvas.fit()


def arranged(figure: Figure, board: Board, now: Board) -> Figure:
    """The figure, updated to store the differences between `board` and `now`."""
    before = board_for(board, figure)
    moves = {
        unit.id: _differences(old, unit) for unit in now.units if isinstance(old := board.find(unit.id), Unit)
    }
    conditions = {name: getattr(now.conditions, name) for name in figure.conditions}
    changed = figure.replace(
        rules=figure.rules if now.rules == before.rules else now.rules,
        conditions=conditions | _differences(board.conditions, now.conditions),
        moves={name: fields for name, fields in moves.items() if fields},
        omit=tuple(name for name in board.things if not now.find(name)),
        annotations=now.annotations,
    )
    return without_missing(changed, board)


def _own(record: Record) -> dict[str, Any]:
    """Its fields that are not at their defaults, as a file holds them."""
    return record.model_dump(mode="json", exclude_defaults=True, include=set(type(record).model_fields))


def _differences(old: Record, new: Record) -> dict[str, Any]:
    names = {name for name in type(new).model_fields if getattr(old, name) != getattr(new, name)}
    return new.model_dump(mode="json", include=names)
