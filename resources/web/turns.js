/* global data, byId, map, apart */
/* exported turns */
"use strict";

const turns = {
  index: data.turns.length - 1,

  get shown() {
    return data.turns[this.index];
  },

  get isLast() {
    return this.index === data.turns.length - 1;
  },

  show(index) {
    this.index = index;
    const { number, title, colours } = this.shown;
    for (const layer of document.querySelectorAll("g[data-turn]")) {
      if (Number(layer.dataset.turn) === number) {
        layer.removeAttribute("display");
      } else {
        layer.setAttribute("display", "none");
      }
    }
    for (const report of document.querySelectorAll("article[data-turn]")) {
      report.hidden = Number(report.dataset.turn) > number;
    }
    byId("turn").textContent = title;
    byId("earlier").disabled = index === 0;
    byId("later").disabled = this.isLast;
    byId("map").setAttribute("style", colours);
    map.draw();
  },

  // The nearest unit within that many pixels.
  unitAt(at, pixels) {
    const near = this.shown.units.filter((unit) => apart(unit.at, at) < map.pixels(pixels));
    return near.sort((one, other) => apart(one.at, at) - apart(other.at, at))[0];
  },
};
