"use strict";
// The view of a run with both bridge modes: which package still needs which legacy topic.

const HOW = new Map([["sends", "sends only"], ["hears", "hears only"]]);

function shownBy(ids, run) {
  const link = (id) => h("a", { href: run.href({}, id) }, code(id));
  if (ids.length < 2) return ids.length ? link(ids[0]) : "outside any case";
  return disclosure({}, plural(ids.length, "clause"), () => ids.map((id) => h("div", {}, link(id))));
}

function legacyTopicsView(run, filters) {
  const all = run.results.legacy_topics, found = searchFor(filters.q);
  const chosen = all.filter((need) => ["", need.package].includes(filters.package) &&
    found(() => searchable([need.package, need.how, need.legacy, need.topic, need.rows])));
  const cells = (need) => [need.package ?? "not diagnosed", HOW.get(need.how) ?? "needs",
    code(need.legacy) ?? "a topic that the run does not single out",
    need.topic && [h("small", { class: "narrow" }, "in place of "), code(need.topic)], shownBy(need.rows ?? [], run)];
  return {
    count: `${chosen.length} of ${plural(all.length, "need")}`,
    content: h("div", { class: "needs" },
      h("p", { class: "note" }, all.length ? "What would break without the bus client's bridge, in the rows that were judged."
        : "No row that was judged shows a need for a legacy topic."),
      chosen.length > 0 && table(["Package", "Need", "Legacy topic", "In place of", "Shown by"], chosen.map(cells))),
  };
}
