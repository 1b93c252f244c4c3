"use strict";
// One row: its line in a list, and what it opens to.

function gapNote(id, run) {
  const gap = run.gap(id);
  return h("div", { class: "gap" },
    h("a", { href: run.href({ view: "gaps", gap: id }) }, h("b", {}, id)),
    gap.kind && ` (${gap.kind}, in ${gap.package} ${gap.versions ?? ""})`,
    h("p", {}, prose(gap.summary)), gap.noticed && h("p", {}, "A user notices: ", prose(gap.noticed)),
    gap.cause && h("p", {}, "Cause: ", prose(gap.cause)), outside(gap.link, gap.link));
}

function faultNote(fault, verdict, run) {
  const lines = (texts) =>
    (texts ?? []).map((text) => disclosure({ class: "line" }, code(text), () => h("pre", {}, indented(text))));
  return h("div", { class: "fault" }, badge(verdict, fault.label), facts([
    ["at", fault.file && code(`${fault.file}:${fault.line}`)],
    ["sent", lines(fault.sent)], ["expected", fault.expected !== fault.label && code(fault.expected)],
    ["seen", code(fault.seen)], ["near", lines(fault.near)], ["from", fault.package ?? fault.sender],
    ["times", fault.times && `${fault.times}`],
    [fault.carried ? "known gap, carried" : "known gap", fault.gap && gapNote(fault.gap, run)],
    ["no gap", fault.near_gap && `${fault.near_gap} names this, but does not apply to this run`],
  ]), (fault.turns ?? []).map((turn) => sequenceDiagram(turn.frames, [{ ...fault, frame: turn.frame }])));
}

function caseView(row, item, run) {
  const own = (list) => (list ?? []).filter((fault) => fault.case === item.case && fault.bridge === item.bridge);
  const findings = own(row.findings), controls = own(row.blocked_by);
  const notes = [item.bridge === "off" || run.results.bridge === "both" ? `bridge ${item.bridge}` : "",
    item.via && item.verdict !== "pass" && "via legacy", item.seconds && `${item.seconds.toFixed(2)} s`, item.stack,
    item.reused && "taken from the base"];
  const summary = [badge(standingOf(item)), " ", h("b", {}, item.case), " ",
    h("small", {}, notes.filter(Boolean).join(" · "))];
  const view = disclosure({ class: "case" }, summary, () => [
    item.reason && h("pre", {}, item.reason),
    findings.map((fault) => faultNote(fault, fault.gap ? "xfail" : fault.advice ? "advice" : "fail", run)),
    controls.map((fault) => faultNote(fault, "blocked", run)),
    own(row.closed).map((fault) => faultNote(fault, "xpass", run)),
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

function packageLinks(row, run) {
  return run.packagesOf(row).map((name, index) => {
    const own = member(row.package_verdicts, name);
    return [index > 0 && ", ", h("a", { href: run.href({ package: name }) }, name),
      own && h("small", {}, ` (${own === "elsewhere" ? "held up elsewhere" : `its share: ${own}`})`)];
  });
}

function specLinks(row, run) {
  const section = outside(row.link, `${specOf(row)} §${row.id.split("/")[1]} upstream`);
  const text = row.quote && run.document(specOf(row)) &&
    h("a", { href: run.href({ view: "text" }, row.id) }, "in the spec's text");
  return (section || text) && [section, section && text && " · ", text];
}

function rowView(row, run) {
  const rerun = ["ovos-conform", "run", row.id, ...(run.results.rerun_options ?? [])].map(shellWord).join(" ");
  const tags = [row.level, row.via && row.verdict !== "pass" && "via legacy", row.bridge,
    row.verdict === "blocked" && (row.explained ? "known" : "unexplained")];
  const summary = [badge(standingOf(row)), h("span", { class: "clause" },
    h("a", { href: run.href({}, row.id) }, row.id), " ", h("small", {}, tags.filter(Boolean).join(" · ")),
    h("span", { class: "summary" }, prose(row.summary)))];
  return disclosure({ class: "row", id: run.anchor + row.id }, summary, () => [
    row.quote?.map((sentence) => h("blockquote", {}, prose(sentence))),
    facts([["spec", specLinks(row, run)], ["binds", row.role], ["packages", packageLinks(row, run)],
      ["exempt", row.exempt && prose(`${row.exempt.kind}: ${row.exempt.reason}`)],
      ["suite", row.file && code(`${row.file}:${row.line}`)], ["rerun", row.file && !run.results.trace && code(rerun)]]),
    (row.cases ?? []).map((item) => caseView(row, item, run)),
  ]);
}
