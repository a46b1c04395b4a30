"""Which units a plan draws, and where their badges go."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from deadground.checkpoints import with_checkpoints
from deadground.model.forces.units import Unit
from deadground.render.export.staging import StagedFigure
from deadground.render.labels.placer import LabelPlacer
from deadground.render.overlays.painting import marks_of
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.badge_rows import CORNERS
from deadground.render.units.extents import unit_reach
from deadground.render.units.painting import Mark, marked_token
from deadground.render.units.tokens import Token, membership_of, side_style

# A model is left out if the frame shows less than this share of it.
_LEAST_SHOWN = 0.92
# One that fills this share of the frame is its subject, however much is cut off.
_CLOSE_UP = 0.15


class Actor(NamedTuple):
    """A unit as this picture has it. `shown` is the share of its model that the frame holds."""

    unit: Unit
    mark: Mark
    token: Token
    at: QPointF
    is_subject: bool
    shown: float = 1

    @property
    def boxes(self) -> list[QRectF]:
        """The model's, and then that of its badges."""
        return [QRectF(QPointF(*box[:2]), QPointF(*box[2:])).translated(self.at) for box in self.token.boxes]


def cast_of(staged: StagedFigure, viewport: Viewport) -> list[Actor]:
    """A model that the frame cuts is left out, unless the figure is about it."""
    if "units" in staged.hidden:
        return []
    board = staged.board
    marks = marks_of(staged.overlay)
    subjects = {
        *staged.figure.units,
        *(name for one in staged.annotations for name in one.annotation.unit_ids),
    }
    table = viewport.rect_of(board.bounds)
    frame = viewport.rect
    cast = []
    for unit in with_checkpoints(board.units):
        at = viewport.to_view(unit.at)
        if not grown(frame, unit_reach(viewport, unit)).contains(at):
            continue
        # Only orders and the legend's heading call a model by its number.
        is_numbered = bool(board.viewer) or unit.id in staged.figure.units
        mark = replace(marks.get(unit.id, Mark()), is_numbered=is_numbered)
        actor = Actor(unit, mark, _token(staged, viewport, unit, mark), at, unit.id in subjects)
        # What hangs over the table's own edge could not be shown by any frame.
        body = actor.boxes[0] & table
        seen = _area(body & frame)
        shown = 1 if seen > _CLOSE_UP * _area(frame) else seen / max(_area(body), 1e-9)
        if shown >= _LEAST_SHOWN or (shown and actor.is_subject):
            cast.append(actor._replace(shown=shown))
    return _with_fewer_badges(staged, viewport, cast)


def _with_fewer_badges(staged: StagedFigure, viewport: Viewport, cast: list[Actor]) -> list[Actor]:
    """A group that is all unseen is all faded, and one badge says why."""
    partly_seen = {actor.unit.group for actor in cast if actor.mark.contact != "hidden"}
    speakers = {actor.unit.group: actor for actor in sorted(cast, key=lambda actor: -actor.at.y())}
    return [
        actor
        if not actor.unit.group or actor.unit.group in partly_seen or speakers[actor.unit.group] is actor
        else _marked(staged, viewport, actor, replace(actor.mark, is_spoken_for=True))
        for actor in cast
    ]


def with_clear_badges(
    staged: StagedFigure, viewport: Viewport, cast: list[Actor], lines: LabelPlacer
) -> list[Actor]:
    """Badges move to another corner, if that keeps them in the frame and off `lines` and other models."""
    models = LabelPlacer()
    badges = LabelPlacer()
    for actor in cast:
        # Its own badges overlap the corners of its box.
        body = actor.boxes[0]
        models.reserve(grown(body, -0.3 * min(body.width(), body.height())))

    def harm(actor: Actor) -> int:
        box = actor.boxes[1]
        covered = sum(not taken.is_free(*sides_of(box)) for taken in (lines, models, badges))
        return covered + 4 * (not viewport.rect.contains(grown(box, 2)))

    def turned(actor: Actor, corner: tuple[int, int]) -> Actor:
        return _marked(staged, viewport, actor, replace(actor.mark, corner=corner))

    settled = []
    for actor in with_checkpoints(cast):
        best = actor
        if actor.token.badges:
            if harm(actor):
                best = min([actor, *(turned(actor, corner) for corner in CORNERS)], key=harm)
            badges.reserve(best.boxes[1])
        settled.append(best)
    return settled


def marks_in(cast: list[Actor]) -> Mapping[str, Mark]:
    return {actor.unit.id: actor.mark for actor in cast}


def _marked(staged: StagedFigure, viewport: Viewport, actor: Actor, mark: Mark) -> Actor:
    return actor._replace(mark=mark, token=_token(staged, viewport, actor.unit, mark))


def _token(staged: StagedFigure, viewport: Viewport, unit: Unit, mark: Mark) -> Token:
    board = staged.board
    theme = staged.map_theme
    side = side_style(board, theme, unit.side)
    member = membership_of(board, unit)
    return marked_token(unit, theme, side, viewport.scale, mark, member)


def _area(box: QRectF) -> float:
    return box.width() * box.height()
