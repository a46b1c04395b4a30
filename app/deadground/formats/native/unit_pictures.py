"""Units' own pictures. In memory each unit holds its picture; a file holds each once, under a name."""

import hashlib
from typing import Any

from deadground.errors import MapError, located
from deadground.formats.files import PathLike, read_bytes
from deadground.model.forces.pictures import PNG, SVG, checked_picture, picture_url

# A PNG is shrunk to this many pixels a side, at which no picture is too large for a map.
_KEPT_SIDE = 500


def load_picture(path: PathLike) -> str:
    """An SVG, or a PNG, JPEG or WebP as a small PNG. Neither keeps any metadata."""
    from deadground.formats.images import decoded, encoded, in_colour
    from deadground.formats.svg_metadata import stripped_svg

    with located(path):
        content = read_bytes(path)
        if str(path).lower().endswith(".svg"):
            # Only a checked picture is safe to walk.
            picture_url(SVG, content)
            return picture_url(SVG, stripped_svg(content))
        image = in_colour(decoded(content))
        image.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
        return picture_url(PNG, encoded(image, "PNG"))


def with_pictures_named(fields: dict[str, Any]) -> dict[str, Any]:
    """A map's fields as a file has them. Names follow from the content, so that a file diffs well."""
    urls = dict.fromkeys(unit["picture"] for unit in fields.get("units", ()) if "picture" in unit)
    if not urls:
        return fields
    names = {url: hashlib.sha256(url.encode()).hexdigest()[:12] for url in urls}
    units = [
        unit | {"picture": names[unit["picture"]]} if "picture" in unit else unit for unit in fields["units"]
    ]
    return fields | {"units": units, "pictures": {name: url for url, name in names.items()}}


def with_pictures_held(fields: dict[str, Any]) -> dict[str, Any]:
    """A file's fields, with each name replaced by its picture. Pictures that no unit names are dropped."""
    pictures = fields.get("pictures")
    units = fields.get("units")
    if not isinstance(pictures, dict) or not isinstance(units, list):
        return fields

    def holding(unit: object) -> object:
        if (
            not isinstance(unit, dict)
            or not isinstance(name := unit.get("picture"), str)
            or name not in pictures
        ):
            return unit
        with located(f"pictures.{name}"):
            if not isinstance(pictures[name], str):
                raise MapError("expected a data URL in quotes")
            return unit | {"picture": checked_picture(pictures[name])}

    held = [holding(unit) for unit in units]
    if held == units:
        return fields
    return {name: value for name, value in fields.items() if name != "pictures"} | {"units": held}
