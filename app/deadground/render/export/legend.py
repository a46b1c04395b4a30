"""What a picture's legend lists."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.model.forces.units import Unit
from deadground.model.geometry import sector
from deadground.model.records import Point
from deadground.render.annotations.lines import sight_entries
from deadground.render.annotations.paths import AnnotationPath, MapProjection, ghost_of
from deadground.render.export.cast import cast_of
from deadground.render.export.staging import StagedFigure
from deadground.render.legend import (
    BRIEF,
    HILL,
    LegendEntry,
    contact_entries,
    number_entry,
    side_entries,
    status_entries,
    terrain_entries,
    terrain_name,
    unit_entries,
    units_in,
)
from deadground.render.overlays.entries import overlay_entries
from deadground.render.overlays.painting import marks_of
from deadground.render.overlays.shading import paint_ground_swatch
from deadground.render.overlays.turn_marks import paint_trail_swatch
from deadground.render.primitives.pens import draw_at
from deadground.render.primitives.text import draw_lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import shows_paint
from deadground.render.terrain.names import Name
from deadground.render.terrain.painters.hills import first_level
from deadground.render.terrain.zone_marks import zones_in
from deadground.render.theme import Theme
from deadground.render.units.painting import paint_ghost
from deadground.rules.part import Guide

# A shade that covers fewer square dots than this cannot be made out.
_LEAST_SHADE = 4
_LEAST_LINE = 75
_LEVELS = "Height in levels"


class _Entries(NamedTuple):
    """`marks` mean nothing without a key, so they always have one. The rest can be told by eye or label."""

    marks: list[LegendEntry]
    sides: list[LegendEntry]
    models: list[LegendEntry]
    terrain: list[LegendEntry]


def legend_entries(parts: Sequence[tuple[StagedFigure, Viewport]], *, is_full: bool) -> list[LegendEntry]:
    """Only what is in those pictures. Unless it `is_full`: every mark, and each other group that fits."""
    groups: list[dict[tuple[str, int], LegendEntry]] = [{}, {}, {}, {}]
    for part in parts:
        for group, entries in zip(groups, _entries(*part), strict=True):
            # One picture may have two marks with the same words, such as a shade and a line.
            texts = [entry.text for entry in entries]
            group |= {(entry.text, texts[:n].count(entry.text)): entry for n, entry in enumerate(entries)}
    marks, sides, models, terrain = (list(group.values()) for group in groups)
    keyed = {entry.text for entry in marks}
    terrain = [entry for entry in terrain if entry.text not in keyed]
    if is_full:
        return marks + models + terrain
    if _LEVELS in keyed:
        terrain = [entry for entry in terrain if entry.text != HILL]
    is_labelled = all("labels" not in staged.hidden for staged, _ in parts)
    entries = marks + (sides if is_labelled else models[:BRIEF])
    return entries + terrain[:BRIEF] if not marks or len(entries) + len(terrain) <= BRIEF else entries


def _entries(staged: StagedFigure, viewport: Viewport) -> _Entries:
    board = staged.board
    theme = staged.theme
    hidden = staged.hidden
    # In perspective there is only the shading and the models: no marks and no badges.
    is_plan = staged.figure.view == "plan"
    drawn = staged.overlay if is_plan else Overlay(shades=staged.overlay.shades)
    marks = overlay_entries(viewport, staged.map_theme, _within(drawn, viewport))
    view = shapely.box(0, 0, viewport.width, viewport.height)
    paths = MapProjection(viewport, board, theme).paths_of(staged.annotations)
    paths = [path for path in paths if view.intersects(path.shape)]
    marks += sight_entries(viewport, staged.map_theme, paths)
    marks += _ghost_entries(staged, paths)
    cast = cast_of(staged, viewport) if is_plan else []
    units = [actor.unit for actor in cast] if is_plan or "units" in hidden else units_in(viewport, board)
    marks += contact_entries(viewport, board, staged.map_theme, marks_of(drawn), units)
    if "unit-legend" in hidden:
        units = []
    elif is_plan:
        marks += _trail_entries(staged, viewport)
        marks += status_entries(units, staged.map_theme)
        numbers = sorted(board.numbers[actor.unit.id] for actor in cast if actor.token.number)
        marks += [number_entry(theme, number) for number in numbers[:1]]
    ground = staged.map_theme if shows_paint(board, theme, hidden) else theme
    terrain = [] if "terrain-legend" in hidden else terrain_entries(viewport, board, ground, hidden)
    if terrain and is_plan:
        marks += _ground_marks(staged, viewport, terrain)
    return _Entries(marks, side_entries(units, board, theme), unit_entries(units, board, theme), terrain)


def _ghost_entries(staged: StagedFigure, paths: Sequence[AnnotationPath]) -> list[LegendEntry]:
    """All ghosts look alike, so they share one entry."""
    ghosts = [path for path in paths if path.placed.unit and not path.placed.label]
    if not ghosts:
        return []
    times = sorted({path.is_ahead for path in ghosts})
    words = " or ".join("will be" if is_ahead else "was" for is_ahead in times)
    return [LegendEntry(f"Where it {words}", partial(_paint_ghost, staged, ghost_of(ghosts[0].placed)))]


def _trail_entries(staged: StagedFigure, viewport: Viewport) -> list[LegendEntry]:
    view = shapely.box(*viewport.bounds)
    trails = () if "units" in staged.hidden else staged.trails
    shown = [trail for trail in trails if trail.length and view.intersects(shapely.LineString(trail.path))]
    swatch = partial(paint_trail_swatch, viewport, staged.board, staged.theme)
    return [LegendEntry("Move this turn", partial(swatch, trail)) for trail in shown[:1]]


def _ground_marks(staged: StagedFigure, viewport: Viewport, terrain: list[LegendEntry]) -> list[LegendEntry]:
    """What cannot be told by eye: zones, light, smoke in shade, and the numbers of contours."""
    board = staged.board
    zones = {terrain_name(board, zone.terrain) for zone in zones_in(viewport, board, staged.hidden)}
    drawn = {*zones, board.types["light"].name, board.types["smoke"].name}
    entries = [entry for entry in terrain if entry.text in drawn]
    if level := first_level(viewport, board, staged.map_theme, staged.hidden):
        entries.append(LegendEntry(_LEVELS, partial(_paint_level, viewport, staged.map_theme, level)))
    return entries


def _paint_level(viewport: Viewport, theme: Theme, level: Name, painter: QPainter, box: QRectF) -> None:
    paint_ground_swatch(viewport, theme, painter, box)
    corner = box.center() - QPointF(level.lettering.width, level.lettering.height) / 2
    draw_lettering(painter, viewport, corner, level.lettering, level.colour, level.halo)


def _paint_ghost(staged: StagedFigure, ghost: Unit, painter: QPainter, box: QRectF) -> None:
    sample = ghost.replace(at=(0, 0), facing=90)
    least = Viewport(0, 0, 1e-9, 0, 0)
    draw_at(
        painter,
        box.center(),
        0.66,
        partial(paint_ghost, viewport=least, board=staged.board, unit=sample, theme=staged.theme),
    )


def _within(overlay: Overlay, viewport: Viewport) -> Overlay:
    view = shapely.box(*viewport.reach(-2))

    def shows(shade: Shade) -> bool:
        if shade.style in ("sound", "faint-sound"):
            # A line that is hidden under its own unit needs no entry.
            line = shade.region.shape.boundary if shade.region else shapely.LineString()
            return bool(view.intersection(line).length * viewport.scale > _LEAST_LINE)
        inside = view.intersection(shade.region.shape).area
        return (view.area - inside if shade.inverted else inside) * viewport.scale**2 > _LEAST_SHADE

    def reaches(guide: Guide) -> bool:
        area = sector(guide.centre, guide.axis, guide.half_width, min(guide.radius, 1e7))
        return view.intersects(area if guide.style == "dust" else area.exterior)

    def meets(points: Sequence[Point]) -> bool:
        return view.intersects(shapely.LineString(points))

    return replace(
        overlay,
        shades=tuple(filter(shows, overlay.shades)),
        guides=tuple(filter(reaches, overlay.guides)),
        bearings=tuple(each for each in overlay.bearings if view.covers(shapely.Point(each.listener))),
        flashes=tuple(at for at in overlay.flashes if view.covers(shapely.Point(at))),
        threats=tuple(filter(meets, overlay.threats)),
        routes={unit: way for unit, way in overlay.routes.items() if meets(way.points)},
    )
