"""Gives a map that has no deployment zones a standard pair."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from deadground.analysis.layout.deployments import DEPLOYMENTS, Deployment, with_zones, zones_by_side
from deadground.editor.shell.workbench import Workbench
from deadground.text.words import spoken


class ZonesButton(QPushButton):
    def __init__(self, bench: Workbench) -> None:
        super().__init__("Add zones")
        self._bench = bench
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip("A standard deployment zone for each side. To draw your own, press Z")
        self.setMenu(menu := QMenu(self))
        for deployment in DEPLOYMENTS:
            menu.addAction(spoken(deployment), bench.guarded(partial(self._add, deployment)))

    def refresh(self) -> bool:
        """Whether it is needed, and so shown."""
        is_needed = len(zones_by_side(self._bench.document.committed)) < 2
        self.setVisible(is_needed)
        return is_needed

    def _add(self, deployment: Deployment) -> None:
        self._bench.view.commit("Add zones", with_zones(self._bench.document.committed, deployment), ())
        self._bench.canvas.fit()
