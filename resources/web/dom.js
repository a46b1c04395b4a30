/* exported data, byId, html, svg, button, pin, line */
"use strict";

const byId = (id) => document.getElementById(id);

// Every answer on the page is in here. Places are in the map's units, as [x, y].
const data = JSON.parse(byId("data").textContent);

// Strings among the children become text, never markup.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
}

function button(attributes, action, ...children) {
  const made = html("button", attributes, ...children);
  made.addEventListener("click", action);
  return made;
}

// What is in a pin keeps its size on the screen.
function pin(at, ...children) {
  return svg("g", { transform: `translate(${at})` }, svg("g", { class: "pin" }, ...children));
}

// From the first point, with a dot on each of the others.
function line(points, isBad) {
  const d = `M${points.join(" ")}`;
  return svg(
    "g",
    {},
    svg("path", { d, class: "casing" }),
    svg("path", { d, class: isBad ? "line bad" : "line" }),
    ...points.slice(1).map((at) => pin(at, svg("circle", { r: 5, class: "point" }))),
  );
}
