"""Converts OpenStreetMap features to terrain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.findings import dismissing
from deadground.analysis.checks.terrain import odd_heights
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.exchange.features import Feature, outline_of, projected
from deadground.formats.exchange.framing import across_date_line, choose_framing, rim
from deadground.formats.exchange.job import ImportJob
from deadground.formats.exchange.pieces import PieceMaker, cropped_lines, lines_of
from deadground.formats.osm.meanings import (
    BUILT_UP,
    TREE_ROW,
    TagRule,
    fields_of,
    is_terrain,
    meanings_of,
    names_its_kind,
    own_tags,
)
from deadground.formats.osm.tags import label, off_the_ground
from deadground.model.board import Board
from deadground.model.geometry import Bounds, multipolygon_of
from deadground.model.terrain.pieces import Piece
from deadground.text.lengths import format_number

CREDIT = "© OpenStreetMap contributors, ODbL"
_TOLERANCES = (0.25, 0.5, 1, 2, 4, 8)
# A larger tolerance turns small buildings into triangles.
_BUILDING_TOLERANCE = 1
_TREE_ROW_WIDTH = 8
# The table's size is rounded, which must not cut a hedge that runs along its edge.
_ROUNDING = 0.1
# Later pieces are drawn over earlier ones.
_BENEATH = ("field", "built-up", "woods", "water", "river", "road")
# An export holds the whole of each of these that touches its area, however far it runs.
_FAR_REACHING = ("road", "river", "water")


@dataclass(frozen=True)
class _Found:
    shape: BaseGeometry
    meaning: TagRule
    fields: dict[str, Any]

    @property
    def kind(self) -> str:
        return self.meaning.kind


def read_features(
    job: ImportJob, features: Sequence[Feature], system: str | None, bounds: Bounds | None
) -> Board:
    """`features` have their tags as properties; `bounds` is the area that the file says it covers."""
    found = _recognised(job, features)
    if not found:
        raise MapError("holds no woods, hedges, walls, buildings, roads or water")
    if not all(names_its_kind(feature.properties) or not is_terrain(feature) for feature in features):
        job.summary.credit(CREDIT)
    framing = choose_framing(job, system, _outline(job, found, bounds))
    window = shapely.box(*framing.window)
    near_window = window.buffer(_ROUNDING, join_style="mitre")
    kept = []
    shapes = projected([one.shape for one in found], framing.projection)
    for index, (one, shape) in enumerate(zip(found, shapes, strict=True)):
        job.progress(0.4 + 0.2 * index / len(found), "Cropping")
        edge = near_window if near_window.covers(shape.envelope) else window
        if not edge.intersects(shape.envelope) or (part := _cropped(one, shape, edge)).is_empty:
            job.summary.skip(one.kind, "it lies outside the frame, or has no size")
            continue
        kept.append(replace(one, shape=part))
        if one.meaning.assumes:
            job.summary.assume(one.meaning.assumes)
    if not kept:
        raise MapError("has nothing within the frame; choose another, or import it as a new map")
    kept.sort(key=lambda one: _BENEATH.index(one.kind) if one.kind in _BENEATH else len(_BENEATH))
    maker = PieceMaker()
    for index, (one, shape) in enumerate(zip(kept, _simplified(job, kept), strict=True)):
        job.progress(0.7 + 0.2 * index / len(kept), "Making terrain")
        maker.add(shape, one.fields)
    if plain := sum(p.type.is_building and p.storeys is None and p.height is None for p in maker.pieces):
        job.summary.assume(f"Buildings that give no storeys or height have the default: {plain:,} of them.")
    return _with_heights_accepted(job, framing.board(job, _named_once(job, maker.pieces)))


def _with_heights_accepted(job: ImportJob, board: Board) -> Board:
    """Dismisses `odd-height` for the new pieces: an orchard is meant to be lower than the rules' trees."""
    old = job.into.things if job.into else {}
    odd = [finding for finding in odd_heights(Survey(board)) if finding.ids[0] not in old]
    if not odd:
        return board
    job.summary.assume(f"Real heights are not warned of as odd: {len(odd):,} of them.")
    return dismissing(board, *odd)


def _named_once(job: ImportJob, pieces: list[Piece]) -> list[Piece]:
    """Keeps a road's or river's name on its longest piece only, since each comes as many short ways."""
    named = [piece for piece in pieces if piece.name and piece.type.width]
    longest = {piece.name: piece.id for piece in sorted(named, key=lambda piece: piece.shape.length)}
    repeats = {piece.id for piece in named} - set(longest.values())
    if repeats:
        job.summary.assume("A road or river is named on its longest stretch only.")
    return [piece.replace(name="") if piece.id in repeats else piece for piece in pieces]


def _recognised(job: ImportJob, features: Sequence[Feature]) -> list[_Found]:
    found = []
    for index, feature in enumerate(features):
        job.progress(0.25 + 0.15 * index / len(features), "Reading tags")
        tags = feature.properties
        meanings = meanings_of(tags)
        if shapely.get_dimensions(feature.shape) == 0:
            job.summary.skip("point, such as a lone tree or a gate", "it has no outline")
        elif not meanings:
            job.summary.skip(label(tags), "no terrain matches it")
        elif why := off_the_ground(tags):
            job.summary.skip(label(tags), why)
        else:
            for meaning in meanings:
                is_line = meaning.type.is_line or meaning is TREE_ROW
                shape = feature.shape if is_line else _area(feature.shape)
                if shape.is_empty:
                    job.summary.skip(meaning.kind, "its outline does not close")
                    continue
                fields, unread = fields_of(meaning, own_tags(meaning, meanings, tags))
                found.append(_Found(shape, meaning, fields))
                for key in unread:
                    job.summary.skip(f"{key} tag", "it could not be read, so the default applies")
    if not any(one.meaning.type.is_building for one in found):
        return found
    kept = [one for one in found if one.meaning is not BUILT_UP]
    job.summary.skip("settled area", "its buildings stand for it", len(found) - len(kept))
    return kept


def _area(shape: BaseGeometry) -> BaseGeometry:
    """The valid area of a shape, which may have come as closed lines."""
    if shapely.get_dimensions(shape) == 1:
        return shapely.build_area(shapely.node(shapely.MultiLineString(lines_of(shape))))
    return shape if shape.is_valid else shapely.make_valid(shape, method="structure", keep_collapsed=False)


def _outline(job: ImportJob, found: list[_Found], bounds: Bounds | None) -> Floats:
    if bounds:
        job.summary.assume("The file's own bounds are the frame, unless another was chosen.")
        return rim(across_date_line(bounds))
    whole = outline_of([one.shape for one in found])
    local = [one.shape for one in found if one.kind not in _FAR_REACHING]
    is_framed = (job.into and job.into.place) or job.options.bounds or job.options.centre
    if len(local) >= 10 and not is_framed:
        core = outline_of(local)
        if (np.ptp(whole, axis=0) > 3 * np.ptp(core, axis=0)).any():
            job.summary.assume("Roads and water that run far past everything else were cropped.")
            return core
    return whole


def _cropped(found: _Found, shape: BaseGeometry, window: shapely.Polygon) -> BaseGeometry:
    if found.meaning.type.is_line:
        return cropped_lines(shape, window)
    if found.meaning is TREE_ROW:
        shape = shapely.MultiLineString(lines_of(shape)).buffer(_TREE_ROW_WIDTH / 2, quad_segs=2)
    area = _area(multipolygon_of(shape))
    return area if window.covers(area) else multipolygon_of(area & window)


def _simplified(job: ImportJob, found: list[_Found]) -> list[BaseGeometry]:
    shapes = np.array([one.shape for one in found], dtype=object)
    most = np.array([_BUILDING_TOLERANCE if one.meaning.type.is_building else np.inf for one in found])
    budget = job.edge_budget
    for tolerance in _TOLERANCES:
        job.progress(0.65, "Simplifying")
        simple = shapely.simplify(shapes, np.minimum(most, tolerance))
        edges = int(shapely.get_num_coordinates(simple).sum()) - len(found)
        if edges <= budget:
            break
    if edges > 2 * budget:
        raise MapError(
            f"has {edges:,} edges even when simplified, and overlays stay live to about {budget:,}; "
            "choose a smaller part (--size, --centre or --bounds)"
        )
    job.summary.assume(f"Outlines were simplified to within {format_number(tolerance, 2)} m.")
    if edges > budget:
        job.summary.assume(f"With {edges:,} edges, overlays may lag; a smaller part would be quicker.")
    return list(simple)
