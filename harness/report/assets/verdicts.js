"use strict";
// How verdicts are shown and counted. Each has a sign and a word as well as a colour.

const VERDICTS = new Map([
  ["pass", { sign: "✓", meaning: "Every expectation held." }],
  ["legacy", { sign: "↺", word: "legacy pass", meaning: "It passes, but only through a legacy dialect, not the spec's topics." }],
  ["xpass", { sign: "↑", meaning: "Something that a known gap names has held." }],
  ["xfail", { sign: "△", meaning: "It fails, and known gaps explain each finding." }],
  ["advice", { sign: "◇", meaning: "Somebody's package misses a SHOULD, or its corpus has gaps." }],
  ["blocked", { sign: "⊘", meaning: "A control failed, so the clause was not reached." }],
  ["fail", { sign: "✗", meaning: "A finding that no known gap explains." }],
  ["unstable", { sign: "≈", meaning: "Repeats disagreed, or it went wrong in company and not alone." }],
  ["error", { sign: "!", meaning: "The harness could not judge it." }],
  ["absent", { sign: "○", meaning: "The stack lacks the component or the optional feature." }],
  ["untested", { sign: "?", meaning: "It has no suite yet." }],
  ["exempt", { sign: "–", meaning: "No suite is possible; the row says why." }],
  ["waiting", { sign: "…", meaning: "It has not been judged yet." }],
]);

// The verdict of a row or a case, but with the passes that need a legacy dialect apart.
const standingOf = (item) => (item.verdict === "pass" && item.via === "legacy" ? "legacy" : item.verdict);

const wordOf = (verdict) => VERDICTS.get(verdict)?.word ?? verdict;
const signOf = (verdict) => VERDICTS.get(verdict)?.sign ?? "○";
const classOf = (verdict) => (VERDICTS.has(verdict) ? verdict : "absent");

const badge = (verdict, text = wordOf(verdict)) =>
  h("span", { class: `badge ${classOf(verdict)}` }, h("span", { "aria-hidden": "true" }, signOf(verdict)), " ", text);

// [[verdict, count]], for those that occur.
function tally(verdicts) {
  const groups = groupBy(verdicts, (verdict) => verdict);
  return [...VERDICTS.keys()].filter((verdict) => groups.has(verdict))
    .map((verdict) => [verdict, groups.get(verdict).length]);
}

const countsText = (counts) => counts.map(([verdict, count]) => `${count}\u00a0${wordOf(verdict)}`).join(", ");

const bar = (counts, kind = "") => h("span", { class: `bar ${kind}`, "aria-hidden": "true" },
  counts.map(([verdict, count]) => h("span", { class: classOf(verdict), style: `flex-grow: ${Number(count)}` })));

const swatch = (verdict) => bar([[verdict, 1]], "swatch");
