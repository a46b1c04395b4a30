"""The features that make a table look like a place. Each puts down those of its models that fit."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from deadground.analysis.layout.assemblies import moved_shape
from deadground.analysis.layout.deployments import middle_of
from deadground.analysis.layout.inches import stepped
from deadground.analysis.layout.roads import grain_at, heading, roads_of
from deadground.analysis.layout.site import GAP, Placed, Site
from deadground.analysis.layout.stock import KitModel, placing
from deadground.analysis.sampling.halves import shelters
from deadground.arrays import Floats

_TRIES = 25
# In inches.
_VERGE = 0.45
_HEADLAND = 0.45
_LANE = 1.5
_TOUCHING = 0.02
# In square inches: how much of each goes into one feature.
_VILLAGE = 75
_HAMLET = 14
_FARM = 120
_CLUMP = 70
_FIELD_PATTERNS = ("furrows", "rows", "orchard")


class SceneryPlan(NamedTuple):
    build: Callable[[Site, Sequence[KitModel]], None]
    models: Sequence[KitModel] = ()

    @property
    def is_screen(self) -> bool:
        """Whether it hides or gives cover, and may stand anywhere."""
        is_free = self.build not in (village, farm)
        return is_free and any(one.main.is_contour or shelters(one.main) for one in self.models)


def village(site: Site, houses: Sequence[KitModel]) -> None:
    """Houses on both sides of the roads, outward from a junction."""
    chance = site.chance
    roads = roads_of(site)
    if not roads:
        hamlet(site, houses)
        return
    middle = shapely.Point(middle_of(site.board))
    ends = [shapely.Point(road.line.coords[0]) for road in roads[1:]]
    on_road = [one.centroid for one in site.markers if roads[0].line.intersects(one)]
    centre = chance.choice(
        on_road or [end for end in ends if end.distance(middle) < 0.4 * min(site.board.size)] or [middle]
    )
    frontages = []
    for road in roads:
        for metres in np.arange(chance.random() * site.inch, road.line.length, 0.6 * site.inch):
            apart = road.line.interpolate(metres).distance(centre) * chance.uniform(1, 1.25)
            frontages += [(apart, road, metres, side) for side in (-90, 90)]
    frontages.sort(key=lambda frontage: frontage[0])
    waiting = list(houses)
    for _, road, metres, side in frontages[: 24 * len(houses)]:
        if not waiting:
            break
        place, degrees = road.at(metres)
        is_gable_on = chance.random() < 0.2
        back = (
            road.width / 2
            + waiting[0].size[not is_gable_on] / 2
            + chance.uniform(1, 1.6) * _VERGE * site.inch
        )
        gap = GAP + 0.25 * min(waiting[0].size) / site.inch
        at = place + heading(degrees + side) * back
        ways = [one.shape for one in site.placed if one.model.is_section]
        turned = stepped(degrees) + 90 * is_gable_on + chance.choice((0, 180))
        shape = moved_shape(waiting[0].footprint, placing(at, turned))
        if site.fits(shape, gap, on=ways) and site.put(waiting[0], at, turned):
            waiting.pop(0)


def _first(site: Site, model: KitModel, gap: float, angle: Callable[[Floats], float]) -> Placed | None:
    """Puts a model in an open place, taking less room as tries fail."""
    gap = gap if site.wanted is None else GAP
    for attempt in range(_TRIES if site.wanted is None else _TRIES * 2 // 3):
        place = site.open_place(inset=min(model.size) / 2, stray=0.5 + attempt / 8)
        if placed := site.put(model, place, angle(place), max(GAP, gap * (1 - 1.5 * attempt / _TRIES))):
            return placed
    return None


def _square_to_roads(site: Site) -> Callable[[Floats], float]:
    return lambda place: grain_at(site, place) + site.chance.choice((0, 0, 90, 180, 180, 270))


def _any_way(site: Site) -> Callable[[Floats], float]:
    return lambda _: site.chance.uniform(0, 360)


def _outline(model: KitModel, place: Floats, degrees: float, margin: float) -> BaseGeometry:
    width, depth = (side / 2 + margin for side in model.size)
    return moved_shape(shapely.box(-width, -depth, width, depth), placing(place, degrees))


def _beside(
    site: Site, model: KitModel, others: list[tuple[KitModel, Floats]], degrees: float, space: float
) -> Iterator[Floats]:
    """Places squarely next to one of the others, with an edge in line."""
    axes = np.array([heading(degrees), heading(degrees + 90)])
    for _ in range(_TRIES):
        other, place = site.chance.choice(others)
        axis = site.chance.choice((0, 1))
        apart = ((other.size[axis] + model.size[axis]) / 2 + space) * site.chance.choice((-1, 1))
        flush = (other.size[1 - axis] - model.size[1 - axis]) / 2 * site.chance.choice((-1, 1))
        yield place + axes[axis] * apart + axes[1 - axis] * flush


def _block(
    site: Site, models: Sequence[KitModel], first: Placed, space: float
) -> list[tuple[KitModel, Floats]]:
    """The first model is already down; the rest go beside it."""
    block = [(models[0], first.at)]
    for model in models[1:]:
        places = _beside(site, model, block, first.degrees, space * site.inch)
        if placed := next(filter(None, (site.put(model, one, first.degrees) for one in places)), None):
            block.append((model, placed.at))
    return block


def hamlet(site: Site, houses: Sequence[KitModel]) -> None:
    """A few buildings, with a wall round part of the yard."""
    if not (first := _first(site, houses[0], 2 * _LANE, _square_to_roads(site))):
        return
    block = _block(site, houses, first, min(_LANE, 0.5 * min(houses[0].size) / site.inch + GAP))
    if houses[0].main.type.is_building and (wall := site.sections("wall", "fence", "hedge")):
        outlines = [_outline(model, place, first.degrees, 2 * _VERGE * site.inch) for model, place in block]
        yard = shapely.LineString(
            shapely.get_coordinates(shapely.oriented_envelope(shapely.union_all(outlines)))
        )
        start = site.chance.uniform(0, 0.4)
        site.put_along(wall, substring(yard, start, start + 0.6, normalized=True))


def farm(site: Site, fields: Sequence[KitModel]) -> None:
    """A patchwork of fields, beside a road if there is room, with hedges round them."""
    chance = site.chance
    roads = roads_of(site)
    margin = _HEADLAND * site.inch
    first = None
    for _ in range(_TRIES * bool(roads) * (chance.random() < 0.75)):
        road = chance.choice(roads)
        side = chance.choice((-90, 90))
        place, degrees = road.at(chance.uniform(0, road.line.length))
        place = place + heading(degrees + side) * (road.width / 2 + fields[0].size[1] / 2 + 2.4 * margin)
        if first := site.put(fields[0], place, degrees, _HEADLAND + GAP):
            break
    if first := first or _first(site, fields[0], _LANE, _square_to_roads(site)):
        for model, place in _block(site, fields, first, 2 * _HEADLAND):
            if hedge := site.sections("bocage", "hedge", "fence", "wall"):
                ring = _outline(model, place, first.degrees, margin).boundary
                site.put_along(hedge, ring)


def hill(site: Site, models: Sequence[KitModel]) -> None:
    """A hill, and a wood on it if one is given."""
    if (first := _first(site, models[0], _LANE, _any_way(site))) and models[1:]:
        top = max(first.pieces, key=lambda piece: piece.level).shape
        # It shifts a little when it is put on whole inches.
        top = top.buffer(-GAP * site.inch)
        chance = site.chance
        for _ in range(_TRIES):
            place = first.at + heading(chance.uniform(0, 360)) * chance.random() * 2 * site.inch
            degrees = first.degrees + chance.choice((0, 180))
            shape = moved_shape(models[1].footprint, placing(place, degrees))
            if top.contains(shape) and site.put(models[1], place, degrees, on=[first.shape]):
                return


def clump(site: Site, models: Sequence[KitModel]) -> None:
    """Woods pushed together into one."""
    if not (first := _first(site, models[0], _LANE, _any_way(site))):
        return
    whole = first.shape
    chance = site.chance
    for model in models[1:]:
        for _ in range(_TRIES):
            way = chance.uniform(0, 360)
            place = first.at + heading(way) * 2 * (max(model.size) + max(models[0].size))
            degrees = stepped(way + chance.uniform(50, 130))
            shape = moved_shape(model.footprint, placing(place, degrees))
            near, far = shapely.get_coordinates(shapely.shortest_line(whole, shape))
            place += (near - far) * (
                1 - 2 * _TOUCHING * site.inch / max(float(np.hypot(*(near - far))), 1e-9)
            )
            ours = [one.shape for one in site.placed if one.shape.intersects(whole)]
            is_clear = site.fits(moved_shape(model.footprint, placing(place, degrees)), on=ours)
            if is_clear and (placed := site.put(model, place, degrees, _TOUCHING)):
                whole = whole.union(placed.shape)
                break


def hedgerow(site: Site, _: Sequence[KitModel]) -> None:
    """Along a road or across the open; or on a table with no hedges, a barricade."""
    chance = site.chance
    roads = roads_of(site)
    hedge = site.sections("hedge", "bocage")
    if hedge and roads and chance.random() < 0.5:
        road = chance.choice(roads)
        start = chance.uniform(0, 0.8) * road.line.length
        length = chance.uniform(10, 20) * site.inch
        verge = (road.width / 2 + _VERGE * site.inch) * chance.choice((-1, 1))
        site.put_along(
            hedge,
            shapely.offset_curve(substring(road.line, start, start + length), verge, join_style="mitre"),
        )
    elif model := hedge or site.sections(
        "wall", "fence", "trench", *(one.main.kind for one in site.stock if one.main.type.is_barrier)
    ):
        place = site.open_place()
        half = (
            heading(stepped(_square_to_roads(site)(place)))
            * model.main.shape.length
            * chance.choice((1.5, 2) if hedge else (0.5, 1))
        )
        site.put_along(model, shapely.LineString([place - half, place + half]))


def scatter(site: Site, models: Sequence[KitModel]) -> None:
    if first := _first(site, models[0], _LANE, _square_to_roads(site)):
        _block(site, models, first, GAP)


def features_for(site: Site, share: float, *, is_town: bool) -> list[SceneryPlan]:
    """That share of the stock, divided into features in the order in which to build them."""
    chance = site.chance
    square_inch = site.inch**2
    groups: dict[str, list[KitModel]] = {
        name: [] for name in ("hills", "woods", "houses", "fields", "others")
    }
    for model in site.stock:
        terrain = model.main.type
        name = (
            "hills" if terrain.is_contour
            else "fields" if terrain.pattern in _FIELD_PATTERNS
            else "woods" if terrain.is_trees or terrain.muffles == "trees"
            else "houses" if terrain.settlement or terrain.pattern in ("roofs", "ruin")
            else "others"
        )  # fmt: skip
        if not model.is_section:
            # A village of small houses takes little room, and is no village if it is thinned.
            wanted = (
                max(share, 0.9)
                if name == "houses" and model.footprint.area < _HAMLET * square_inch
                else share
            )
            groups[name] += [model] * int(min(1, wanted) * site.left(model) + chance.random())
    for models in groups.values():
        chance.shuffle(models)

    def take(models: list[KitModel], area: float, most: int) -> list[KitModel]:
        taken = [models.pop()]
        while models and len(taken) < most and sum(one.footprint.area for one in taken) < area * square_inch:
            taken.append(models.pop())
        return sorted(taken, key=lambda model: -model.footprint.area)

    houses = groups["houses"]
    woods = groups["woods"]
    # What there is only one of, such as a church, belongs in the village.
    houses.sort(key=lambda model: model.count == 1)
    features = (
        [SceneryPlan(village, take(houses, _VILLAGE, max(1, len(houses) * 3 // 4)))]
        if houses and not is_town
        else []
    )
    for model in sorted(groups["hills"], key=lambda model: -model.footprint.area):
        crown = (
            min(woods, key=lambda wood: wood.footprint.area, default=None) if chance.random() < 0.5 else None
        )
        crowns = [crown] if crown and crown.footprint.area < 0.3 * model.footprint.area else []
        for wood in crowns:
            woods.remove(wood)
        features.append(SceneryPlan(hill, [model, *crowns]))
    for models, build, area, most in (
        (groups["fields"], farm, _FARM, 4),
        (houses, hamlet, _HAMLET, 3),
        (woods, clump, _CLUMP, 3),
        (groups["others"], scatter, 8, 2),
    ):
        while models:
            features.append(SceneryPlan(build, take(models, area, most)))
    return features + [SceneryPlan(hedgerow)] * round((3 + 4 * share) / (2 if site.image else 1))
