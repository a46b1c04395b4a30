"""The fields of a figure, for the forms that edit one."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from deadground.analysis.overlays.overlay import Spot
from deadground.editor.features.figures.export_job import Output
from deadground.editor.features.figures.view_fields import camera_fields, view_fields
from deadground.editor.themes import ask_for_theme, own_themes, theme_title
from deadground.editor.widgets.form import Field, choice_field, plain_field
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.render.export import FORMATS
from deadground.render.export.panels import has_plan, has_side_view, sight_lines
from deadground.render.export.sheets.layouts import LAYOUTS
from deadground.render.export.sheets.paper import PAPERS
from deadground.render.furniture import has_north
from deadground.render.primitives.resolution import DEFAULT_DPI
from deadground.render.theme import theme_names
from deadground.text.words import spoken


def theme_field(figure: Figure, parent: QWidget) -> Field:
    def put(figure: Figure, name: str | None) -> Figure:
        return figure.checked(theme=name or ask_for_theme(parent) or figure.theme)

    names = dict.fromkeys((*theme_names(), figure.theme, *own_themes()))
    choices = [*((name, theme_title(name)) for name in names), (None, "From a file…")]
    return Field("Theme", "choice", lambda figure: figure.theme, put, choices, name="theme")


def _shown(word: str, label: str, tip: str = "") -> Field:
    def put(figure: Figure, is_shown: bool) -> Figure:
        return figure.replace(
            hide=(*(other for other in figure.hide if other != word), *[word] * (not is_shown))
        )

    return Field(label, "switch", lambda figure: word not in figure.hide, put, default=True, tip=tip)


def _usually_on(name: str, label: str) -> Field:
    return plain_field(name, label, "switch", default=True)


def page_fields(
    board: Board, figure: Figure, ruler: Sequence[Spot] | None, layout: str | None = None
) -> list[Field]:
    """What most figures need, and then the rest under a heading that folds."""
    if layout == "card":
        return []
    if layout in ("tiles", "setup"):
        return [_shown("units", "Units")]
    drawn = sight_lines(board, (*board.annotations, *figure.annotations))
    lines = [
        (line, _line_name(board, line)) for line in dict.fromkeys((figure.profile, ruler, *drawn)) if line
    ]
    label, usual = ("Cut along", "Automatic") if has_side_view(figure) else ("Side profile", "None")
    width = plain_field("width_mm", "Width in mm", "number", tip="How wide it is in print")
    scales = [
        _usually_on("scale_bar", "Scale bar"),
        Field(
            "North arrow",
            "switch",
            lambda it: has_north(board, it.north_arrow),
            lambda it, is_on: it.replace(north_arrow=None if is_on == has_north(board) else is_on),
            default=has_north(board),
        ),
    ]
    return [
        *view_fields(board, figure),
        plain_field("title", "Title", "text"),
        plain_field("caption", "Caption", "text"),
        *[width] * (not layout),
        Field("More", "heading"),
        *camera_fields(figure),
        choice_field(
            "profile",
            label,
            [(None, usual), *lines],
            tip="The ruler or a pinned sight line",
        ),
        plain_field("label_pt", "Labels in pt", "number", tip="Lines and symbols grow with the labels"),
        _usually_on("legend", "Legend"),
        _shown("labels", "Unit labels"),
        *scales * has_plan(board, figure),
        *_legend_fields() * figure.legend,
    ]


def _legend_fields() -> list[Field]:
    return [
        _shown("unit-legend", "Units in legend"),
        _shown("terrain-legend", "Terrain in legend"),
        plain_field("full_legend", "Full legend", "switch"),
    ]


def output_fields(output: Output) -> list[Field]:
    layout = choice_field("layout", "Layout", [(None, "A picture by itself"), *LAYOUTS.items()])
    if output.layout:
        return [
            layout,
            choice_field("paper", "Paper", [(name, spoken(name)) for name in PAPERS]),
        ]
    pixels = [
        Field(
            "Dots per inch",
            "number",
            lambda it: None if it.width else it.dpi,
            lambda it, dpi: it.checked(dpi=dpi or DEFAULT_DPI, width=None),
            default="by width",
            tip="In a PDF or an SVG, this is for painted ground",
        ),
        plain_field("width", "Width in pixels", "number", default="by dots per inch"),
    ]
    return [
        layout,
        choice_field("format", "Format", [(name, name.upper()) for name in FORMATS]),
        *(pixels if output.format == "png" else pixels[:1]),
        plain_field("transparent", "Transparent", "switch", tip="Leave out the page and the paper"),
    ]


def _line_name(board: Board, ends: Sequence[Spot]) -> str:
    def name(end: Spot) -> str:
        if isinstance(end, str):
            return thing.label if (thing := board.find(end)) else end
        return f"({board.scale.roughly(end[0])}, {board.scale.roughly(end[1])})"

    return " to ".join(map(name, ends))
