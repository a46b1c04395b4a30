/* global data, byId */
/* exported map, apart, cellAt, hint */
"use strict";

const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

function hint(text) {
  byId("hint").textContent = text;
  byId("hint").hidden = !text;
}

// The name of the cell whose centre is nearest, or "" if the map has none.
function cellAt(at) {
  const columns = data.grid ? [...data.grid.columns] : [];
  columns.sort((one, other) => Math.abs(one.x - at[0]) - Math.abs(other.x - at[0]));
  let best = { name: "", off: Infinity };
  for (const column of columns.slice(0, 2)) {
    for (const row of data.grid.rows) {
      const off = apart(at, [column.x, row.y + column.drop]);
      if (off < best.off) {
        best = { name: column.name + row.name, off };
      }
    }
  }
  return best.name;
}

// Pans and zooms, and tells `onTap` of a tap on the table.
const map = (() => {
  const MOST_ZOOM = 24;
  // In the screen's pixels.
  const TAP_SLACK = 9;
  const EDGE_NAME_ROOM = 24;
  const element = byId("map");
  const pointers = new Map();
  // `px` is how many of the map's units one pixel spans.
  const view = { centre: [0, 0], px: 1, isFitted: true };
  let press = null;
  let tidying = 0;

  const box = () => element.getBoundingClientRect();
  const widest = () => Math.max(data.size[0] / box().width, data.size[1] / box().height);
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

  function toMap([x, y]) {
    const { left, top, width, height } = box();
    return [view.centre[0] + (x - left - width / 2) * view.px, view.centre[1] + (y - top - height / 2) * view.px];
  }

  function placeEdgeNames(id, offset, spacing) {
    byId(id).setAttribute("transform", `translate(${offset})`);
    const every = Math.ceil((EDGE_NAME_ROOM * view.px) / spacing);
    [...byId(id).children].forEach((name, number) => name.classList.toggle("crowded", number % every > 0));
  }

  function draw() {
    const span = [box().width * view.px, box().height * view.px];
    // The table's edge may come a little way in, so that no button hides a unit there.
    const room = span.map((side, axis) => Math.min(side / 2 - 60 * view.px, data.size[axis] / 2));
    view.centre = view.centre.map((middle, axis) => clamp(middle, room[axis], data.size[axis] - room[axis]));
    const corner = view.centre.map((middle, axis) => middle - span[axis] / 2);
    element.setAttribute("viewBox", [...corner, ...span].join(" "));
    // Symbols are a little smaller while the whole table is no wider than a phone.
    const shrink = clamp(Math.max(...data.size) / view.px / 600, 0.8, 1);
    element.style.setProperty("--px", view.px * shrink);
    if (data.grid) {
      placeEdgeNames("columns", [0, Math.max(corner[1], 0)], data.size[0] / data.grid.columns.length);
      placeEdgeNames("rows", [Math.max(corner[0], 0), 0], data.size[1] / data.grid.rows.length);
    }
    clearTimeout(tidying);
    tidying = setTimeout(tidyLabels, 80);
  }

  // A label that would lie on a unit or on another label is left out. Units' labels choose first.
  function tidyLabels() {
    const shown = (selector) => [...element.querySelectorAll(`[data-turn]:not([display]) ${selector}`)];
    const labels = shown(".label").reverse();
    const boxes = labels.map((label) => label.getBoundingClientRect());
    const taken = shown(".solid")
      .map((symbol) => symbol.querySelector("use").getBoundingClientRect())
      .map(({ x, y, width, height }) => new DOMRect(x + width / 2 - 6, y + height / 2 - 6, 12, 12));
    const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
    labels.forEach((label, number) => {
      const isCrowded = taken.some((other) => meets(boxes[number], other));
      label.classList.toggle("crowded", isCrowded);
      if (!isCrowded) {
        taken.push(boxes[number]);
      }
    });
  }

  // The ground that was under the pixel `from` comes to lie under `to`.
  function move(from, to, by) {
    const held = toMap(from);
    view.px = clamp(view.px / by, widest() / MOST_ZOOM, widest());
    const under = toMap(to);
    view.centre = view.centre.map((middle, axis) => middle + held[axis] - under[axis]);
    view.isFitted = false;
    draw();
  }

  function zoom(by) {
    const middle = [box().left + box().width / 2, box().top + box().height / 2];
    move(middle, middle, by);
  }

  function fit() {
    Object.assign(view, { centre: data.size.map((side) => side / 2), px: widest(), isFitted: true });
    draw();
  }

  // Centres on a place. With `across`, about that much shows round it.
  function reveal(at, across) {
    const wanted = across ? across / Math.min(box().width, box().height) : view.px;
    Object.assign(view, { centre: at, px: clamp(wanted, widest() / MOST_ZOOM, widest()), isFitted: false });
    draw();
  }

  function grip() {
    const [one, other = one] = pointers.values();
    return { middle: one.map((value, axis) => (value + other[axis]) / 2), spread: apart(one, other) };
  }

  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    press = pointers.size === 1 && event.button === 0 ? [event.clientX, event.clientY] : null;
  });

  element.addEventListener("pointermove", (event) => {
    const at = [event.clientX, event.clientY];
    if (!pointers.has(event.pointerId) || (press && apart(press, at) < TAP_SLACK)) {
      return;
    }
    press = null;
    const before = grip();
    pointers.set(event.pointerId, at);
    const after = grip();
    move(before.middle, after.middle, before.spread && after.spread ? after.spread / before.spread : 1);
  });

  element.addEventListener("pointerup", (event) => {
    pointers.delete(event.pointerId);
    const at = press && toMap(press);
    press = null;
    if (at && at.every((value, axis) => value >= 0 && value <= data.size[axis])) {
      map.onTap(at);
    }
  });

  element.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    press = null;
  });

  // Or Chrome takes a quick pan for a fling, and spends the next tap on stopping it.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const at = [event.clientX, event.clientY];
      move(at, at, Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -150, 150) / 400));
    },
    { passive: false },
  );

  new ResizeObserver(() => (view.isFitted ? fit() : zoom(1))).observe(byId("stage"));

  return { fit, zoom, reveal, draw, onTap: null, pixels: (count) => count * view.px };
})();
