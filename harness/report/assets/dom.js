"use strict";
// Builds elements. Strings become text nodes, so nothing from a stack or a user is ever read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  show(element, children);
  return element;
}

function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
}

const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A <details> whose body is made when it is first opened.
function disclosure(attributes, summary, makeBody) {
  const details = h("details", attributes, h("summary", {}, summary));
  details.addEventListener("toggle", () => {
    if (details.open && details.children.length === 1) details.append(h("div", { class: "body" }, makeBody()));
  });
  return details;
}

// The browser's own toggle event comes too late for whoever scrolls to the body.
function unfold(details) {
  details.open = true;
  details.dispatchEvent(new Event("toggle"));
}

function facts(pairs) {
  const known = pairs.filter(([, value]) => value && value.length !== 0);
  return h("dl", {}, known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

const table = (heads, rows) =>
  h("div", { class: "scroll" }, h("table", {},
    h("thead", {}, h("tr", {}, heads.map((head) => h("th", { scope: "col" }, head)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))))));

const code = (text) => text && h("code", {}, text);

// Our own summaries may hold `code spans`.
const prose = (text) => (text ?? "").split("`").map((part, index) => (index % 2 ? code(part) : part));

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const when = (time) => time && new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

// A link that leaves the page; nothing, unless the address is one of the web.
const outside = (href, ...children) =>
  /^https?:\/\//.test(href) && h("a", { href, rel: "noreferrer" }, children);

// For a key that came from the address or from a stack, and may be "constructor".
const member = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
