"""A terrain type's swatch, as an icon that follows the view's theme."""

from PySide6.QtGui import QIcon

from deadground.editor.document.view_state import ViewState
from deadground.editor.widgets.icons import painted_icon
from deadground.model.terrain.types import TerrainType
from deadground.render.terrain.swatches import paint_swatch


def swatch_icon(view: ViewState, terrain_type: TerrainType) -> QIcon:
    return painted_icon(
        lambda painter, box: paint_swatch(painter, box, terrain_type, view.theme.by_day),
        lambda: view.options.theme,
    )
