"""The names by which the layers of a picture are hidden and exported."""

# The layers that are not terrain.
OTHER_LAYERS = frozenset(
    (
        *("page", "surround", "paper", "backdrop", "slopes", "grid", "edge", "overlay", "moves", "units"),
        *("annotations", "names", "levels", "labels", "leaders", "annotation-labels", "overlay-labels"),
        *("legend", "unit-legend", "terrain-legend", "scale", "rulers", "scale-bar", "north-arrow"),
        *("border", "title", "profile", "key", "caption", "attribution"),
    )
)


def layer_name(kind: str) -> str:
    """A kind of terrain's own id, unless another layer has that name."""
    return f"terrain:{kind}" if kind in OTHER_LAYERS else kind
