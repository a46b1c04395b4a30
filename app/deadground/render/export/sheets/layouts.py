"""The ways to put a figure on paper."""

from deadground.render.export.page import Page
from deadground.render.export.sheets.layout_card import layout_card
from deadground.render.export.sheets.paper import Millimetres, one_page, tiles
from deadground.render.export.sheets.setup_sheet import setup_sheet
from deadground.render.export.staging import StagedFigure
from deadground.render.fonts import lettered_in

LAYOUTS = {
    "page": "On one page",
    "tiles": "At true scale, over many sheets",
    "setup": "As a set-up sheet",
    "card": "As a one-page layout card",
}
_SHEETS = {"tiles": tiles, "setup": setup_sheet, "card": layout_card}


def pages_for(staged: StagedFigure, layout: str, paper: Millimetres) -> list[Page]:
    if layout == "page":
        return [one_page(staged, paper)]
    with lettered_in(staged.theme.font):
        pages = _SHEETS[layout](staged, paper)
    return [page.styled(staged.theme) for page in pages]
