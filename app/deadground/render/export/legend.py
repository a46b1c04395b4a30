"""What a picture's legend lists."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.model.geometry import sector
from deadground.model.records import Point
from deadground.render.annotations.lines import annotation_entries
from deadground.render.annotations.paths import MapProjection
from deadground.render.export.staging import StagedFigure
from deadground.render.legend import LegendEntry, briefly, contact_entries, terrain_entries, unit_entries
from deadground.render.overlays.entries import overlay_entries
from deadground.render.overlays.painting import marks_of
from deadground.render.primitives.viewport import Viewport
from deadground.rules.part import Guide

# A shade that covers fewer square dots than this cannot be made out.
_LEAST_SHADE = 4


def legend_entries(parts: Sequence[tuple[StagedFigure, Viewport]], *, is_full: bool) -> list[LegendEntry]:
    """Only what is in those pictures, and unless it `is_full`, only what matters most."""
    groups: list[dict[str, LegendEntry]] = [{}, {}, {}, {}]
    for part in parts:
        for group, entries in zip(groups, _groups(*part), strict=True):
            group |= {entry.text: entry for entry in entries}
    overlay, contacts, units, terrain = (list(group.values()) for group in groups)
    return overlay + contacts + units + terrain if is_full else briefly(overlay, contacts, terrain, units)


def _groups(staged: StagedFigure, viewport: Viewport) -> list[list[LegendEntry]]:
    board = staged.board
    theme = staged.theme
    hidden = staged.hidden
    # In perspective there is only the shading and the models: no marks and no badges.
    is_plan = staged.figure.view == "plan"
    drawn = staged.overlay if is_plan else Overlay(shades=staged.overlay.shades)
    overlay = overlay_entries(viewport, staged.map_theme, _within(drawn, viewport))
    paths = MapProjection(viewport, board, theme).paths_of(staged.annotations)
    contacts = annotation_entries(viewport, staged.map_theme, paths)
    units = []
    if "units" not in hidden:
        contacts += contact_entries(viewport, board, theme, marks_of(drawn))
        units = [] if "unit-legend" in hidden else unit_entries(viewport, board, theme, badges=is_plan)
    terrain = [] if "terrain-legend" in hidden else terrain_entries(viewport, board, theme, hidden)
    return [overlay, contacts, units, terrain]


def _within(overlay: Overlay, viewport: Viewport) -> Overlay:
    view = shapely.box(*viewport.reach(-2))

    def shows(shade: Shade) -> bool:
        if shade.style in ("sound", "faint-sound"):
            return bool(shade.region) and view.intersects(shade.region.shape.boundary)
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
