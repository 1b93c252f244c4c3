"use strict";
// A spec's own text, from the tree that specs/render.h describes.

// Results may be anybody's, so only these are taken from the tree, and no attribute but a list's start and a link.
const TEXT_TAGS = new Set(["div", "p", "blockquote", "ul", "ol", "li", "hr", "pre", "thead", "tbody", "tr", "th", "td",
  "em", "strong", "code", "h1", "h2", "h3", "h4", "h5", "h6"]);

// A sentence takes the colour of the first of these that one of its rows has, so it is green only if none is in doubt.
const WORST_FIRST = ["fail", "unstable", "error", "blocked", "xpass", "advice", "xfail", "untested", "absent",
  "unselected", "legacy", "pass", "exempt"];

class SpecText {
  sentences = new Map(); // the first of each row

  // `onOpen` is told the id of the row that the reader has opened, or "".
  constructor(run, spec, onOpen) {
    Object.assign(this, { run, onOpen, rows: new Map(run.rows.map((row) => [row.id, row])) });
    const { tree, unquoted } = run.document(spec);
    this.element = h("article", { class: "text" },
      unquoted > 0 && h("p", { class: "warning" }, "This is not the revision that was catalogued. It lacks a sentence of " +
        `${plural(unquoted, "row")}, and what is new or reworded has no verdict.`),
      this.build(tree));
  }

  build(node) {
    if (!Array.isArray(node)) return String(node);
    const [tag, attributes, ...rest] = node, children = rest.map((child) => this.build(child));
    if (tag === "claimed") return this.sentence(attributes, children);
    if (tag === "table") return h("div", { class: "scroll" }, h("table", {}, children));
    return (tag === "a" && outside(attributes.href, children)) ||
      h(TEXT_TAGS.has(tag) ? tag : "span", { start: attributes.start }, children);
  }

  sentence({ rows: ids, continued }, children) {
    const standings = ids.map((id) => (this.rows.has(id) ? standingOf(this.rows.get(id)) : "unselected"));
    const verdicts = WORST_FIRST.filter((verdict) => standings.includes(verdict));
    const rows = verdicts.flatMap((verdict) => ids.filter((_, index) => standings[index] === verdict))
      .map((id) => this.rows.get(id)).filter(Boolean);
    const title = ids.map((id, index) => `${id}: ${wordOf(standings[index]).replace("unselected", "not in this run")}`).join("\n");
    if (!rows.length) return h("span", { class: "sentence unselected", title }, children);
    const click = (event) => {
      if (event.target.closest("a") || !getSelection().isCollapsed) return;
      this.onOpen(this.opened?.element === element ? this.close() : this.open({ element, rows }, rows[0]));
    };
    const signs = !continued && h("button", { "aria-label": title, "aria-expanded": "false" },
      verdicts.map((verdict) => h("span", { class: classOf(verdict) }, verdict === "unselected" ? "·" : signOf(verdict))));
    const element = h("span", { class: `sentence ${classOf(verdicts[0])}`, title, click }, signs, h("span", {}, children));
    for (const row of rows)
      if (!this.sentences.has(row.id)) this.sentences.set(row.id, { element, rows });
    return element;
  }

  close() {
    this.opened?.panel.remove();
    this.opened?.element.querySelector("button")?.setAttribute("aria-expanded", false);
    this.opened = null;
    return "";
  }

  // The rows open below the sentence's block, so that the reader keeps their place.
  open({ element, rows }, chosen) {
    this.close();
    const views = rows.map((row) => rowView(row, this.run)), panel = h("div", { class: "opened" }, views);
    const block = element.closest(".scroll") ?? element.parentElement;
    if (block.matches("li")) block.insertBefore(panel, block.querySelector(":scope > :is(ul, ol)"));
    else block.after(panel);
    unfold(views[rows.indexOf(chosen)]);
    element.querySelector("button")?.setAttribute("aria-expanded", true);
    if (panel.isConnected) views[0].firstChild.scrollIntoView({ block: "nearest" });
    this.opened = { element, panel };
    return chosen.id;
  }

  reveal(row) {
    const sentence = this.sentences.get(row.id);
    this.open(sentence, row);
    sentence.element.scrollIntoView();
  }
}
