/* global data, byId, map, hint, cellAt, turns, units, ruler, orders */
/* exported showTab */
"use strict";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));

function showTurn(index) {
  turns.show(index);
  units.refresh();
  orders?.draw();
}

function showTab(id) {
  const wasOrdering = !byId("orders").hidden;
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", panelOf(tab).id === id);
    panelOf(tab).hidden = panelOf(tab).id !== id;
  }
  document.querySelector("main").scrollTop = 0;
  if (id === "orders") {
    ruler.turn(false);
    showTurn(data.turns.length - 1);
  } else if (wasOrdering) {
    orders?.choose(null);
  }
}

function step(by) {
  if (!byId("orders").hidden) {
    showTab("report");
  }
  showTurn(turns.index + by);
}

map.onTap = (at) => {
  if (ruler.isOn) {
    ruler.tap(at);
  } else if (!byId("orders").hidden) {
    orders.tap(at);
  } else {
    const unit = turns.unitAt(at, 24);
    units.choose(unit);
    hint(unit ? "" : cellAt(at));
    if (unit) {
      showTab("units");
    }
  }
};

const actions = {
  earlier: () => step(-1),
  later: () => step(1),
  measure: () => ruler.turn(!ruler.isOn),
  "zoom-in": () => map.zoom(1.6),
  "zoom-out": () => map.zoom(1 / 1.6),
  fit: map.fit,
};
for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", action);
}
for (const tab of tabs) {
  tab.hidden = panelOf(tab).id === "orders" && !orders;
  tab.addEventListener("click", () => showTab(panelOf(tab).id));
}

document.documentElement.classList.add("live");
map.fit();
showTab("report");
showTurn(turns.index);
