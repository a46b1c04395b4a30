"""The room that the screen's units leave for annotations."""

from PySide6.QtCore import QPointF

from deadground.editor.session import UNITS
from deadground.editor.workbench import Workbench
from deadground.render.frame import Frame
from deadground.render.overlay import marks_of
from deadground.render.symbols import SYMBOL_RADIUS
from deadground.render.tags import Tag
from deadground.render.text import LabelSpace, Lettering
from deadground.render.units import placed_labels, reserve_units

# From the watched unit to the words for its position, in pixels.
_STANDING_DROP = QPointF(0, 54)
# Placing more units' labels than this a second time would slow a drag.
_CROWD = 30


def room_on_screen(bench: Workbench, frame: Frame) -> LabelSpace:
    """The labels are placed again as the foreground placed them."""
    session, space = bench.session, LabelSpace()
    board, theme, watched = session.board, session.theme, session.watched
    if UNITS in session.options.hidden:
        return space
    if len(board.units) > _CROWD:
        for unit in board.units:
            space.shun(frame.to_view(unit.at), 2 * SYMBOL_RADIUS)
        return space
    if len(watched) == 1:
        tag = Tag(theme, Lettering(bench.foreground.standing(watched[0])))
        space.reserve(tag.box().translated(frame.to_view(watched[0].at) + _STANDING_DROP))
    marks = marks_of(bench.live.overlay, [unit.id for unit in watched])
    reserve_units(space, frame, board, theme, marks)
    if "names" not in session.options.hidden:
        placed_labels(frame, board, theme, marks, space)
    return space
