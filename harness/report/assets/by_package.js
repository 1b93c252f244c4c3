"use strict";
// The view by package.

const STANDINGS = new Map([["conforms", "pass"], ["departs", "xfail"], ["fails", "fail"], ["undecided", "absent"]]);

// Results of an earlier release say only whose each fault is.
function packagesIn(run) {
  if (run.results.packages) return Object.entries(run.results.packages);
  const shares = run.rows.flatMap((row) => run.packagesOf(row).map((name) => ({ name, row })));
  return [...groupBy(shares, (share) => share.name)].sort(([a], [b]) => a.localeCompare(b)).map(([name, own]) =>
    [name, {
      rows: own.length,
      gaps: distinct(own.flatMap(({ row }) => gapsOf(row))).filter((id) => packageName(run.gap(id).package) === name),
    }]);
}

function sharesOf(entry) {
  const legacy = entry.legacy_passes ?? 0;
  const totals = { ...entry.totals, legacy, pass: (entry.totals?.pass ?? 0) - legacy };
  return [...[...VERDICTS.keys()].map((verdict) => [verdict, totals[verdict]]),
    ["held\u00a0up\u00a0elsewhere", entry.elsewhere]].filter(([, count]) => count > 0);
}

const standingBadge = (entry) => entry.standing && badge(STANDINGS.get(entry.standing), entry.standing);

function packageLine(name, entry, run) {
  const gaps = entry.gaps ?? [], noticed = gaps.filter((id) => run.gap(id).impact === "users").length;
  const shares = sharesOf(entry);
  return h("div", { class: "package" }, h("b", {}, name, " ", h("small", {}, member(run.results.pins, name)?.version)),
    h("span", {}, standingBadge(entry)),
    h("span", { class: "shares" }, shares.length > 0 && [bar(shares), h("small", {}, countsText(shares))]),
    h("span", { class: "links" }, h("a", { href: run.href({ package: name }) }, plural(entry.rows, "clause")),
      gaps.length > 0 && [" · ", h("a", { href: run.href({ view: "gaps", package: name }) }, plural(gaps.length, "gap"))],
      noticed > 0 && h("small", {}, `users notice ${noticed}`)));
}

function packagesView(run, filters) {
  const all = packagesIn(run), found = searchFor(filters.q);
  const chosen = all.filter(([name, entry]) => found(() => searchable([name, entry.standing, entry.gaps])));
  return {
    count: `${chosen.length} of ${plural(all.length, "package")}`,
    content: [h("p", { class: "note" }, run.results.packages
      ? "A package fails on a fault that no gap explains, and departs on a known one. It is undecided where this run " +
        "shows no fault of its own, but too little to say that it conforms. A clause is held up elsewhere if only another " +
        "package's fault keeps it from passing."
      : "These results say only which packages have faults."),
    chosen.map(([name, entry]) => packageLine(name, entry, run))],
  };
}
