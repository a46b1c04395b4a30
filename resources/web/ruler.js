/* global data, byId, line, apart, cellAt, hint, turns */
/* exported ruler, lengthInWords */
"use strict";

// On the table, and then on the ground.
function lengthInWords(length) {
  const [table, ground] = data.units.map(([metres, symbol]) => {
    const amount = length / data.dotsPerMetre / metres;
    return Number(amount.toFixed(amount < 100 ? 1 : 0)) + symbol;
  });
  return `${table} (${ground})`;
}

const ruler = {
  isOn: false,
  ends: [],

  turn(isOn) {
    this.isOn = isOn;
    this.ends = [];
    byId("measure").setAttribute("aria-pressed", isOn);
    byId("ruler-layer").replaceChildren();
    hint(isOn ? "Tap two places" : "");
  },

  // A tap on a unit measures from its centre.
  tap(place) {
    const at = turns.unitAt(place, 14)?.at ?? place;
    this.ends = this.ends.length === 1 ? [...this.ends, at] : [at];
    byId("ruler-layer").replaceChildren(line([this.ends[0], ...this.ends]));
    const cells = data.grid ? `, ${this.ends.map(cellAt).join(" to ")}` : "";
    hint(this.ends.length === 1 ? "Tap the other end" : lengthInWords(apart(...this.ends)) + cells);
  },
};
