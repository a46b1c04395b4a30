"""Paints one tile from the ground up. This has the painted form of every pattern."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QImage, QPainter

from deadground.checkpoints import checkpoint, with_checkpoints
from deadground.model.records import Point
from deadground.render.terrain.painted import areas, boundaries, buildings, hills, lights, ways
from deadground.render.terrain.painted.colours import image_of
from deadground.render.terrain.painted.ground import paint_ground
from deadground.render.terrain.painted.planting import Growth, paint_houses, stands_of
from deadground.render.terrain.painted.subject import Subject
from deadground.render.terrain.painted.tile import Pieces, Tile

Step = Callable[[Tile, Pieces], None]


class Form(NamedTuple):
    """What `lies` takes the hills' shading, what `stands` goes over that, and plants go over all."""

    lies: Step | None = None
    stands: Step | None = None
    grows: tuple[Growth, ...] = ()


def _floor(name: str, opacity: float = 1) -> Step:
    return partial(areas.paint_floor, name=name, opacity=opacity)


def _plain(tile: Tile, pieces: Pieces) -> None:
    (ways.paint_strips if pieces[0].terrain.is_line else areas.paint_plain)(tile, pieces)


def _waters(tile: Tile, pieces: Pieces) -> None:
    """They are all painted together, in the turn of the first."""
    groups = [found for found in _by_layer(tile) if found[0].terrain.type.pattern in ("river", "water")]
    if pieces is groups[0]:
        ways.paint_waters(tile, groups)


def _bridges(tile: Tile, roads: Pieces) -> None:
    if rivers := [piece for found in _by_layer(tile) if found[0].terrain.type.is_river for piece in found]:
        ways.paint_bridges(tile, roads, rivers)


FORMS = {
    "hills": Form(),
    "zone": Form(),
    "broadleaf": Form(_floor("undergrowth"), grows=(Growth("broadleaf", 3.6, 1.6),)),
    "conifers": Form(_floor("needles"), grows=(Growth("conifer", 2.9, 1.42),)),
    "palms": Form(
        _floor("undergrowth"), grows=(Growth("bush", 2.9, 1.5, paint="thicket"), Growth("palm", 4.1, 1.45))
    ),
    "orchard": Form(_floor("sward", 0.75), grows=(Growth("fruit", 1.9, 2.4, is_in_rows=True),)),
    "scrub": Form(_floor("heath", 0.7), grows=(Growth("bush", 1.35, 2.9),)),
    "rows": Form(areas.paint_crops),
    "houses": Form(_floor("yards", 0.9), paint_houses),
    "roofs": Form(buildings.paint_yards, buildings.paint_buildings),
    "ruin": Form(stands=buildings.paint_ruins),
    "boards": Form(stands=buildings.paint_floors),
    "container": Form(stands=buildings.paint_containers),
    "rubble": Form(partial(areas.paint_stones, sizes=(0.3, 0.6, 1.1))),
    "rocks": Form(partial(areas.paint_stones, sizes=(0.5, 1.2, 2.6))),
    "smoke": Form(areas.paint_haze, grows=(Growth("puff", 6.0, 0.95),)),
    "sparkles": Form(stands=lights.mark_lights),
    "bursts": Form(areas.paint_barrages),
    "hedge": Form(boundaries.paint_banks, grows=(Growth("bush", 1.15, 0.8),)),
    "bocage": Form(
        boundaries.paint_banks,
        grows=(Growth("bush", 1.6, 0.85), Growth("broadleaf", 2.3, 5.3)),
    ),
    "wall": Form(stands=boundaries.paint_walls),
    "ruined-wall": Form(stands=boundaries.paint_ruined_walls),
    "fence": Form(stands=boundaries.paint_fences),
    "trench": Form(boundaries.paint_trenches),
    "road": Form(ways.paint_roads, _bridges),
    "river": Form(_waters),
    "furrows": Form(areas.paint_fields),
    "marsh": Form(areas.paint_marsh, grows=(Growth("reeds", 1.2, 3.0, paint="reeds"),)),
    "water": Form(_waters),
    "plain": Form(_plain),
}


def _by_layer(tile: Tile) -> list[Pieces]:
    def rank(found: Pieces) -> tuple[int, bool, str]:
        its_type = found[0].terrain.type
        return its_type.layer, its_type.is_line, its_type.kind

    return sorted(tile.nearby.pieces.values(), key=rank)


def painted_tile(subject: Subject, corner: Point, pixel: float, width: int, height: int) -> QImage:
    """`corner` and `pixel`, the side of one, are in ground metres."""
    # A pixel is smoothed with its neighbours, so one more is painted all round.
    tile = Tile(subject, (corner[0] - pixel, corner[1] - pixel), pixel, width + 2, height + 2)
    forms = [(FORMS[found[0].terrain.type.pattern], found) for found in _by_layer(tile)]
    paint_ground(tile)
    checkpoint()
    if relief := hills.relief_of(tile):
        hills.tint_hills(tile, relief)
    for form, pieces in with_checkpoints(forms):
        if form.lies:
            form.lies(tile, pieces)
    if relief:
        hills.light_hills(tile, relief)
    for form, pieces in with_checkpoints(forms):
        if form.stands:
            form.stands(tile, pieces)
    image = image_of(tile.colour, tile.width)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for form, pieces in forms:
            for stand in stands_of(tile, pieces, form.grows):
                stand.stamp(painter, tile)
        if subject.theme.darkness:
            lights.paint_darkness(painter, tile)
    return image.copy(1, 1, width, height)
