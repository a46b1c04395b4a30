"""The colours of a picture, read from `resources/themes`."""

import functools
import itertools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor

from deadground.bundled import RESOURCES, read_table
from deadground.errors import MapError, located
from deadground.formats.native.themes import is_theme_file, read_theme_file
from deadground.model.board import Board
from deadground.model.terrain.types import TERRAIN_TYPES, TerrainType
from deadground.render.fonts import is_installed
from deadground.render.grounds import merged, on_ground
from deadground.render.theme_files import theme_table
from deadground.text.lengths import LengthUnit
from deadground.text.rewording import reworded
from deadground.text.words import choose, quoted

DEFAULT_THEME = "colour"
PAINTED_THEME = "painted"

# Tints run through about two thirds of their ramp in this many levels, and never run out.
_LEVELS_OF_RAMP = 6
_LEAST_CONTRAST = 0.48
_LEAST_SYMBOL_CONTRAST = 0.2
_DARKEST_UNDER_INK = 0.6
# The patterns that keep their flat colours in a painted theme's legend.
_MARKINGS = ("hills", "zone", "sparkles", "bursts", "smoke")
_LETTERING_ROLES = ("name", "number")
_CHANNELS = (QColor.red, QColor.green, QColor.blue, QColor.alpha)


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    table: dict[str, Any]
    # From 0 by day to 1 on a moonless night.
    darkness: float = 0
    # The daytime theme that a darkened one was made from.
    lit: "Theme | None" = None

    @property
    def monochrome(self) -> bool:
        return bool(self.table["monochrome"])

    @property
    def is_painted(self) -> bool:
        return "paint" in self.table

    @property
    def is_snowy(self) -> bool:
        return self.is_painted and bool(self.table["ground"]["snowy"])

    @property
    def has_flat_roofs(self) -> bool:
        return self.is_painted and bool(self.table["ground"]["roof"] == "flat")

    @property
    def font(self) -> str | None:
        """A house font, for exports."""
        return self.table.get("font") or None

    @property
    def length_unit(self) -> LengthUnit | None:
        """A house unit, which figures use in place of the map's."""
        return self.table.get("length_unit") or None

    def reworded(self, text: str) -> str:
        """Our own words for a picture, as the house style has them."""
        return reworded(text, self.table.get("words", {}))

    def colour(self, key: str) -> QColor:
        """The colour at `section.key`."""
        section, _, name = key.partition(".")
        colour = _parsed(self.table[section][name])
        return self.dimmed(colour) if self.darkness and key == "map.paper" else colour

    @property
    def by_day(self) -> "Theme":
        return self.lit or self

    def in_darkness(self, darkness: float) -> "Theme":
        """The theme for a map in that light. A monochrome theme is always as by day."""
        return _darkened(self.by_day, darkness) if darkness and not self.monochrome else self.by_day

    def dimmed(self, colour: QColor) -> QColor:
        """A colour of the ground, multiplied by the colour of the light."""
        if not self.darkness:
            return colour
        light = along_ramp(["#ffffff", *self.table["dark"]["light"]], self.darkness)
        return QColor(*(of(colour) * of(light) // 255 for of in _CHANNELS))

    def paints(self, terrain_type: TerrainType) -> tuple[str, ...]:
        """In a painted theme, the colours that its pieces or plants take. A map's own type may set one."""
        if terrain_type.colour and terrain_type.kind not in TERRAIN_TYPES:
            return (terrain_type.colour,)
        return tuple(self.table["paint"][terrain_type.pattern])

    def palette(self, terrain_type: TerrainType, seed: int = 0) -> "Palette":
        """`seed` chooses among its `paints`."""
        if self.is_painted and terrain_type.pattern not in _MARKINGS:
            paints = self.paints(terrain_type)
            return Palette(self, terrain_type.pattern, paints[seed % len(paints)])
        return Palette(self, terrain_type.pattern, None if self.monochrome else terrain_type.colour)

    def terrain_colour(self, terrain_type: TerrainType) -> QColor:
        """The one opaque colour that stands for a type of terrain."""
        return with_alpha(self.palette(terrain_type)["fill"], 1)

    def level_colour(self, level: int, highest: int = 0) -> QColor:
        """The tint of the ground at a contour level. Tints spread out where the `highest` is tall."""
        stops = [self.table["map"]["paper"], *self.table["hills"]["hills" if level > 0 else "hollows"]]
        ramp = max(_LEVELS_OF_RAMP, highest / 2) if level > 0 else _LEVELS_OF_RAMP
        return self.dimmed(along_ramp(stops, 1 - math.exp(-abs(level) / ramp)))

    def legible(self, colour: QColor, contrast: float = _LEAST_CONTRAST) -> QColor:
        """The colour, moved towards the ink until a thin line or a word in it stands out from the paper."""
        # No colour stands out from all of a painting, so there it must stand out from its halo.
        paper = brightness(self.colour("map.halo" if self.is_painted else "map.paper"))
        ink = self.colour("map.ink")
        steps = (mixed(colour, ink, tenths / 10) for tenths in range(10))
        return next((step for step in steps if abs(brightness(step) - paper) >= contrast), ink)

    def side_colour(self, board: Board, side_id: str) -> QColor:
        """The side's own colour, else the one that its id names, else the next free one of the palette."""
        named = self.table["sides"]["named"]
        palette = self.table["sides"]["palette"]
        if self.monochrome:
            return _parsed(palette[side_rank(board, side_id) % len(palette)])
        chosen = {side: named.get(side.casefold()) for side in (*board.side_ids, side_id)}
        chosen |= {side.id: side.colour for side in board.sides if side.colour}
        if colour := chosen[side_id]:
            return _parsed(colour)
        free = [colour for colour in palette if colour not in chosen.values()] or palette
        waiting = [side for side, colour in chosen.items() if not colour]
        return _parsed(free[waiting.index(side_id) % len(free)])


@dataclass(frozen=True)
class Palette:
    """A terrain type's colours by role: its pattern's section of the theme, or shades of its own colour."""

    theme: Theme
    pattern: str
    colour: str | None

    def __contains__(self, role: str) -> bool:
        return role in self.theme.table[self.pattern]

    def __getitem__(self, role: str) -> QColor:
        if not self.theme.darkness:
            return self._by_day(role)
        if role in _LETTERING_ROLES or "glow" in self:
            return self.theme.legible(self._by_day(role)) if role != "glow" else self._by_day(role)
        return self.theme.dimmed(self._by_day(role))

    def _by_day(self, role: str) -> QColor:
        theme = self.theme.by_day
        usual = theme.colour(f"{self.pattern}.{role}")
        if self.colour is None or role in ("shadow", "bank", "glow"):
            return usual
        paper = theme.colour("map.paper")
        own = _parsed(self.colour)
        if theme.is_painted and role == "fill":
            # Symbols in the full colour must stand out from it.
            return own.darker(115) if "symbol" in self else own
        if brightness(paper) < 0.5:
            own = mixed(own, paper, 0.25)
        match role:
            case "fill":
                # A translucent fill is a tint, which symbols in the full colour must stand out from.
                shade = (
                    theme.legible(own, _LEAST_SYMBOL_CONTRAST)
                    if usual.alpha() == 255
                    else mixed(own, paper, 0.5)
                )
            case "symbol":
                shade = theme.legible(own, _LEAST_SYMBOL_CONTRAST)
            case "light":
                shade = mixed(own, QColor("white"), 0.35)
            case "dark":
                shade = mixed(own, QColor("black"), 0.4)
            case _:
                shade = theme.legible(mixed(own, theme.colour("map.ink"), 0.55))
        return with_alpha(shade, usual.alphaF())


def side_rank(board: Board, side_id: str) -> int:
    """Which frame shape a side takes. By custom blue has the first and red the second."""
    sides = dict.fromkeys((*board.side_ids, side_id))
    by_word = {side.casefold(): side for side in sides}
    customary = {by_word[word]: rank for rank, word in enumerate(("blue", "red")) if word in by_word}
    free = (rank for rank in itertools.count() if rank not in customary.values())
    return {side: customary[side] if side in customary else next(free) for side in sides}[side_id]


@functools.cache
def theme_names() -> tuple[str, ...]:
    names = (path.stem for path in (RESOURCES / "themes").glob("*.toml"))
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_THEME, name)))


def load_theme(name: str, board: Board | None = None) -> Theme:
    """A built-in theme, or the one in a file, which is read again once it has changed.

    Where the file is not to be had, the map's copy of it is used. A painted theme takes the map's ground.
    """
    theme = _as_written(name, board)
    if not theme.is_painted:
        return theme
    return (
        _on_ground(theme, board.ground, board.conditions.snow)
        if board
        else _on_ground(theme, "summer", False)
    )


@functools.lru_cache(maxsize=32)
def _on_ground(theme: Theme, ground: str, has_snow: bool) -> Theme:
    return Theme(theme.name, on_ground(theme.table, ground, has_snow))


def _as_written(name: str, board: Board | None) -> Theme:
    if not is_theme_file(name):
        return _built_in(name)
    with located(name):
        try:
            changed_at = Path(name).stat().st_mtime_ns
        except (OSError, ValueError):
            if board and name in board.themes:
                return _from_copy(name, json.dumps(board.themes[name]))
            changed_at = None
        return _from_file(name, changed_at)


@functools.lru_cache(maxsize=8)
def _from_file(path: str, _changed_at: int | None) -> Theme:
    theme = Theme(path, theme_table(read_theme_file(path), lambda name: _built_in(name).table))
    if theme.font and not is_installed(theme.font):
        raise MapError(f"font: {quoted(theme.font)} is not installed")
    return theme


@functools.lru_cache(maxsize=8)
def _from_copy(name: str, keys: str) -> Theme:
    """A font that this computer lacks gives way to the usual one."""
    table = theme_table(json.loads(keys), lambda name: _built_in(name).table)
    return Theme(name, table if table["font"] and is_installed(table["font"]) else table | {"font": ""})


def _built_in(name: str) -> Theme:
    return _loaded(choose(DEFAULT_THEME if name == "color" else name, theme_names(), "theme"))


@functools.cache
def _loaded(name: str) -> Theme:
    table = read_table("themes", f"{name}.toml")
    return Theme(name, merged(_loaded(table.pop("extends")).table, table) if "extends" in table else table)


@functools.lru_cache(maxsize=64)
def _darkened(theme: Theme, darkness: float) -> Theme:
    table = theme.table
    dark = _built_in(table["dark"]["ink_from"]).table
    # Dusk needs the deeper shade of a dark theme, and night its light lettering and lines too.
    lender = dark if darkness > _DARKEST_UNDER_INK else table
    # Paint is dark enough already that its own shade serves at dusk.
    shades = lender if theme.is_painted else dark
    changed = {
        "map": lender["map"] | {key: table["map"][key] for key in ("paper", "surround", "page")},
        "overlay": lender["overlay"] | {key: shades["overlay"][key] for key in ("dead", "out_of_sight")},
        "sight": lender["sight"],
        "unit": lender["unit"],
        "zone": lender["zone"],
    }
    return Theme(theme.name, table | changed, darkness, theme)


def along_ramp(stops: Sequence[str], share: float) -> QColor:
    """The colour that share of the way along evenly spaced stops."""
    along = share * (len(stops) - 1)
    below = min(int(along), len(stops) - 2)
    return mixed(_parsed(stops[below]), _parsed(stops[below + 1]), along - below)


def _parsed(text: str) -> QColor:
    return QColor.fromRgba(_rgba(text))


@functools.lru_cache(maxsize=512)
def _rgba(text: str) -> int:
    # Themes write #rrggbbaa, which Qt would read as #aarrggbb.
    return QColor(*bytes.fromhex(text[1:])).rgba()


def brightness(colour: QColor) -> float:
    return 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()


def with_alpha(colour: QColor, alpha: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(alpha * 255))


def mixed(first: QColor, second: QColor, share: float) -> QColor:
    """`first`, moved that share of the way to `second`."""
    return QColor(*(round(of(first) + (of(second) - of(first)) * share) for of in _CHANNELS))
