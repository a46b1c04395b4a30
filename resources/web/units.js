/* global byId, html, svg, button, pin, line, map, cellAt, turns, orders, showTab */
/* exported units, unitRow */
"use strict";

function unitRow(unit, aside, below, action, kind = "") {
  return button(
    { class: `row ${kind}` },
    action,
    html("i", { style: `background:${unit.colour}` }),
    html("b", {}, unit.name),
    html("span", {}, aside),
    html("small", {}, below),
  );
}

// The chosen unit: what it sees, where it is heard, and its contacts. With none, all that the side sees.
const units = (() => {
  let chosenId = null;

  function shade(lookers) {
    const views = lookers.flatMap((unit) => unit.sees);
    byId("lit").replaceChildren(...views.map((href) => svg("use", { href })));
    byId("shade").setAttribute("display", lookers.length ? "inline" : "none");
  }

  function draw(unit, contactLine) {
    byId("unit-layer").replaceChildren(
      ...unit.sees.map((href) => svg("use", { href, class: "view" })),
      unit.heard ? svg("path", { d: unit.heard.outline, class: "earshot" }) : "",
      contactLine || "",
      pin(unit.at, svg("circle", { r: 19, class: "ring" })),
    );
  }

  function contactRow(unit, [number, contact, distance, reason]) {
    const enemy = turns.shown.units[number];
    const showLine = () => draw(unit, line([unit.at, enemy.at], contact !== "seen"));
    return unitRow(enemy, distance, reason, showLine, contact === "hidden" ? "unnoticed" : "");
  }

  function describe(unit) {
    const key = ["It sees the lit ground.", unit.heard && `${unit.heard.name}: within the dashed line.`];
    const giveOrders = () => {
      showTab("orders");
      orders.choose(unit);
    };
    return [
      html(
        "div",
        { class: "heading" },
        html("h2", {}, unit.name),
        orders && unit.isOwn && turns.isLast && button({ class: "primary" }, giveOrders, "Give orders"),
        button({}, () => choose(null), "All units"),
      ),
      html("p", { class: "quiet" }, [cellAt(unit.at), unit.about].filter(Boolean).join(" · ")),
      ...unit.contacts.map((contact) => contactRow(unit, contact)),
      html("p", { class: "quiet" }, key.filter(Boolean).join(" ")),
    ];
  }

  function list() {
    const rows = turns.shown.units.map((unit) =>
      unitRow(unit, cellAt(unit.at), unit.about, () => {
        choose(unit);
        map.reveal(unit.at);
      }),
    );
    return [html("p", { class: "quiet" }, "Tap a unit, here or on the map, to see what it sees."), ...rows];
  }

  // The choice is kept from turn to turn.
  function refresh() {
    const all = turns.shown.units;
    const unit = all.find((one) => one.id === chosenId);
    shade(unit ? [unit] : all.filter((one) => one.isOwn));
    byId("units").replaceChildren(...(unit ? describe(unit) : list()));
    if (unit) {
      draw(unit);
    } else {
      byId("unit-layer").replaceChildren();
    }
  }

  function choose(unit) {
    chosenId = unit ? unit.id : null;
    document.querySelector("main").scrollTop = 0;
    refresh();
  }

  return { choose, refresh };
})();
