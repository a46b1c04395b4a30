"""The foreign formats. File dialogs and the command line are built from these lists."""

import importlib
from dataclasses import dataclass
from types import ModuleType


@dataclass(frozen=True)
class Format:
    """A kind of file. Its module is imported only when a file needs it.

    An importer's module has `read(job) -> Board`, and `recognises(path) -> bool` if a later importer shares
    one of its endings. An exporter's has `write(board, summary, picture) -> bytes`.
    """

    id: str
    name: str
    suffixes: tuple[str, ...]
    module_name: str
    # The fields of `ImportOptions` that an importer takes.
    options: tuple[str, ...] = ()
    # Whether an exporter can write a whole game, and not only one turn of it.
    holds_turns: bool = False

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"deadground.formats.{self.module_name}")

    @property
    def file_filter(self) -> str:
        return f"{self.name} ({' '.join('*' + suffix for suffix in self.suffixes)})"


_FRAME = ("crop", "bounds", "centre", "size", "bearing", "table", "scale", "at", "fit", "credit")
_HEIGHTS = (*_FRAME, "crs", "hills", "interval", "height_unit")
_PICTURE = ("size", "points", "distance", "corners", "table", "scale", "opacity", "credit")
_HEIGHT_MAP = ("size", "table", "scale", "at", "fit", "relief", "hills", "interval", "credit")
_VTT = (".dd2vtt", ".uvtt", ".df2vtt")

IMPORTERS = (
    Format("heightmap", "Height map", (".png",), "elevation.heightmap", _HEIGHT_MAP),
    Format(
        "picture",
        "Picture",
        (".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif"),
        "pictures.reader",
        _PICTURE,
    ),
    Format(
        "uvtt",
        "Universal VTT",
        (*_VTT, ".json"),
        "vtt.reader",
        ("metres_per_square", "wall_height", "opacity", "credit"),
    ),
    Format(
        "army-list", "Army list", (".ros", ".rosz", ".json"), "roster.armies.battlescribe", ("side", "credit")
    ),
    Format("geojson", "GeoJSON", (".geojson", ".json"), "geojson.reader", (*_HEIGHTS, "height_field")),
    Format("osm", "OpenStreetMap", (".osm", ".xml"), "osm.reader", _FRAME),
    Format(
        "elevation",
        "Elevation grid",
        (".asc", ".tif", ".tiff", ".hgt"),
        "elevation.grids",
        (*_HEIGHTS, "nodata"),
    ),
    Format(
        "army-text",
        "Army list as text",
        (".txt", ".md"),
        "roster.armies.text",
        ("side", "encoding", "credit"),
    ),
    Format(
        "roster",
        "Roster",
        (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods"),
        "roster.reader",
        ("side", "sheet", "encoding", "credit"),
    ),
)

EXPORTERS = (
    Format("uvtt", "Universal VTT", _VTT, "vtt.writer"),
    Format("geojson", "GeoJSON", (".geojson",), "geojson.writer", holds_turns=True),
)
