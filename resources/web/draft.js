/* global data, cellAt */
/* exported draft */
"use strict";

// The orders so far, by the name that each is addressed to, and how they read as text.
const draft = (() => {
  const form = data.orders;
  const blank = () => ({ path: [], rounds: [], words: [], pace: "", facing: "" });
  let written = new Map();

  // A browser may refuse a local file any storage. The draft then lasts only while the page is open.
  function withStorage(use) {
    try {
      use(localStorage);
      return true;
    } catch {
      return false;
    }
  }

  function place(at) {
    const metres = at.map((value) => Number((value / data.dotsPerMetre).toFixed(form.decimals)));
    return form.goesByCells ? cellAt(at) : `(${metres.join(", ")})`;
  }

  function inWords(order) {
    const clauses = [
      order.path.length && `move ${order.path.map(place).join(", ")}`,
      order.path.length && order.pace,
      order.facing && `face ${order.facing}`,
      ...order.words,
      ...order.rounds.map(({ name, at }) => `${name} ${place(at)}`),
    ];
    return clauses.filter(Boolean).join("; ");
  }

  function text() {
    const lines = form.addressees.map(({ name }) => [name, inWords(of(name))]).filter(([, words]) => words);
    return [...form.heading, ...lines.map((parts) => parts.join(": "))].join("\n");
  }

  function of(name) {
    if (!written.has(name)) {
      written.set(name, blank());
    }
    return written.get(name);
  }

  if (form) {
    withStorage((storage) => (written = new Map(JSON.parse(storage.getItem(form.key)))));
  }

  return {
    of,
    inWords,
    text,
    clear: (name) => written.delete(name),
    save: () => withStorage((storage) => storage.setItem(form.key, JSON.stringify([...written]))),
  };
})();
