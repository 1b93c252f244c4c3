"use strict";
// One run: its views, and the filters that they share. The address holds both, as #[CLAUSE][?NAME=VALUE&...].

const NO_FILTERS = { view: "", q: "", spec: "", package: "", level: "", impact: "", verdict: "", gap: "" };

// `uses` names the filters that a view heeds.
const VIEWS = new Map([
  ["", { name: "By spec", uses: ["q", "spec", "package", "level", "verdict"] }],
  ["packages", { name: "By package", uses: ["q"] }],
  ["gaps", { name: "By gap", uses: ["q", "spec", "package", "impact", "gap"] }],
  ["topics", { name: "Legacy topics", uses: ["q", "package"], needs: (results) => results.legacy_topics }],
  ["text", { name: "Spec text", uses: ["spec"], needs: (results) => Object.keys(results.documents ?? {}).length }],
]);

function specBar(spec, rows, title, choose) {
  const counts = tally(rows.map(standingOf));
  return h("button", { class: "spec", title, click: () => choose(spec) }, h("b", {}, spec), bar(counts),
    h("small", {}, countsText(counts)));
}

class MatrixView {
  filters = { ...NO_FILTERS };
  rowViews = new WeakMap();
  chips = new Map();

  // `anchor` comes before the rest of the address. While `hasAddress` is false, filters are not written there.
  constructor(anchor = "", hasAddress = () => true) {
    Object.assign(this, { run: new Run(anchor), hasAddress });
    const control = (tag, name, label, attributes) =>
      h(tag, { ...attributes, "aria-label": label, input: (event) => this.change({ [name]: event.target.value }) });
    this.controls = {
      q: control("input", "q", "Search", { type: "search", placeholder: "Search ids, packages, gaps, labels, topics" }),
      spec: control("select", "spec", "Spec"),
      package: control("select", "package", "Package"),
      level: control("select", "level", "Level"),
      impact: control("select", "impact", "Impact"),
    };
    for (const verdict of VERDICTS.keys())
      this.chips.set(verdict, h("button", { value: verdict, click: () => this.toggle(verdict) }));
    this.head = h("div", {});
    this.tabs = h("nav", { class: "tabs", "aria-label": "Views" });
    this.count = h("small", { role: "status" });
    this.clear = h("button", { click: () => this.change({ ...NO_FILTERS, view: this.filters.view }) }, "Clear filters");
    this.chipBar = h("div", { class: "chips" }, [...this.chips.values()]);
    this.notice = h("p", { class: "warning", hidden: true });
    this.content = h("div", {});
    this.element = h("div", {}, this.head, this.tabs,
      h("div", { class: "filters" }, Object.values(this.controls), this.clear, this.count),
      this.chipBar, legend(), this.notice, this.content);
  }

  // Rows that are the same objects as last time stay as the reader left them. With `address`, it goes there too.
  update(results, comparison, address) {
    this.run.results = results;
    this.text = null;
    show(this.head, headline(results.clauses), runFacts(results),
      comparison && comparisonView(comparison, this.run.anchor), theftsView(results));
    if (address === undefined) this.draw();
    else this.follow(address);
  }

  // `address` is what comes after the anchor.
  follow(address) {
    const [, clause, query] = /^([^?]*)\??(.*)$/s.exec(address), given = new URLSearchParams(query);
    const row = this.run.row(clause), wasListed = row && !this.filters.view && this.rowViews.get(row)?.isConnected;
    if (query || !wasListed)
      this.filters = Object.fromEntries(Object.keys(NO_FILTERS).map((name) => [name, given.get(name) ?? ""]));
    if (row && this.filters.view === "text") this.filters.spec = specOf(row);
    this.draw();
    if (row) return this.reveal(row);
    show(this.notice, `This run has no row ${clause}.`);
    this.notice.hidden = !clause;
    if (this.tabs.getBoundingClientRect().top < 0) this.tabs.scrollIntoView();
  }

  reveal(row) {
    if (this.filters.view === "text" && this.text.sentences.has(row.id)) return this.text.reveal(row);
    if (!this.rowViews.get(row)?.isConnected) {
      this.filters = { ...NO_FILTERS };
      this.draw();
    }
    this.record(row.id);
    unfold(this.rowViews.get(row));
    this.rowViews.get(row).scrollIntoView();
  }

  record(clause = "") {
    if (this.hasAddress()) history.replaceState(null, "", this.run.href(this.filters, clause));
  }

  change(filters) {
    Object.assign(this.filters, filters);
    this.draw();
    this.record();
  }

  get verdicts() {
    return this.filters.verdict.split(",").filter(Boolean);
  }

  toggle(verdict) {
    const others = this.verdicts.filter((other) => other !== verdict);
    this.change({ verdict: (this.verdicts.includes(verdict) ? others : [...others, verdict]).join(",") });
  }

  draw() {
    const { run, filters } = this;
    const views = new Map([...VIEWS].filter(([, view]) => !view.needs || view.needs(run.results)));
    if (!views.has(filters.view)) filters.view = "";
    const { uses } = views.get(filters.view);
    for (const name of Object.keys(filters))
      if (name !== "view" && !uses.includes(name)) filters[name] = "";
    if (filters.view === "text" && !run.document(filters.spec)) filters.spec = Object.keys(run.results.documents)[0];

    const kept = (view) => Object.fromEntries(view.uses.filter((name) => name !== "gap").map((name) => [name, filters[name]]));
    show(this.tabs, [...views].map(([key, view]) => h("a",
      { href: run.href({ view: key, ...kept(view) }), "aria-current": key === filters.view && "page" }, view.name)));
    this.drawControls(uses);
    const drawers = { packages: packagesView, gaps: gapsView, topics: legacyTopicsView, text: () => this.textView() };
    const { count, content } = filters.view ? drawers[filters.view](run, filters) : this.clausesView();
    this.notice.hidden = true;
    show(this.count, count);
    show(this.content, content);
  }

  drawControls(uses) {
    const { run, filters } = this, inText = filters.view === "text";
    const choices = {
      spec: inText ? [null, Object.keys(run.results.documents)] : ["Every spec", run.rows.map(specOf)],
      package: ["Every package", run.packages],
      level: ["Any level", ["MUST", "SHOULD", "RULE", "PRACTICE"]],
      impact: ["Any impact", ["users", "interop", "letter"]],
    };
    for (const [name, [any, values]] of Object.entries(choices)) {
      const control = this.controls[name], all = [...(any ? [""] : []), ...distinct([...values, filters[name]])];
      // A live run draws every second, which must not close an open menu.
      if (String(all) !== String([...control.options].map((option) => option.value)))
        show(control, all.map((value) => h("option", { value }, value || any)));
    }
    for (const [name, control] of Object.entries(this.controls)) {
      control.hidden = !uses.includes(name);
      if (control.value !== filters[name]) control.value = filters[name];
    }
    this.chipBar.hidden = !uses.includes("verdict");
    this.clear.hidden = inText || !uses.some((name) => filters[name]);
  }

  drawChips(rows) {
    const counts = new Map(tally(rows.map(standingOf)));
    for (const [verdict, chip] of this.chips) {
      chip.hidden = !counts.has(verdict) && !this.verdicts.includes(verdict);
      chip.setAttribute("aria-pressed", this.verdicts.includes(verdict));
      show(chip, badge(verdict, countsText([[verdict, counts.get(verdict) ?? 0]])));
    }
  }

  viewOf(row) {
    if (!this.rowViews.has(row)) this.rowViews.set(row, rowView(row, this.run));
    return this.rowViews.get(row);
  }

  clausesView() {
    const { run, filters, verdicts } = this, found = searchFor(filters.q);
    const candidates = run.rows.filter((row) => ["", specOf(row)].includes(filters.spec) &&
      ["", row.level].includes(filters.level) && (!filters.package || run.packagesOf(row).includes(filters.package)) &&
      found(() => run.searchText(row)));
    this.drawChips(candidates);
    const rows = candidates.filter((row) => !verdicts.length || verdicts.includes(standingOf(row)));
    const specs = [...groupBy(rows, specOf)], entry = member(run.results.packages, filters.package);
    const choose = (spec) => this.change({ spec: spec === filters.spec ? "" : spec });
    return {
      count: `${rows.length} of ${plural(run.rows.length, "clause")}`,
      content: [
        entry && h("p", { class: "note" }, "A clause's verdict may be another package's doing. Its own share:"),
        entry && packageLine(filters.package, entry, run),
        h("div", { class: "specs" }, specs.map(([spec, own]) => specBar(spec, own, run.title(spec), choose))),
        specs.map(([spec, own]) => h("section", { class: "rows", style: `--rows: ${own.length}` },
          h("h3", {}, spec, " ", h("small", {}, run.title(spec),
            run.document(spec) && [" · ", h("a", { href: run.href({ view: "text", spec }) }, "its text")])),
          own.map((row) => this.viewOf(row))))],
    };
  }

  textView() {
    const { spec } = this.filters;
    if (this.text?.spec !== spec)
      this.text = Object.assign(new SpecText(this.run, spec, (clause) => this.record(clause)), { spec });
    this.text.close();
    return { count: "A marked sentence opens its rows. A dotted one has none in this run.", content: this.text.element };
  }
}
