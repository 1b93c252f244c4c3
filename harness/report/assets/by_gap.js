"use strict";
// The view by gap.

const IMPACTS = new Map([["users", "Users notice these"], ["interop", "These trip up other implementations"],
  ["letter", "These break only the letter of a spec"], ["unrated", "Not rated"]]);

const impactOf = (gap) => (IMPACTS.has(gap.impact) ? gap.impact : "unrated");

// What the gap did in the row: it may also have closed there, or only have cost an attempt.
function gapInRow(id, row, run) {
  const labels = (faults) => distinct((faults ?? []).filter((fault) => fault.gap === id).map((fault) => fault.label));
  const notes = [...labels(row.findings), ...labels(row.blocked_by).map((label) => `blocked at: ${label}`),
    ...labels(row.closed).map((label) => `now holds: ${label}`)];
  return h("li", {}, badge(standingOf(row)), " ", h("a", { href: run.href({}, row.id) }, code(row.id)), " ",
    h("small", {}, notes.join("; ") || "an attempt was discarded"));
}

function gapView(id, rows, run) {
  const gap = run.gap(id);
  const tags = [gap.package, gap.kind, rows.length > 0 && plural(rows.length, "clause")].filter(Boolean);
  const summary = h("span", { class: "clause" }, h("a", { href: run.href({ view: "gaps", gap: id }) }, id), " ",
    h("small", {}, tags.join(" · ")), h("span", { class: "summary" }, prose(gap.noticed || gap.summary)));
  const steered = run.results.workarounds?.some((workaround) => workaround.gap === id);
  return disclosure({ class: "entry" }, summary, () => [
    facts([["fault", gap.noticed && prose(gap.summary)], ["cause", gap.cause && prose(gap.cause)],
      ["versions", code(gap.versions)], ["bridge", gap.bridge], ["upstream", outside(gap.link, gap.link)]]),
    rows.length > 0 ? h("ul", {}, rows.map((row) => gapInRow(id, row, run)))
      : h("p", {}, steered ? "The harness steers around it." : "It names a finding, but does not apply to this run.")]);
}

// {id: rows}
function gapsIn(run) {
  const gaps = new Map(Object.keys(run.results.gaps ?? {}).map((id) => [id, []]));
  for (const row of run.rows)
    for (const id of gapsOf(row)) gaps.set(id, [...(gaps.get(id) ?? []), row]);
  return gaps;
}

function gapsView(run, filters) {
  const all = gapsIn(run), found = searchFor(filters.q);
  const chosen = [...all].map(([id, rows]) => ({ id, rows, gap: run.gap(id) })).filter(({ id, rows, gap }) =>
    ["", id].includes(filters.gap) && ["", impactOf(gap)].includes(filters.impact) &&
    ["", packageName(gap.package)].includes(filters.package) &&
    (!filters.spec || rows.some((row) => specOf(row) === filters.spec)) &&
    found(() => searchable([id, gap.package, gap.kind, gap.summary, gap.noticed, gap.cause, rows.map((row) =>
      [row.id, faultsOf(row).filter((fault) => fault.gap === id).map((fault) => [fault.label, fault.seen])])])));
  chosen.sort((a, b) => b.rows.length - a.rows.length || a.id.localeCompare(b.id));
  const groups = groupBy(chosen, ({ gap }) => impactOf(gap));
  const entry = ({ id, rows }) => {
    const view = gapView(id, rows, run);
    if (filters.gap) unfold(view);
    return view;
  };
  return {
    count: `${chosen.length} of ${plural(all.size, "gap")}`,
    content: [...IMPACTS].filter(([impact]) => groups.has(impact)).map(([impact, heading]) =>
      [h("h3", {}, heading, " ", h("small", {}, plural(groups.get(impact).length, "gap"))), groups.get(impact).map(entry)]),
  };
}
