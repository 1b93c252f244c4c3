"use strict";
// What the views ask of a run's results. Any field but `clauses` may be missing: the run may be an earlier
// release's, or still going.

const specOf = (row) => row.id.split("/")[0];
const faultsOf = (row) => [...(row.findings ?? []), ...(row.blocked_by ?? []), ...(row.closed ?? [])];
const distinct = (items) => [...new Set(items)].filter(Boolean);
const packageName = (name) => name?.toLowerCase().replace(/[-_.]+/g, "-");

const gapsOf = (row) =>
  distinct([...faultsOf(row), ...(row.cases ?? []).flatMap((item) => item.voided ?? [])].map((mention) => mention.gap));

const searchable = (texts) => texts.flat(Infinity).filter(Boolean).join("\n").replaceAll("`", "").toLowerCase();

// Gives a test of a searchable text: it holds each word, and each "quoted phrase".
function searchFor(query) {
  const terms = [...query.replaceAll("`", "").toLowerCase().matchAll(/"([^"]+)"|[^\s"]+/g)]
    .map(([word, phrase]) => phrase ?? word);
  return (textOf) => {
    const text = terms.length > 0 && textOf();
    return terms.every((term) => text.includes(term));
  };
}

class Run {
  texts = new WeakMap();

  // `anchor` comes before a clause's id in the address.
  constructor(anchor) {
    this.anchor = anchor;
  }

  get rows() {
    return this.results.clauses;
  }

  get packages() {
    const needing = (this.results.legacy_topics ?? []).map((need) => need.package);
    return distinct([...this.rows.flatMap((row) => this.packagesOf(row)), ...needing]).sort();
  }

  row = (id) => this.rows.find((row) => row.id === id);
  gap = (id) => member(this.results.gaps, id) ?? {};
  document = (spec) => member(this.results.documents, spec);
  title = (spec) => member(this.results.specs, spec)?.title;

  href(filters, clause = "") {
    const query = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
    return `#${this.anchor}${clause}${query && `?${query.replaceAll("%2C", ",")}`}`;
  }

  packagesOf(row) {
    return row.packages ?? distinct(faultsOf(row).map((fault) =>
      packageName(fault.gap ? this.gap(fault.gap).package : fault.package)));
  }

  // Not the frames' payloads, nor a gap's cause: those name packages and topics that have no part in the row.
  searchText(row) {
    if (!this.texts.has(row))
      this.texts.set(row, searchable([row.id, row.summary, row.role, row.bridge, row.via, row.quote, row.exempt?.reason,
        this.packagesOf(row),
        gapsOf(row).map((id) => [id, this.gap(id).package, this.gap(id).summary, this.gap(id).noticed]),
        faultsOf(row).map((fault) => [fault.label, fault.expected, fault.seen, fault.near_gap,
          fault.turns?.map((turn) => turn.frames.map((frame) => frame.type))]),
        (row.cases ?? []).map((item) => [item.case, item.held, item.controls,
          distinct((item.frames ?? []).filter((frame) => frame.kind === "bus").map((frame) => frame.type))])]));
    return this.texts.get(row);
  }
}
