"""Gives each unit or group in a plan one label, where it can be taken for no other's."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from deadground.checkpoints import with_checkpoints
from deadground.model.board import Board
from deadground.render.annotations.paths import MapProjection
from deadground.render.export.cast import Actor
from deadground.render.labels.placer import LabelPlacer, starts_around
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.primitives.text import Lettering, draw_lettering, paint_name_card

# In dots.
_WIDEST = 260
_GAP = 2.5
_FURTHER = 4
_MARGIN = 3
_ROW = 13
# A name wider than this may take two rows.
_WIDEST_UNBROKEN = 70
# Another model this near a label could be the one it names, and another label could be read on into it.
_CONFUSING = 6
# A label that would do this much harm beside its model gets a leader instead.
_TOO_HARMFUL = 10
# The harm of hiding terrain, where there is open ground to be had.
_ON_TERRAIN = 2
# A model that the frame cuts down to less than this share has no label.
_LEAST_NAMED = 0.5
_MOST_TRIED = 12


class UnitName(NamedTuple):
    rows: tuple[Lettering, ...]
    box: QRectF
    leader: QLineF | None = None

    def paint(self, painter: QPainter, plan: MapProjection) -> None:
        """On a small card where the ground needs one, and otherwise in a halo."""
        theme = plan.theme
        is_boxed = plan.needs_box(self.box)
        if is_boxed:
            paint_name_card(painter, theme, self.box)
        for number, row in enumerate(self.rows):
            corner = QPointF(self.box.center().x() - row.width / 2, self.box.top() + number * _ROW)
            halo = None if is_boxed else theme.colour("map.halo")
            draw_lettering(painter, plan.viewport, corner, row, theme.colour("map.ink"), halo)


class UnitNames:
    """`lines` holds what a label must not cover, and `edges` what it had better not."""

    def __init__(
        self, plan: MapProjection, placer: LabelPlacer, lines: LabelPlacer, edges: LabelPlacer
    ) -> None:
        self._plan = plan
        self._room = grown(plan.viewport.rect, -_MARGIN)
        self._placer = placer
        self._lines = lines
        self._edges = edges
        self._neighbours = LabelPlacer()
        self.placed: list[UnitName] = []
        self.left_out: list[str] = []

    def fit(self, board: Board, cast: Sequence[Actor], first: Collection[str] = ()) -> None:
        """The `first` names choose, then the figure's subjects. Leaders go round the other labels."""
        teams: dict[str, list[Actor]] = {}
        for actor in sorted(cast, key=lambda actor: not actor.is_subject):
            for box in actor.boxes:
                self._neighbours.reserve(box)
            name = actor.unit.group or actor.unit.id
            if actor.shown >= _LEAST_NAMED and name not in self._placer.renamed:
                teams.setdefault(name, []).append(actor)
        has_subjects = any(actor.is_subject for actor in cast)
        crowded = []
        named = [
            (team, Lettering(board.label_in_play(team[0].unit)).elided(_WIDEST)) for team in teams.values()
        ]
        for team, lettering in with_checkpoints(sorted(named, key=lambda each: each[1].text not in first)):
            is_placed = any(self._beside(team, rows, _TOO_HARMFUL) for rows in _settings(lettering))
            if not (
                is_placed or (lettering.text in first and self._led(team, (lettering,), is_optional=True))
            ):
                crowded.append((team, lettering))
        for team, lettering in with_checkpoints(crowded):
            # Covering a little of a line is better than a leader that wanders, which no bystander gets.
            is_bystander = has_subjects and not team[0].is_subject
            if not (
                any(self._led(team, rows, is_optional=True) for rows in _settings(lettering))
                or any(self._beside(team, rows, math.inf) for rows in _settings(lettering))
                or (not is_bystander and self._led(team, (lettering,), is_optional=False))
            ):
                self.left_out.append(lettering.text)

    def _beside(self, team: Sequence[Actor], rows: tuple[Lettering, ...], limit: float) -> bool:
        size = _size_of(rows)
        own = [box for actor in team for box in actor.boxes]
        whole = QRectF()
        for actor in team:
            whole |= actor.boxes[0]
        # From the middle of the lowest rank.
        members = sorted(team, key=lambda one: abs(one.at.x() - whole.center().x()) / 4 - one.at.y())
        best = None
        least = math.inf
        for actor in members[:_MOST_TRIED]:
            for rank, box in enumerate(_places(actor, size)):
                if rank / 8 < min(limit, least) and self._is_free(box):
                    is_among = len(team) > 1 and whole.contains(box.center())
                    harm = rank / 8 + 2 * is_among + self._harm(box, own)
                    if harm < min(limit, least):
                        # Terrain decides between places, but is no reason for a leader.
                        harm += _ON_TERRAIN * self._plan.is_busy(box)
                        if harm < least:
                            best = box
                            least = harm
        if best:
            self._keep(UnitName(rows, best))
        return best is not None

    def _is_free(self, box: QRectF) -> bool:
        return self._room.contains(box) and self._placer.is_free(*sides_of(grown(box, 1)))

    def _harm(self, box: QRectF, own: Sequence[QRectF]) -> float:
        sides = sides_of(box)
        is_cramped = self._neighbours.taken_in(*sides_of(grown(box, _CONFUSING))) - set(map(sides_of, own))
        return (
            2 * _TOO_HARMFUL * (not self._lines.is_free(*sides))
            + 4 * bool(is_cramped)
            + 2 * self._placer.is_shunned(*sides)
            + 1.5 * (not self._edges.is_free(*sides))
        )

    def _led(self, team: Sequence[Actor], rows: tuple[Lettering, ...], *, is_optional: bool) -> bool:
        starts = []
        for actor in team[:_MOST_TRIED]:
            body = actor.boxes[0]
            starts += starts_around(body.center().toTuple(), min(body.width(), body.height()) / 2)
        leader = self._placer.lead(
            _size_of(rows),
            starts,
            self._room,
            lambda box: self._is_free(grown(box, _GAP)) and self._lines.is_free(*sides_of(box)),
            self._lines.crossings,
            is_optional=is_optional,
        )
        if leader:
            self._keep(UnitName(rows, *leader))
        return leader is not None

    def _keep(self, name: UnitName) -> None:
        self._placer.reserve_label(grown(name.box, 1))
        self._neighbours.reserve(name.box)
        self.placed.append(name)


def _size_of(rows: Sequence[Lettering]) -> QSizeF:
    return QSizeF(max(row.width for row in rows), rows[0].height + _ROW * (len(rows) - 1))


def _settings(name: Lettering) -> Iterator[tuple[Lettering, ...]]:
    """On one row, and then broken as evenly as it can be: before a bracket, and never before a number."""
    yield (name,)
    breaks = [found.start() for found in re.finditer(r" (?=[^\d#])", name.text)]
    if breaks and name.width > _WIDEST_UNBROKEN:
        at = min(breaks, key=lambda at: (name.text[at + 1] != "(", abs(at - len(name.text) / 2)))
        yield name._replace(text=name.text[:at]), name._replace(text=name.text[at + 1 :])


def _places(actor: Actor, size: QSizeF) -> Iterator[QRectF]:
    """Squarely below, beside and above it, and then slid along each of those sides."""
    body = actor.boxes[0]
    badges = actor.boxes[-1]
    width, height = size.toTuple()
    x = body.center().x() - width / 2
    y = body.center().y() - height / 2
    below = body.bottom() + _GAP
    above = body.top() - _GAP - height
    after = body.right() + _GAP
    before = body.left() - _GAP - width
    corners = [(x, below), (after, y), (before, y), (x, above)]
    corners += [(x, max(below, badges.bottom() + _GAP)), (x, min(above, badges.top() - _GAP - height))]
    for share in (0.25, -0.25, 0.5, -0.5):
        across = share * width
        down = share * (height + body.height() / 2)
        corners += [(x + across, below), (after, y + down), (before, y + down), (x + across, above)]
    # A little further off clears a line that leaves the model at a slant.
    corners += [(x, below + _FURTHER), (x, above - _FURTHER)]
    for across in (width / 8, -width / 8):
        corners += [(x + across, below + _FURTHER), (x + across, above - _FURTHER)]
    return (QRectF(QPointF(*corner), size) for corner in corners)
