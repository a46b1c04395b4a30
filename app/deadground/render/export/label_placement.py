"""Places all the words on a plan: those of annotations, then the names of units, then those of terrain."""

import numpy as np
import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor
from shapely.ops import substring

from deadground.model.terrain.layer_names import layer_name
from deadground.render.annotations.paths import CALLOUT_RADIUS, MOST_SEARCHED, MapProjection
from deadground.render.annotations.places import half_width
from deadground.render.annotations.plan_layout import lay_out_plan
from deadground.render.export.cast import Actor, cast_of, marks_in, with_clear_badges
from deadground.render.export.staging import StagedFigure
from deadground.render.export.unit_names import UnitNames
from deadground.render.labels.leaders import LedName, lead_name
from deadground.render.labels.placer import LabelPlacer
from deadground.render.overlays.guides import guide_lines
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.text import Lettering
from deadground.render.terrain.layers import NamesByLayer, fitted_lettering
from deadground.render.terrain.names import is_worth_naming, name_style
from deadground.render.terrain.pieces import pieces_within
from deadground.render.terrain.zone_marks import deployment_edges, objective_marks

# More leaders than this to terrain would bury a town.
_MOST_TO_TERRAIN = 10
# With more names than this left out, the picture is too crowded for a second try to help.
_MOST_RETRIED = 4
# Among more arcs and rings than this, no place is clear of them.
_MOST_GUIDES = 12
# In dots.
_OFF_ROUTE = 3
_OFF_HEAD = 5


class FigureLabels:
    """A label with no room beside its thing gets a leader. Failing that, it is `left_out`."""

    def __init__(self, staged: StagedFigure, plan: MapProjection) -> None:
        self._staged = staged
        self._plan = plan
        self._viewport = viewport = plan.viewport
        board = staged.board
        self.placer = LabelPlacer()
        self.paths = plan.paths_of(staged.annotations)
        lines = self._lines()
        cast = with_clear_badges(staged, viewport, cast_of(staged, viewport), lines)
        self.units = [actor.unit for actor in cast]
        self.marks = marks_in(cast)
        self.annotations = lay_out_plan(plan, self.paths, self.placer, self.marks, staged.hidden, self.units)
        objectives = objective_marks(viewport, board, staged.hidden)
        edges = deployment_edges(viewport, board, staged.hidden)
        lines.keep_clear_of(objectives)
        guides = self._guides()
        guides.keep_clear_of(edges)
        names = self._fit_names([] if "labels" in staged.hidden else cast, lines, guides)
        self.unit_names = names.placed
        self.left_out = names.left_out
        self.leaders: list[LedName] = []
        # What follows has no card under it, so a line would strike it through.
        for kept in (lines, objectives, edges):
            self.placer.keep_clear_of(kept)
        self.lettering = self._fit_lettering()

    def _fit_names(self, cast: list[Actor], lines: LabelPlacer, edges: LabelPlacer) -> UnitNames:
        """If a few are crowded out, they choose first in a second try."""
        board = self._staged.board
        spare = self.placer.trial()
        names = UnitNames(self._plan, self.placer, lines, edges)
        names.fit(board, cast)
        if 0 < len(names.left_out) <= _MOST_RETRIED:
            again = UnitNames(self._plan, spare, lines, edges)
            again.fit(board, cast, names.left_out)
            if len(again.left_out) < len(names.left_out):
                self.placer = spare
                return again
        return names

    def _guides(self) -> LabelPlacer:
        """With the rules' arcs and rings reserved, which the names of units had better not cover."""
        guides = LabelPlacer()
        for guide in self._staged.overlay.guides[:_MOST_GUIDES]:
            guides.reserve_along(guide_lines(self._viewport, guide), _OFF_ROUTE)
        return guides

    def _lines(self) -> LabelPlacer:
        """With the lines of annotations, routes and moves reserved."""
        staged = self._staged
        viewport = self._viewport
        lines = LabelPlacer()
        frame = sides_of(viewport.rect)
        for path in self.paths[:MOST_SEARCHED]:
            kind = path.placed.annotation.kind
            if kind == "callout":
                reach = CALLOUT_RADIUS * path.placed.annotation.size
                lines.reserve_along(shapely.Point(path.ends[-1]), reach)
            if len(path.line) > 1:
                lines.reserve_along(shapely.clip_by_rect(path.shape, *frame), half_width(path) + 0.5)
            if len(path.line) > 1 and kind in ("sight", "arrow", "move"):
                # The head is wider than the line.
                reach = half_width(path) + _OFF_HEAD
                head = substring(shapely.LineString(path.line[::-1]), reach, 2.5 * reach)
                lines.reserve_along(shapely.clip_by_rect(head, *frame), reach - 2)
        ways = [*(way.points for way in staged.overlay.routes.values()), *staged.overlay.threats]
        ways += [] if "units" in staged.hidden else [trail.path for trail in staged.trails]
        for way in ways[:MOST_SEARCHED]:
            if len(way) > 1:
                line = shapely.LineString(viewport.points_to_view(np.array(way)))
                lines.reserve_along(shapely.clip_by_rect(line, *frame), _OFF_ROUTE)
        return lines

    def _fit_lettering(self) -> NamesByLayer:
        """The terrain's names and levels. A name that several pieces share need be shown only once."""
        staged = self._staged
        viewport = self._viewport
        board = staged.board
        view = shapely.box(*viewport.bounds)
        if renamed := [piece for name in self.placer.renamed if (piece := board.terrain.find(name))]:
            board = board.replacing(piece.replace(name="") for piece in renamed)
        lettering = fitted_lettering(self.placer, viewport, board, staged.map_theme, staged.hidden)
        if "names" in staged.hidden:
            return lettering
        shown = {board.things[name.of].name for name in lettering["names"]}
        missing = {
            piece.name: piece
            for piece in (
                each.terrain for found in pieces_within(board, viewport.bounds).values() for each in found
            )
            if piece.name and piece.name not in shown and layer_name(piece.kind) not in staged.hidden
            # The legend names a side's zone.
            if not (piece.is_zone and piece.side and staged.figure.legend)
            if is_worth_naming(piece, view.intersection(piece.shape), 1 / viewport.scale)
        }
        for text, piece in missing.items():
            x, y = shapely.get_coordinates(piece.shape.intersection(view).point_on_surface())[0]
            style = name_style(board, staged.map_theme, piece)
            if len(missing) > _MOST_TO_TERRAIN or not self._lead(viewport.to_view((x, y)), 0, *style):
                self.left_out.append(text)
        return lettering

    def _lead(self, centre: QPointF, radius: float, lettering: Lettering, colour: QColor) -> bool:
        if name := lead_name(
            self.placer, self._viewport, centre, radius, lettering, colour, is_optional=True
        ):
            self.leaders.append(name)
        return name is not None
