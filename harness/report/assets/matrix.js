"use strict";
// The view of one run: a bar per spec, and the matrix with its filters.

const specOf = (row) => row.id.split("/")[0];

function gapNote(id, gap = {}) {
  return h("div", { class: "gap" },
    h("b", {}, id), gap.kind && ` (${gap.kind}, in ${gap.package} ${gap.versions})`,
    h("p", {}, prose(gap.summary)), gap.cause && h("p", {}, "Cause: ", prose(gap.cause)),
    /^https?:\/\//.test(gap.link) && h("a", { href: gap.link, rel: "noreferrer" }, gap.link));
}

function faultNote(fault, verdict, gaps) {
  const lines = (texts) =>
    (texts ?? []).map((text) => disclosure({ class: "line" }, code(text), () => h("pre", {}, indented(text))));
  return h("div", { class: "fault" }, badge(verdict, fault.label), facts([
    ["at", fault.file && code(`${fault.file}:${fault.line}`)],
    ["sent", lines(fault.sent)], ["expected", fault.expected !== fault.label && code(fault.expected)],
    ["seen", code(fault.seen)], ["near", lines(fault.near)], ["from", fault.package ?? fault.sender],
    ["times", fault.times && `${fault.times}`],
    [fault.carried ? "known gap, carried" : "known gap", fault.gap && gapNote(fault.gap, gaps[fault.gap])],
    ["no gap", fault.near_gap && `${fault.near_gap} names this, but does not apply to this run`],
  ]), (fault.turns ?? []).map((turn) => sequenceDiagram(turn.frames, [{ ...fault, frame: turn.frame }])));
}

function caseView(row, item, results) {
  const own = (list) => (list ?? []).filter((fault) => fault.case === item.case && fault.bridge === item.bridge);
  const findings = own(row.findings), controls = own(row.blocked_by), gaps = results.gaps ?? {};
  const notes = [item.bridge === "off" || results.bridge === "both" ? `bridge ${item.bridge}` : "",
    item.via && "via legacy", item.seconds && `${item.seconds.toFixed(2)} s`, item.stack,
    item.reused && "taken from the base"];
  const summary = [badge(item.verdict), " ", h("b", {}, item.case), " ",
    h("small", {}, notes.filter(Boolean).join(" · "))];
  const view = disclosure({ class: "case" }, summary, () => [
    item.reason && h("pre", {}, item.reason),
    findings.map((fault) => faultNote(fault, fault.gap ? "xfail" : fault.advice ? "advice" : "fail", gaps)),
    controls.map((fault) => faultNote(fault, "blocked", gaps)),
    own(row.closed).map((fault) => faultNote(fault, "xpass", gaps)),
    facts([["controls", item.controls?.join("; ")], ["held", item.held?.join("; ")]]),
    (item.voided ?? []).map((attempt) =>
      h("p", {}, `An attempt was discarded: ${attempt.reason}${attempt.gap ? ` (${attempt.gap})` : ""}`)),
    item.traceback && h("pre", {}, item.traceback),
    item.frames?.length > 0 && sequenceDiagram(item.frames, [...findings, ...controls]),
  ]);
  if (item === row.cases.find((other) => other.verdict === row.verdict)) unfold(view);
  return view;
}

const shellWord = (word) => (/^[\w./=@:,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function rowView(row, results, anchor) {
  const rerun = ["ovos-conform", "run", row.id, ...(results.rerun_options ?? [])].map(shellWord).join(" ");
  const tags = [row.level, row.via && "via legacy", row.bridge,
    row.verdict === "blocked" && (row.explained ? "known" : "unexplained")];
  const summary = [badge(row.verdict), h("span", { class: "clause" },
    h("a", { href: `#${anchor}${row.id}` }, row.id), " ", h("small", {}, tags.filter(Boolean).join(" · ")),
    h("span", { class: "summary" }, prose(row.summary)))];
  return disclosure({ class: "row", id: anchor + row.id }, summary, () => [
    facts([["binds", row.role], ["exempt", row.exempt && prose(`${row.exempt.kind}: ${row.exempt.reason}`)],
      ["suite", row.file && code(`${row.file}:${row.line}`)], ["rerun", row.file && !results.trace && code(rerun)]]),
    (row.cases ?? []).map((item) => caseView(row, item, results)),
  ]);
}

function tally(rows) {
  const groups = groupBy(rows, (row) => row.verdict);
  return [...SIGNS.keys()].filter((verdict) => groups.has(verdict))
    .map((verdict) => [verdict, groups.get(verdict).length]);
}

function specBar(spec, rows, title, choose) {
  const counts = tally(rows);
  return h("button", { class: "spec", title, click: () => choose(spec) }, h("b", {}, spec),
    h("span", { class: "bar", "aria-hidden": "true" },
      counts.map(([verdict, count]) => h("span", { class: verdict, style: `flex-grow: ${count}` }))),
    h("small", {}, counts.map(([verdict, count]) => `${count} ${verdict}`).join(", ")));
}

function comparisonView(comparison, anchor) {
  const wasAndNow = (fault) => h("li", {}, `${fault.label}: was `, code(fault.was ?? fault.seen), ", now ",
    code(fault.now ?? fault.seen));
  const changes = (title, verdict, list) => list?.length > 0 && [
    h("h3", {}, badge(verdict, `${title}: ${list.length}`)),
    h("ul", {}, list.map((change) => h("li", {}, h("a", { href: `#${anchor}${change.id}` }, change.id),
      ` ${change.from} → ${change.to}: ${change.why.join("; ").slice(0, 300)}`,
      change.blame?.pin && [". Guilty pin: ", code(change.blame.pin)], change.since && `. Since ${change.since}`,
      change.findings?.length > 0 && h("ul", {}, change.findings.slice(0, 20).map(wasAndNow)))))];
  const quiet = comparison.worse.length + comparison.unjudged.length === 0;
  return h("section", {}, h("h2", {}, "Against the earlier run"),
    quiet && h("p", {}, comparison.compared ? "Nothing got worse." : "No row was judged."),
    changes("Worse", "fail", comparison.worse), changes("Could not be judged", "error", comparison.unjudged),
    comparison.wire?.length > 0 && [h("h3", {}, "Changed on the wire"),
      table(["Package", "Topic", "Field", "Change", "Shown by"], comparison.wire.map((entry) => [entry.package,
        code(entry.topic), code(entry.field), entry.was ? `${entry.was} → ${entry.now}` : entry.change,
        h("a", { href: `#${anchor}${entry.clause}` }, `${entry.clause}, ${entry.case}`)]))],
    comparison.cost?.length > 0 && [h("h3", {}, "Changed in cost"), table(["What", "Was", "Now"],
      comparison.cost.map((entry) => [entry.what, `${entry.was} ${entry.unit}`, `${entry.now} ${entry.unit}`]))],
    changes("Failing in another way", "xfail", comparison.changed),
    changes("Failing where nothing was judged before", "xfail", comparison.new),
    changes("Better", "pass", comparison.better),
    comparison.pins.length > 0 && table(["Pin that moved", "From", "To"],
      comparison.pins.map((pin) => [pin.name, code(pin.from ?? "none"), code(pin.to ?? "none")])));
}

function theftsView(results) {
  const thefts = results.clauses.flatMap((row) => row.findings ?? []).map((fault) => fault.theft).filter(Boolean);
  return results.matchers && h("section", { id: "thefts" },
    thefts.length > 0 && [h("h2", {}, "Who takes whose utterances"),
      table(["Utterance", "Language", "Belongs to", "Taken by", "Matcher"], thefts.map((theft) =>
        [theft.utterance, theft.lang, code(theft.owner), code(theft.thief), theft.matcher]))],
    h("p", {}, "Matchers that decided: ", results.matchers.join("; ")));
}

function runFacts(results) {
  const pins = Object.entries(results.pins ?? {}), core = results.pins?.["ovos-core"];
  const line = [core && `ovos-core ${core.version}`, results.bridge && `bridge ${results.bridge}`,
    when(results.started), results.seconds && `${results.seconds.toFixed(1)} s`];
  return pins.length > 0 && disclosure({}, [...line, plural(pins.length, "pin")].filter(Boolean).join(" · "), () => [
    facts([["overrides", results.overrides?.map(code)], ["warnings", results.warnings?.join("; ")],
      ["python", results.python], ["isolation", results.isolation]]),
    table(["Package", "Version", "Commit"], pins.map(([name, pin]) => [name, pin.version, code(pin.commit)]))]);
}

function searchText(row) {
  const faults = [...(row.findings ?? []), ...(row.blocked_by ?? [])];
  return [row.id, row.summary, row.role, row.bridge, row.via,
    ...faults.flatMap((fault) => [fault.case, fault.label, fault.gap, fault.package])].join(" ").toLowerCase();
}

class MatrixView {
  // `anchor` comes before a clause's id in its link.
  constructor(anchor = "") {
    this.anchor = anchor;
    this.views = new WeakMap();
    this.verdicts = new Set();
    const input = () => this.filter();
    this.search = h("input", { type: "search", placeholder: "Search clauses, findings, gaps", "aria-label": "Search", input });
    this.spec = h("select", { "aria-label": "Spec", input });
    this.level = h("select", { "aria-label": "Level", input },
      ["", "MUST", "SHOULD", "RULE", "PRACTICE"].map((level) => h("option", { value: level }, level || "Any level")));
    this.head = h("div", {});
    this.chips = h("div", { class: "chips" });
    this.bars = h("div", { class: "specs" });
    this.count = h("small", { role: "status" });
    this.list = h("div", {});
    this.filters = h("div", { class: "filters" }, this.search, this.spec, this.level, this.count);
    this.element = h("div", {}, this.head, this.bars, h("h2", {}, "Clauses"), this.chips, this.filters, this.list);
  }

  // Rows that are the same objects as last time stay as the reader left them.
  update(results, comparison) {
    this.results = results;
    const specs = [...groupBy(results.clauses, specOf)];
    show(this.head, runFacts(results), comparison && comparisonView(comparison, this.anchor), theftsView(results));
    show(this.bars, specs.map(([spec, rows]) =>
      specBar(spec, rows, results.specs?.[spec]?.title, (chosen) => this.chooseSpec(chosen))));
    show(this.chips, tally(results.clauses).map(([verdict, count]) => this.chip(verdict, count)));
    if (this.spec.length !== specs.length + 1)
      show(this.spec, h("option", { value: "" }, "Every spec"), specs.map(([spec]) => h("option", {}, spec)));
    this.filter();
  }

  chip(verdict, count) {
    const click = (event) => {
      if (!this.verdicts.delete(verdict)) this.verdicts.add(verdict);
      event.currentTarget.setAttribute("aria-pressed", this.verdicts.has(verdict));
      this.filter();
    };
    return h("button", { "aria-pressed": `${this.verdicts.has(verdict)}`, value: verdict, click },
      badge(verdict, `${count} ${verdict}`));
  }

  chooseSpec(spec) {
    this.spec.value = spec;
    this.filter();
    this.chips.scrollIntoView();
  }

  viewOf(row) {
    if (!this.views.has(row)) this.views.set(row, rowView(row, this.results, this.anchor));
    return this.views.get(row);
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const rows = this.results.clauses.filter((row) =>
      (!this.verdicts.size || this.verdicts.has(row.verdict)) && ["", specOf(row)].includes(this.spec.value) &&
      ["", row.level].includes(this.level.value) && words.every((word) => searchText(row).includes(word)));
    show(this.count, `${rows.length} of ${plural(this.results.clauses.length, "clause")}`);
    show(this.list, [...groupBy(rows, specOf)].map(([spec, own]) => [
      h("h3", {}, spec, " ", h("small", {}, this.results.specs?.[spec]?.title)), own.map((row) => this.viewOf(row))]));
  }

  reveal(id) {
    const row = this.results.clauses.find((candidate) => candidate.id === id);
    if (!row) return;
    if (!this.viewOf(row).isConnected) {
      this.search.value = this.spec.value = this.level.value = "";
      this.verdicts.clear();
      for (const chip of this.chips.children) chip.setAttribute("aria-pressed", false);
      this.filter();
    }
    unfold(this.viewOf(row));
    this.viewOf(row).scrollIntoView();
  }
}
