"""The fields of a figure, for the forms that edit one."""

from collections.abc import Sequence

from deadground.analysis.overlays.overlay import Spot
from deadground.editor.features.exporting.request import Output
from deadground.editor.widgets.form import Field, plain_field
from deadground.model.board import Board
from deadground.model.figures import Figure
from deadground.render.export import FORMATS
from deadground.render.export.sheets.layouts import LAYOUTS
from deadground.render.export.sheets.paper import PAPERS
from deadground.render.export.writers.png import DEFAULT_DPI
from deadground.render.theme import theme_names
from deadground.text.words import spoken

THEME = plain_field("theme", "Theme", "choice", choices=[(name, spoken(name)) for name in theme_names()])


def _shown(word: str, label: str, tip: str = "") -> Field:
    def put(figure: Figure, is_shown: bool) -> Figure:
        return figure.replace(
            hide=(*(other for other in figure.hide if other != word), *[word] * (not is_shown))
        )

    return Field(label, "switch", lambda figure: word not in figure.hide, put, tip=tip)


def page_fields(
    board: Board, figure: Figure, ruler: Sequence[Spot] | None, layout: str | None = None
) -> list[Field]:
    """The furniture round the map, and the printed sizes."""
    if layout in ("tiles", "setup"):
        return [_shown("units", "Units")]
    drawn = (*board.annotations, *figure.annotations)
    sights = (each.points for each in drawn if each.kind == "sight" and all(map(board.find, each.unit_ids)))
    lines = dict.fromkeys(filter(None, (figure.profile, ruler, *sights)))
    profiles = [(None, "None"), *((line, _line_name(board, line)) for line in lines)]
    return [
        plain_field("title", "Title", "text"),
        plain_field("caption", "Caption", "text"),
        *(
            []
            if layout
            else [plain_field("width_mm", "Width in mm", "number", tip="How wide it is in print")]
        ),
        plain_field("label_pt", "Labels in pt", "number", tip="Lines and symbols grow with the labels"),
        plain_field(
            "profile", "Side profile", "choice", choices=profiles, tip="Of the ruler or a pinned sight line"
        ),
        plain_field("legend", "Legend", "switch"),
        plain_field("full_legend", "Full legend", "switch"),
        _shown("labels", "Unit labels"),
        _shown("unit-legend", "Units in legend"),
        _shown("terrain-legend", "Terrain in legend"),
        plain_field("scale_bar", "Scale bar", "switch"),
        plain_field("north_arrow", "North arrow", "switch"),
    ]


def output_fields(output: Output) -> list[Field]:
    layout = plain_field(
        "layout", "Layout", "choice", choices=[(None, "A picture by itself"), *LAYOUTS.items()]
    )
    if output.layout:
        return [
            layout,
            plain_field("paper", "Paper", "choice", choices=[(name, spoken(name)) for name in PAPERS]),
        ]
    pixels = [
        Field(
            "Dots per inch",
            "number",
            lambda it: None if it.width else it.dpi,
            lambda it, dpi: it.checked(dpi=dpi or DEFAULT_DPI, width=None),
            default=lambda _: "by width",
        ),
        plain_field("width", "Width in pixels", "number", default=lambda _: "by dots per inch"),
    ]
    return [
        layout,
        plain_field("format", "Format", "choice", choices=[(name, name.upper()) for name in FORMATS]),
        *(pixels if output.format == "png" else []),
        plain_field("transparent", "Transparent", "switch", tip="Leave out the page and the paper"),
    ]


def _line_name(board: Board, ends: Sequence[Spot]) -> str:
    def name(end: Spot) -> str:
        if isinstance(end, str):
            return thing.label if (thing := board.find(end)) else end
        return f"({end[0]:.0f}, {end[1]:.0f})"

    return " to ".join(map(name, ends))
