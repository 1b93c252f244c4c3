"use strict";
// What stands above the views of a run: its facts, what changed, and who took whose utterances.

function blameNote(blame) {
  if (!blame.pin) return blame.note && h("p", {}, `No pin is named: ${blame.note}`);
  return [h("p", {}, h("b", {}, "Guilty pin: "), code(blame.pin), ", from ", code(blame.from ?? "none"), " to ",
    code(blame.to), blame.with?.length > 0 && [", or what it moved along: ", code(blame.with.join(", "))]),
  blame.bisect && h("pre", {}, blame.bisect)];
}

function comparisonView(comparison, anchor, heading = h("h2", {}, "Against the earlier run")) {
  const wasAndNow = (fault) => h("li", {}, `${fault.label}: was `, code(fault.was ?? fault.seen), ", now ",
    code(fault.now ?? fault.seen));
  const changes = (title, verdict, list) => list?.length > 0 && [
    h("h3", {}, badge(verdict, `${title}: ${list.length}`)),
    h("ul", {}, list.map((change) => h("li", {}, h("a", { href: `#${anchor}${change.id}` }, change.id),
      ` ${change.from} → ${change.to}: ${change.why.join("; ").slice(0, 300)}`,
      change.since && `. Since ${change.since}`, change.blame && blameNote(change.blame),
      change.findings?.length > 0 && h("ul", {}, change.findings.slice(0, 20).map(wasAndNow)))))];
  const quiet = comparison.worse.length + comparison.unjudged.length === 0;
  return h("section", {}, heading,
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
    comparison.pins?.length > 0 && table(["Pin that moved", "From", "To"],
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

function headline(rows) {
  const count = (test) => rows.filter(test).length;
  const passes = count((row) => row.verdict === "pass"), legacy = count((row) => standingOf(row) === "legacy");
  const practices = count((row) => row.level === "PRACTICE");
  return h("p", { class: "headline" }, `${passes} of ${plural(rows.length, "clause")} pass`,
    legacy > 0 && `, ${legacy} of them only through a legacy dialect`, ".",
    practices > 0 && ` No spec demands ${practices} of the clauses.`);
}

function legend() {
  return disclosure({ class: "legend" }, "Legend", () => [
    h("dl", {}, [...VERDICTS].filter(([verdict]) => verdict !== "waiting").map(([verdict, { meaning }]) =>
      [h("dt", {}, badge(verdict)), h("dd", {}, swatch(verdict), " ", meaning)])),
    h("p", {}, "MUST and SHOULD are the spec's keywords. A RULE is a testable statement that has none, and no spec " +
      "demands a PRACTICE.")]);
}
