"""The figures that a map stores: each is the whole recipe for one picture."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator

from deadground.errors import MapError
from deadground.model.diagrams.annotations import MAX_ANNOTATIONS, Anchor, Annotation
from deadground.model.forces.units import scaled_fields
from deadground.model.records import Bearing, Coordinate, Flag, Id, Number, Record, Text, TurnNumber, spelled
from deadground.text.words import same_word

MAX_FIGURES = 1_000
WIDTHS_MM = (30, 2_000)
LABEL_SIZES_PT = (3, 48)
TILTS = (10, 75)
ZOOMS = (0.05, 50)
MAX_PANELS = 12
_NARROWEST_FRAME = 0.001

ViewKind = Literal["plan", "table", "eye", "side"]
HeightUnit = Literal["metres", "contours", "inches", "centimetres"]
_FrameBounds = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
Names = Annotated[tuple[Text, ...], Field(fail_fast=True)]


class Figure(Record):
    """The units, layers, rules and theme that it names are looked up only when it is drawn."""

    name: Id
    title: Text = ""
    caption: Text = ""
    view: Annotated[ViewKind, spelled(ViewKind)] = "plan"
    # The table view looks along `bearing` and `tilt` degrees down. An eye view with no `zoom` fits itself.
    bearing: Bearing = 345
    tilt: Annotated[Number, Field(ge=TILTS[0], le=TILTS[1])] = 36
    zoom: Annotated[Number, Field(ge=ZOOMS[0], le=ZOOMS[1])] | None = None
    heights: Annotated[HeightUnit, spelled(HeightUnit)] | None = None
    # Other figures, by name, which this one sets out as lettered panels.
    panels: Annotated[Names, Field(max_length=MAX_PANELS)] = ()
    frame: _FrameBounds | None = None
    width_mm: Annotated[Number, Field(ge=WIDTHS_MM[0], le=WIDTHS_MM[1])] = 160
    label_pt: Annotated[Number, Field(ge=LABEL_SIZES_PT[0], le=LABEL_SIZES_PT[1])] = 7
    theme: Text = "colour"
    turn: TurnNumber | None = None
    rules: Text | None = None
    house_rules: dict[str, Any] = Field(default={})
    conditions: dict[str, Any] = Field(default={})
    units: Names = ()
    focus: Text = "selection"
    target: Text | dict[str, Any] = "infantry"
    quarry: Anchor | None = None
    as_side: Text | None = None
    layers: Names | None = None
    hide: Names = ()
    omit: Names = ()
    moves: dict[str, dict[str, Any]] = Field(default={})
    legend: Flag = True
    full_legend: Flag = False
    scale_bar: Flag = True
    north_arrow: Flag | None = None
    profile: tuple[Anchor, Anchor] | None = None
    annotations: Annotated[tuple[Annotation, ...], Field(max_length=MAX_ANNOTATIONS, fail_fast=True)] = ()

    @field_validator("frame")
    @classmethod
    def _encloses_ground(cls, frame: _FrameBounds | None) -> _FrameBounds | None:
        if frame and min(frame[2] - frame[0], frame[3] - frame[1]) < _NARROWEST_FRAME:
            raise MapError("expected [left, top, right, bottom], with right and bottom the greater")
        return frame

    def renaming(self, old: str, new: str) -> Self:
        """The same figure after a unit or a piece has been given another id."""

        def named(at: Any) -> Any:
            return new if at == old else at

        return self.replace(
            units=tuple(map(named, self.units)),
            omit=tuple(map(named, self.omit)),
            quarry=named(self.quarry),
            profile=self.profile and tuple(map(named, self.profile)),
            moves={named(unit): fields for unit, fields in self.moves.items()},
            annotations=tuple(annotation.renaming(old, new) for annotation in self.annotations),
        )

    def with_panels_renamed(self, names: Mapping[str, str | None]) -> Self:
        """After other figures have been given new names, or with None been deleted."""
        panels = tuple(filter(None, (names.get(name, name) for name in self.panels)))
        return self if panels == self.panels else self.replace(panels=panels)

    def is_for(self, side: str) -> bool:
        return self.as_side is not None and same_word(self.as_side, [side]) is not None

    def for_side(self, side: str) -> Self:
        """As that side may see it. The words and notes of any figure but its own are the referee's."""
        return self if self.is_for(side) else self.replace(as_side=side, title="", caption="", annotations=())

    def naming_only(self, names: Mapping[str, str]) -> Self:
        """With the ids in `names` changed as it says, and without whatever refers to any other."""

        def is_known(*anchors: object) -> bool:
            return all(at in names for at in anchors if isinstance(at, str))

        def named(anchors: Iterable[Any]) -> tuple[Any, ...]:
            return tuple(names[at] if isinstance(at, str) else at for at in anchors if is_known(at))

        units = named(self.units)
        has_subject = (units or not self.units) and is_known(self.quarry)
        return self.replace(
            units=units,
            focus=self.focus if has_subject else "selection",
            quarry=named([self.quarry])[0] if is_known(self.quarry) else None,
            omit=named(self.omit),
            moves={names[name]: fields for name, fields in self.moves.items() if name in names},
            profile=named(self.profile) if self.profile and is_known(*self.profile) else None,
            annotations=tuple(
                one.replace(points=named(one.points)) for one in self.annotations if is_known(*one.points)
            ),
        )

    def scaled(self, factor: float) -> Self:
        """The same figure on a map whose every length is multiplied by `factor`."""

        def anchor(at: Any) -> Any:
            is_place = isinstance(at, list | tuple) and all(isinstance(each, int | float) for each in at)
            return tuple(each * factor for each in at) if is_place else at

        return self.replace(
            frame=anchor(self.frame),
            quarry=anchor(self.quarry),
            profile=self.profile and tuple(map(anchor, self.profile)),
            target=self.target if isinstance(self.target, str) else scaled_fields(self.target, factor),
            moves={unit: scaled_fields(fields, factor) for unit, fields in self.moves.items()},
            annotations=tuple(annotation.scaled(factor) for annotation in self.annotations),
        )
