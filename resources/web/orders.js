/* global data, byId, html, svg, button, pin, line, map, apart, hint, turns, units, unitRow, lengthInWords, draft */
/* exported orders */
"use strict";

// Composes the next turn's orders. An addressee is a unit or a group, with the words that it can be given.
const orders =
  data.orders &&
  (() => {
    const form = data.orders;
    const lastUnits = data.turns[data.turns.length - 1].units;
    const probe = document.createElement("canvas").getContext("2d");
    let chosen = null;
    // The round that the next tap places. Without one, a tap adds to the path.
    let aiming = null;

    const leaderOf = (addressee) => lastUnits[addressee.leader];
    const pathOf = (addressee) => [leaderOf(addressee).at, ...draft.of(addressee.name).path];
    const lengthOf = (path) => path.slice(1).reduce((sum, at, leg) => sum + apart(path[leg], at), 0);
    const capital = (word) => word[0].toUpperCase() + word.slice(1);

    // `reach` is the ground that the going lets it get to, and `furthest` the longest way that it could go.
    function isTooLong(addressee) {
      const path = pathOf(addressee);
      const reach = addressee.reach && new Path2D(addressee.reach);
      const isOutside = reach && path.slice(1).some((at) => !probe.isPointInPath(reach, ...at, "evenodd"));
      return isOutside || lengthOf(path) > addressee.furthest;
    }

    function marks(addressee) {
      const order = draft.of(addressee.name);
      const path = pathOf(addressee);
      const bearing = form.facings.indexOf(order.facing) * 45;
      const arrow = svg("path", { d: "M0-24l7 12h-14z", class: "point", transform: `rotate(${bearing})` });
      return [
        ...order.rounds.flatMap(({ name, at }) => [
          svg("circle", { cx: at[0], cy: at[1], r: form.rounds[name], class: "round" }),
          pin(at, svg("text", { y: 4 }, capital(name))),
        ]),
        order.path.length ? line(path, isTooLong(addressee)) : "",
        order.facing ? pin(path[path.length - 1], arrow) : "",
      ];
    }

    function draw() {
      const reach = chosen?.reach ? svg("path", { d: chosen.reach, class: "reach" }) : "";
      byId("order-layer").replaceChildren(...(turns.isLast ? [reach, ...form.addressees.flatMap(marks)] : []));
    }

    function chip(text, isOn, change) {
      const action = () => {
        change();
        refresh();
      };
      return button(isOn === null ? {} : { "aria-pressed": isOn }, action, text);
    }

    function menu(order, field, label, none, words) {
      const options = words.map((word) => html("option", { value: word }, `${label} ${word}`));
      const made = html("select", { "aria-label": label }, html("option", { value: "" }, none), ...options);
      made.value = order[field];
      made.addEventListener("change", () => {
        order[field] = made.value;
        refresh();
      });
      return made;
    }

    function wordChip(order, word) {
      const isOn = order.words.includes(word);
      return chip(capital(word), isOn, () => {
        order.words = isOn ? order.words.filter((other) => other !== word) : [...order.words, word];
        order.path = order.words.includes("halt") ? [] : order.path;
      });
    }

    function roundChip(order, name) {
      const isOn = aiming === name || order.rounds.some((round) => round.name === name);
      return chip(capital(name), isOn, () => {
        order.rounds = order.rounds.filter((round) => round.name !== name);
        aiming = isOn ? null : name;
      });
    }

    function progress() {
      const length = lengthOf(pathOf(chosen));
      if (!length) {
        return html("p", { class: "quiet" }, `Tap out its path on the map. Its move is ${chosen.move}.`);
      }
      const warning = `${lengthInWords(length)} is too long for one turn. It will go as far as it can.`;
      return isTooLong(chosen)
        ? html("p", { class: "warning" }, warning)
        : html("p", {}, `${lengthInWords(length)}, within its reach.`);
    }

    function editor() {
      const order = draft.of(chosen.name);
      const undo = chip("Undo", null, () => order.path.pop());
      undo.disabled = !order.path.length;
      const done = button({ class: "primary" }, () => choose(null), "Done");
      return [
        html("div", { class: "heading" }, html("h2", {}, chosen.label), undo, done),
        progress(),
        html(
          "p",
          { class: "chips" },
          menu(order, "facing", "Face", "Face ahead", form.facings),
          menu(order, "pace", "Go", "Usual pace", form.paces),
          ...chosen.words.map((word) => wordChip(order, word)),
          ...Object.keys(form.rounds).map((name) => roundChip(order, name)),
          chip("Clear", null, () => draft.clear(chosen.name)),
        ),
      ];
    }

    function row(addressee) {
      const words = draft.inWords(draft.of(addressee.name)) || addressee.otherwise;
      const aside = isTooLong(addressee) && html("span", { class: "warning" }, "Too long");
      return unitRow({ ...leaderOf(addressee), name: addressee.label }, aside, words, () => address(addressee));
    }

    // A group's models are listed once they have orders of their own.
    function list() {
      const listed = form.addressees.filter(({ name, isInGroup }) => !isInGroup || draft.inWords(draft.of(name)));
      return [html("p", { class: "quiet" }, `Turn ${form.turn}. Tap a unit, then its path.`), ...listed.map(row)];
    }

    function refresh() {
      const isKept = draft.save();
      const warning = isKept ? "" : html("p", { class: "warning" }, "This browser keeps no draft. Copy it first.");
      byId("order-form").replaceChildren(...(chosen ? editor() : list()), warning);
      byId("order-text").value = draft.text();
      byId("order-text").rows = draft.text().split("\n").length + 2;
      hint(aiming ? `Tap where the ${aiming} lands` : "");
      draw();
    }

    function address(addressee) {
      chosen = addressee;
      aiming = null;
      units.choose(addressee && leaderOf(addressee));
      if (addressee) {
        map.reveal(leaderOf(addressee).at, 2.5 * addressee.furthest);
      }
      refresh();
    }

    // A model's group comes first, and another tap gives the model alone.
    function choose(unit) {
      const own = form.addressees.filter(({ members }) => members.includes(lastUnits.indexOf(unit)));
      address(own[(own.indexOf(chosen) + 1) % own.length] ?? null);
    }

    // Once a path is begun, it may lead past a friend.
    function tap(at) {
      const unit = turns.unitAt(at, chosen ? 12 : 24);
      if (aiming) {
        draft.of(chosen.name).rounds.push({ name: aiming, at });
        aiming = null;
      } else if (unit?.isOwn && !(chosen && draft.of(chosen.name).path.length)) {
        choose(unit);
      } else if (chosen) {
        const order = draft.of(chosen.name);
        order.path.push(at);
        order.words = order.words.filter((word) => word !== "halt");
      }
      refresh();
    }

    byId("copy").addEventListener("click", () => {
      byId("order-text").select();
      // Unlike the clipboard's newer interface, this works in a file opened from a chat.
      hint(document.execCommand("copy") ? "Copied. Paste it into a message." : "Copy the selected text.");
    });
    byId("share").hidden = !navigator.share;
    byId("share").addEventListener("click", () => {
      navigator.share({ text: draft.text() }).catch(() => hint("Not sent."));
    });
    refresh();

    return { choose, tap, draw };
  })();
