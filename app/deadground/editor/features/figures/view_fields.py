"""The fields that choose a figure's view, or its panels."""

from functools import partial
from string import ascii_lowercase
from typing import Any

from deadground.editor.widgets.form import Field, choice_field, plain_field, words_of
from deadground.model.board import Board
from deadground.model.diagrams.figures import MAX_PANELS, Figure, HeightUnit, ViewKind
from deadground.render.export.panels import OWN_PANELS, own_panel
from deadground.text.words import spoken

_ALL_VIEWS = "all"


def view_fields(board: Board, figure: Figure) -> list[Field]:
    """A figure with one picture has a view. Adding a panel makes that view the first of several."""
    stored = (each.name for each in board.figures if not each.panels and each.name != figure.name)
    offered = {name: f"{spoken(view)} view" for name, view in OWN_PANELS.items()}
    offered |= {name: name for name in (*stored, *figure.panels) if name not in offered}
    panels = [
        Field(
            f"Panel ({letter})",
            "choice",
            partial(_panel, place),
            partial(_with_panel, place),
            [*offered.items(), (None, "Remove this panel")],
        )
        for place, letter in enumerate(ascii_lowercase[: len(figure.panels)])
    ]
    view = Field(
        "View", "choice", lambda it: it.view, _with_view, [*words_of(ViewKind), (_ALL_VIEWS, "All four")]
    )
    another = Field(
        "Add a panel",
        "choice",
        put=_with_another,
        choices=[(None, "Choose…"), *offered.items()],
        tip="Another view of this, or a stored figure, lettered and set beside it",
    )
    return [*(panels or [view]), *[another] * (len(panels) < MAX_PANELS)]


def camera_fields(figure: Figure) -> list[Field]:
    """The settings of each view that the figure shows."""
    own = {
        "table": [plain_field("bearing", "Looking along", "number"), plain_field("tilt", "Tilt", "number")],
        "eye": [plain_field("zoom", "Zoom", "number", default="to fit")],
        "side": [choice_field("heights", "Heights in", [(None, "The map’s unit"), *words_of(HeightUnit)])],
    }
    views = [OWN_PANELS.get(name) for name in figure.panels] or [figure.view]
    return [field for view, fields in own.items() if view in views for field in fields]


def _with_view(figure: Figure, view: Any) -> Figure:
    return figure.replace(panels=tuple(OWN_PANELS)) if view == _ALL_VIEWS else figure.replace(view=view)


def _panel(place: int, figure: Figure) -> str:
    return figure.panels[place]


def _with_panel(place: int, figure: Figure, name: str | None) -> Figure:
    panels = (*figure.panels[:place], *filter(None, [name]), *figure.panels[place + 1 :])
    if len(panels) == 1 and panels[0] in OWN_PANELS:
        return figure.replace(panels=(), view=OWN_PANELS[panels[0]])
    return figure.replace(panels=panels)


def _with_another(figure: Figure, name: str | None) -> Figure:
    return figure.replace(panels=(*(figure.panels or [own_panel(figure.view)]), name)) if name else figure
