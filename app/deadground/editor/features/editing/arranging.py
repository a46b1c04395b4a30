"""Turning and reshaping the selection, and copying it for a symmetrical layout."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction

from deadground.editor.document.sides import for_other_side
from deadground.editor.document.view_state import ViewState
from deadground.editor.features.editing.commands import copy_selection
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.moving import commit_changed
from deadground.editor.widgets.messages import menu_text
from deadground.errors import MapError
from deadground.model.edits.shaping import boundaries, boundary_types, merged, repaired, rounded, swapped
from deadground.model.edits.transforms import Affine, centre_of, stretch, transformed, turn
from deadground.model.records import Point
from deadground.model.terrain.types import TerrainType

About = Callable[[Point], Affine]

_IN_PLACE: dict[str, tuple[About, str, str]] = {
    "Rotate clockwise": (partial(turn, 15), "]", "rotate-right"),
    "Rotate anticlockwise": (partial(turn, -15), "[", "rotate-left"),
    "Rotate a quarter turn": (partial(turn, 90), "Ctrl+]", "rotate-right-variant"),
    "Flip left to right": (partial(stretch, -1, 1), "Shift+X", "flip-horizontal"),
    "Flip top to bottom": (partial(stretch, 1, -1), "Shift+Y", "flip-vertical"),
}
_OPPOSITE: dict[str, About] = {
    "Mirror left to right": partial(stretch, -1, 1),
    "Mirror top to bottom": partial(stretch, 1, -1),
    "Half-turn": partial(stretch, -1, -1),
}


def _transform(bench: Workbench, label: str, about: About) -> None:
    commit_changed(bench, label, partial(transformed, affine=about(centre_of(bench.view.selected))))


def _copy_opposite(bench: Workbench, label: str, about: About) -> None:
    board = bench.document.committed
    affine = about((board.size[0] / 2, board.size[1] / 2))
    copy_selection(bench, label, lambda thing: for_other_side(board, transformed(thing, affine)))


def _merge(view: ViewState) -> None:
    view.commit("Merge", *swapped(view.document.committed, merged(view.selected_terrain)))


def _smooth(view: ViewState) -> None:
    board = view.document.committed
    smooth = {piece.id: repaired(rounded(piece, board.size)) or [piece] for piece in view.selected_terrain}
    view.commit("Smooth", *swapped(board, smooth))


def _surround(view: ViewState, line: TerrainType) -> None:
    board = view.document.committed
    areas = [piece for piece in view.selected_terrain if not piece.is_line]
    if not (lines := boundaries(board, areas, line)):
        raise MapError(f"there is a {line.called} all round that already")
    view.unhide(line.kind)
    view.commit(f"Surround with {line.called}", *board.adding(lines))


def _add_surround_menu(bench: Workbench) -> None:
    """One entry for each of the map's kinds of hedge and wall, its own included."""
    view = bench.view
    actions = dict[TerrainType, QAction]()

    def follow_types() -> None:
        lines = boundary_types(view.document.committed)
        for line in [line for line in actions if line not in lines]:
            bench.remove_command(actions.pop(line))
        for line in [line for line in lines if line not in actions]:
            command = Command(
                "Edit/Surround with",
                f"A {menu_text(line.name.lower())}",
                partial(_surround, view, line),
                group=3,
                enabled=lambda: not all(piece.is_line for piece in view.selected_terrain),
                in_context_menu=True,
            )
            actions[line] = bench.add_command(command)

    view.document.committed_changed.connect(follow_types)
    follow_types()


def add_arrange_commands(bench: Workbench) -> None:
    view = bench.view
    command = partial(Command, group=3, enabled=lambda: view.selection, in_context_menu=True)
    for label, (about, key, icon) in _IN_PLACE.items():
        bench.add_command(
            command("Edit/Rotate and flip", label, partial(_transform, bench, label, about), [key], icon)
        )
    for label, about in _OPPOSITE.items():
        tip = "Copies the selection about the table's centre"
        bench.add_command(
            command(
                "Edit/Copy across the table", label, partial(_copy_opposite, bench, label, about), tip=tip
            )
        )
    _add_surround_menu(bench)
    bench.add_commands(
        command(
            "Edit",
            "Smooth the &outline",
            partial(_smooth, view),
            ["Shift+M"],
            "vector-curve",
            "Rounds its corners. Do it again for more.",
            enabled=lambda: view.selected_terrain,
        ),
        command(
            "Edit",
            "&Merge",
            partial(_merge, view),
            ["M"],
            "vector-union",
            enabled=lambda: len(view.selected_terrain) > 1,
        ),
    )
