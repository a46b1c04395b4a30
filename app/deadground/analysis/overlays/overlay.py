"""What to draw over the map, and the request for it. Neither knows how it is painted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self, get_args

from deadground.analysis.knowledge.contacts import Sighting
from deadground.analysis.movement.forecast import Outlook
from deadground.analysis.movement.ways import Way
from deadground.model.forces.units import Unit, ground_point
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.model.scenario.markers import ContactMarker
from deadground.rules.part import Guide
from deadground.sight import Region

Layer = Literal[
    "vision", "dead-ground", "sound", "sound-rings", "firing-arc", "reveal", "dust", "contacts", "routes"
]
LAYERS: tuple[Layer, ...] = get_args(Layer)
# Contacts and routes shade no ground: they mark enemy units, and routes that the user has drawn.
DEFAULT_LAYERS: frozenset[Layer] = frozenset(("vision", "dead-ground", "sound", "contacts", "routes"))
Focus = Literal["selection", "side", "exposure", "positions", "threat", "danger", "crossfire"]
ShadeStyle = Literal[
    "seen", "dead", "out-of-sight", "grade", "dust", "exposed", "hull-down", "cover", "sound", "faint-sound",
    "move", "enemy-move",
]  # fmt: skip
# A unit's id, or a place.
Spot = str | Point


@dataclass(frozen=True)
class Request:
    """`units` are those chosen, and `target` is what the ground is judged as.

    `focus` asks for what they see, what their side sees, where the enemy would see the first of them, where
    it would see `quarry` from cover, the ground that they threaten, that which the enemy does, or how many of
    them see each place. Routes are judged by the `outlook`, and against the zone that is `avoided`.
    The legend's words suit the ground in `window`, or with None the whole table.
    """

    units: tuple[str, ...] = ()
    focus: Focus = "selection"
    target: Unit = field(default_factory=ground_point)
    layers: frozenset[Layer] = DEFAULT_LAYERS
    quarry: Spot | None = None
    outlook: Outlook = field(default_factory=Outlook)
    avoided: str | None = None
    window: Bounds | None = None


@dataclass(frozen=True)
class Shade:
    """The ground in `region` or in any of `also`; if `inverted`, the rest of the table.

    `name` is for the legend. `label` is for the map, at the first of `label_spots` that has room.
    """

    style: ShadeStyle
    name: str
    region: Region
    also: tuple[Region, ...] = ()
    inverted: bool = False
    strength: float = 1
    label: str = ""
    label_spots: tuple[Point, ...] = ()

    @classmethod
    def over(cls, style: ShadeStyle, name: str, regions: Sequence[Region], *, inverted: bool = False) -> Self:
        return cls(style, name, regions[0], tuple(regions[1:]), inverted)


class SoundBearing(NamedTuple):
    """A sound as its listener knows it: a rough direction, and what it seems to be."""

    listener: Point
    axis: float
    half_width: float
    text: str


@dataclass(frozen=True, eq=False)
class Overlay:
    """`threats` are lines from each enemy that sees the chosen unit; `flashes` are guns located, not seen."""

    title: str = ""
    is_draft: bool = False
    shades: tuple[Shade, ...] = ()
    guides: tuple[Guide, ...] = ()
    sightings: Mapping[str, Sighting] = field(default_factory=dict)
    bearings: tuple[SoundBearing, ...] = ()
    flashes: tuple[Point, ...] = ()
    threats: tuple[tuple[Point, Point], ...] = ()
    routes: Mapping[str, Way] = field(default_factory=dict)
    last_seen: tuple[ContactMarker, ...] = ()
    glimpses: tuple[ContactMarker, ...] = ()
    quarry: Point | None = None
