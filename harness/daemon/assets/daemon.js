"use strict";
// The daemon's page. `#` is the front page; `#ID/FOLDER:CLAUSE` is a job, a target of it and a clause,
// which the filters of matrix.js may follow.

const JOBS_SHOWN = 100, POLL_MS = 1000, IDLE_POLL_MS = 5000;
const STROKES = [["link", ""], ["good", "6 3"], ["known", "2 3"], ["odd", "8 3 2 3"], ["bad", "12 4"], ["closed", "1 5"]];

async function get(path) {
  const response = await fetch(`api/${path}`);
  return response.ok ? response : null;
}

const getJson = async (path) => (await get(path))?.json();
const isOver = (job) => !["queued", "running"].includes(job.state);
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

function outcome(job) {
  if (job.state !== "done") return badge(isOver(job) ? "absent" : "waiting", job.state);
  const words = job.kind === "run" ? ["nothing unexplained", "findings"] : ["nothing worse", "worse"];
  return badge(["pass", "fail"][job.exit] ?? "error", [...words, "bad input"][job.exit] ?? "could not judge");
}

const request = (job) => [...(job.pins ?? []), ...(job.selectors ?? [])].map((word) => [code(word), " "]);

function jobsTable(jobs) {
  if (!jobs.length) return h("p", {}, "No job yet. POST one to /api/jobs, or wait for the night.");
  return table(["Job", "Outcome", "Of", "Queued"], jobs.map((job) =>
    [h("a", { href: `#${job.id}` }, `${job.id}\u00a0${job.kind}`), outcome(job), request(job), when(job.created)]));
}

function stroke(index) {
  const [colour, dashes] = STROKES[index % STROKES.length];
  return { class: "series", style: `color: var(--${colour})`, "stroke-dasharray": dashes };
}

function specPlot(spec, series, first, last) {
  const x = (run) => (last > first ? 30 + (225 * (Date.parse(run.started) - first)) / (last - first) : 255);
  const share = (run) => run.specs[spec][0] / run.specs[spec][1];
  const y = (value) => 76 - 70 * value;
  const day = (time) => new Date(time).toLocaleDateString([], { month: "short", day: "numeric" });
  const lines = series.map(([target, runs], index) => [target, runs.filter((run) => run.specs[spec]), index])
    .filter(([, runs]) => runs.length);
  const percent = (run, count) => `${Math.round((100 * count) / run.specs[spec][1])}%`;
  const standing = (run) => `${run.target} ${percent(run, run.specs[spec][0])}` +
    (run.legacy_passes?.[spec] ? ` (${percent(run, run.legacy_passes[spec])} legacy)` : "");
  const latest = lines.map(([, runs]) => standing(runs.at(-1))).join(", ");
  return h("figure", { class: "plot" }, h("b", {}, spec),
    svg("svg", { viewBox: "0 0 260 92", role: "img", "aria-label": `${spec} over time` },
      [0, 0.5, 1].map((value) => [svg("path", { class: "grid", d: `M30 ${y(value)}H255` }),
        svg("text", { x: 27, y: y(value) + 3, "text-anchor": "end" }, `${100 * value}`)]),
      svg("text", { x: 30, y: 90 }, day(first)), svg("text", { x: 255, y: 90, "text-anchor": "end" }, day(last)),
      lines.map(([, runs, index]) => [
        svg("polyline", { ...stroke(index), points: runs.map((run) => `${x(run)},${y(share(run))}`).join(" ") }),
        svg("circle", { style: stroke(index).style, fill: "currentColor", r: 2.5, cx: x(runs.at(-1)), cy: y(share(runs.at(-1))) })])),
    h("small", {}, latest));
}

function plots(runs) {
  const series = [...groupBy(runs, (run) => run.target)];
  const specs = [...new Set(runs.flatMap((run) => Object.keys(run.specs)))].sort();
  const times = runs.map((run) => Date.parse(run.started));
  return specs.length > 0 && [
    h("h2", {}, "Conformance over time"), h("small", {}, "The percentage of a spec's tested clauses that hold. In brackets, those of the tested that hold only through a legacy dialect."),
    h("div", { class: "chips" }, series.map(([target], index) => h("span", {},
      svg("svg", { width: 34, height: 10 }, svg("path", { ...stroke(index), d: "M0 5H30" })), target))),
    h("div", { class: "specs plots" }, specs.map((spec) => specPlot(spec, series, Math.min(...times), Math.max(...times))))];
}

// {ID: verdict} of a stored run, with the passes that need a legacy dialect apart.
async function standingsOf(run) {
  const { verdicts, via_legacy: legacy = [] } = (await getJson(`jobs/${run.job}/${run.folder}/verdicts.json`)) ?? {};
  return verdicts && { ...verdicts, ...Object.fromEntries(legacy.map((id) => [id, "legacy"])) };
}

function rollUp(ids, columns, heads, differs) {
  const cell = (run, spec, own) => {
    const counts = tally(own.map((id) => run.verdicts[id]));
    return counts.length > 0 &&
      [bar(counts), h("a", { href: `#${run.job}/${run.folder}:?spec=${spec}` }, h("small", {}, countsText(counts)))];
  };
  return h("div", { class: "rollup" }, table(["Spec", ...heads], [...groupBy(ids, (id) => specOf({ id }))].map(([spec, own]) => {
    const differing = own.filter(differs).length;
    return [[h("b", {}, spec), differing > 0 && [h("br", {}), h("small", {}, `they differ in ${differing}`)]],
      ...columns.map((run) => cell(run, spec, own))];
  })));
}

async function sideBySide(runs) {
  const latest = [...groupBy(runs.filter((run) => run.folder), (run) => run.target).values()].map((own) => own.at(-1));
  const loaded = await Promise.all(latest.map(async (run) => ({ ...run, verdicts: await standingsOf(run) })));
  const columns = loaded.filter((run) => run.verdicts);
  if (!columns.length) return null;
  const ids = distinct(columns.flatMap((run) => Object.keys(run.verdicts)));
  // Known gaps are recorded for the lock only, so fail and xfail are one outcome here.
  const plain = (verdict) => ({ xfail: "fail", xpass: "pass" })[verdict] ?? verdict;
  const differs = (id) => new Set(columns.map((run) => plain(run.verdicts[id]))).size > 1;
  const heads = () => columns.map((run) => [run.target, h("br", {}), h("small", {}, when(run.started))]);
  const cell = (run, id) => run.verdicts[id] && h("a", { href: `#${run.job}/${run.folder}:${id}` }, badge(run.verdicts[id]));
  const list = h("div", { id: "targets" });
  const draw = () => {
    const rows = ids.filter((id) => !only.checked || differs(id));
    show(list, table(["Clause", ...heads()], rows.map((id) => [code(id), ...columns.map((run) => cell(run, id))])),
      h("small", {}, `${rows.length} of ${plural(ids.length, "clause")}`));
  };
  const only = h("input", { type: "checkbox", checked: columns.length > 1, input: draw });
  draw();
  return [h("h2", {}, "Targets side by side"), rollUp(ids, columns, heads(), differs),
    disclosure({ class: "clauses" }, "Clause by clause", () => [h("label", {}, only, " Only the rows that differ"), list])];
}

function targetNews(job, target) {
  const anchor = `${job.id}/${target.name}:`;
  const heading = [h("h3", {}, h("a", { href: `#${anchor}` }, target.name), " ", h("small", {}, target.totals)),
    target.legacy_passes > 0 && h("p", {}, `Passes that hold only through a legacy dialect: ${target.legacy_passes}.`),
    target.baseline_kept && h("p", {}, "This run is incomplete, so the next is compared with the same earlier one.")];
  if (target.error) return h("section", {}, heading, badge("error", "could not be judged"), h("pre", {}, target.error));
  if (!target.comparison) return h("section", {}, heading, h("p", {}, "A first run. The next is compared with it."));
  const view = comparisonView(target.comparison, anchor, heading);
  if (target.closed_gaps?.length > 0)
    view.append(h("h3", {}, badge("xpass", "Gaps that closed")), h("ul", {}, target.closed_gaps.map((id) => h("li", {}, code(id)))));
  return view;
}

// `text` is summary.md, whose heading is the night's verdict.
const nightView = (job, night, text) => h("div", { class: "night" },
  h("p", { class: "headline" }, h("b", {}, /^# (.*)/.exec(text ?? "")?.[1]), " ",
    h("a", { href: `api/jobs/${job.id}/summary.md` }, "summary.md")),
  night.targets.map((target) => targetNews(job, target)));

// The run that progress.jsonl describes so far.
class LiveRun {
  offset = 0;
  target = "";
  phase = "";
  rows = new Map();

  async catchUp(job) {
    const response = await get(`jobs/${job.id}/progress.jsonl?from=${this.offset}`);
    const bytes = new Uint8Array((await response?.arrayBuffer()) ?? []);
    const whole = bytes.lastIndexOf(10) + 1;
    this.offset += whole;
    for (const line of new TextDecoder().decode(bytes.subarray(0, whole)).split("\n").filter(Boolean)) {
      const event = JSON.parse(line);
      if (event.event === "target") this.target = `${event.name}: `;
      if (event.event === "phase") this.phase = this.target + event.text;
      if (event.event === "plan") this.rows = new Map(event.clauses.map((id) => [id, { id, verdict: "waiting" }]));
      if (event.event === "row") this.rows.set(event.row.id, event.row);
    }
    return whole > 0;
  }
}

class JobView {
  constructor(id, folder) {
    Object.assign(this, { id, folder, live: new LiveRun(), matrix: new MatrixView(`${id}/${folder}:`, () => route().id) });
    this.head = h("div", {});
    this.body = h("div", {});
    this.element = h("section", { id: "job" }, this.head, this.body);
  }

  async refresh(job) {
    if (this.finished) return;
    const fresh = job.state === "running" && (await this.live.catchUp(job));
    show(this.head, h("h2", {}, `Job ${job.id}: ${job.kind} ${this.folder} `, outcome(job)), h("p", {}, request(job)),
      job.error && h("p", {}, job.error), h("p", { role: "status" }, !isOver(job) && this.live.phase));
    if (isOver(job)) return this.showOutput(job);
    if (!fresh || !this.live.rows.size) return;
    const first = !this.matrix.element.isConnected;
    if (first) show(this.body, this.matrix.element);
    this.matrix.update({ clauses: [...this.live.rows.values()] }, null, first ? route().rest : undefined);
  }

  async showOutput(job) {
    const base = `jobs/${job.id}/${this.folder && `${this.folder}/`}`;
    const text = async (name) => (await get(base + name))?.text();
    const results = await getJson(`${base}results.json`);
    const link = (name) => h("a", { href: `api/${base}${name}` }, name);
    if (results) {
      const comparison = await getJson(`${base}comparison.json`);
      const files = ["report.html", "results.json", "junit.xml", "summary.md", "pins.lock", "log.txt"];
      show(this.body, h("p", { class: "chips" }, files.map(link)), this.matrix.element);
      this.matrix.update(results, comparison, route().rest);
    } else {
      const night = await getJson(`${base}summary.json`), summary = await text("summary.md");
      show(this.body, night ? nightView(job, night, summary)
        : h("pre", {}, summary ?? (await text("log.txt")) ?? "This job has no files."));
    }
    this.finished = true;
  }
}

function route() {
  const [, id, folder = "", rest] = /^#(\d+)(?:\/([\w.-]*):(.*))?$/.exec(location.hash) ?? [];
  return { id, folder, rest };
}

const parts = { notice: h("p", { role: "alert" }), job: h("div", {}), jobs: h("div", { class: "jobs" }), history: h("div", {}) };
const drawn = {};

async function showJob(job, folder) {
  if (drawn.job?.id !== job?.id || drawn.job?.folder !== folder) {
    drawn.job = job && new JobView(job.id, folder);
    show(parts.job, drawn.job?.element);
  }
  await drawn.job?.refresh(job);
}

// The front page also shows the job that is running, above the history, or else the last that ended: a night
// above it, and any other below.
async function showFront() {
  const jobs = await getJson(`jobs?limit=${JOBS_SHOWN}`), listing = JSON.stringify(jobs);
  if (drawn.listing !== listing) {
    show(parts.jobs, h("h2", {}, "Jobs"), jobsTable(jobs));
    const { runs } = await getJson("history");
    show(parts.history, plots(runs), await sideBySide(runs));
    drawn.listing = listing;
  }
  await showJob(jobs.find((job) => job.state === "running") ?? jobs.find((job) => job.state === "done"), "");
  parts.job.className = jobs.every(isOver) ? "" : "running";
  return jobs.every(isOver);
}

async function refresh() {
  const { id, folder } = route();
  parts.jobs.hidden = parts.history.hidden = Boolean(id);
  show(parts.notice);
  if (!id) return showFront();
  const job = await getJson(`jobs/${id}`);
  show(parts.notice, !job && `There is no job ${id}.`);
  await showJob(job, folder);
  return !job || isOver(job);
}

async function follow() {
  for (;;) {
    const moved = new Promise((resume) => (onhashchange = resume));
    const idle = await refresh().catch((error) => show(parts.notice, badge("error", `No answer from the daemon: ${error.message}`)));
    if (await Promise.race([moved, pause(idle ? IDLE_POLL_MS : POLL_MS)]) && drawn.job?.matrix.run.results) {
      const { id, folder, rest = "" } = route();
      if (id === drawn.job.id && folder === drawn.job.folder) drawn.job.matrix.follow(rest);
    }
  }
}

show(document.getElementById("page"), h("h1", {}, "OVOS conformance"),
  h("nav", {}, h("a", { href: "#" }, "Jobs and history")), parts.notice,
  h("div", { class: "front" }, parts.jobs, parts.history, parts.job));
follow();
