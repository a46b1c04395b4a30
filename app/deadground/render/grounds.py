"""The painted theme's table, as a map's ground changes it."""

from typing import Any

Table = dict[str, Any]


def merged(usual: Table, changes: Table) -> Table:
    """`usual` with those keys changed or added, at any depth."""
    return usual | {
        key: merged(usual[key], value) if isinstance(usual.get(key), dict) else value
        for key, value in changes.items()
    }


def on_ground(table: Table, ground: str, has_snow: bool) -> Table:
    """The flat look that stands in for the paint takes the same colours."""
    table = merged(table, table["grounds"].get(ground, {}))
    paint = table["paint"]
    is_snowy = has_snow or table["ground"]["snowy"]
    paper = paint["snow" if is_snowy else "ground"][0]
    high, low = paint["snow"] if is_snowy else paint["hills"]
    flat = {
        "ground": {"snowy": is_snowy},
        "map": {"paper": paper},
        "side": {"turf": paper},
        "hills": {"hills": [high], "hollows": [low], "fill": paint["earth"][0]},
    }
    return merged(table, flat | (table["on_snow"] if is_snowy else {}))
