/* global data, byId, line, apart, cellAt, hint, turns */
/* exported ruler, lengthInWords */
"use strict";

// On the table, after the ground's metres if those are the map's unit.
function lengthInWords(length) {
  const [first, second] = data.units.map(([metres, symbol]) => {
    const amount = length / data.dotsPerMetre / metres;
    return Number(amount.toFixed(amount < 100 ? 1 : 0)) + symbol;
  });
  return second ? `${first} (${second})` : first;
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
