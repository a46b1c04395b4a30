"""The usual panels."""

from deadground.editor.panels.conditions import ConditionsPanel
from deadground.editor.panels.contacts import ContactsPanel
from deadground.editor.panels.inspector import Inspector
from deadground.editor.panels.layers import LayersPanel
from deadground.editor.panels.outline import OutlinePanel
from deadground.editor.panels.sight_line import SightLinePanel
from deadground.editor.workbench import Workbench


def install(bench: Workbench) -> None:
    for panel in (Inspector, ConditionsPanel, ContactsPanel, LayersPanel, OutlinePanel, SightLinePanel):
        bench.add_panel(panel(bench))
