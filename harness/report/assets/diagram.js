"use strict";
// A case's frames as a sequence diagram, with a lane for each sender.

// Every bus frame goes to the bus; calls, values and sockets join a service to the harness; the rest are notes.
function receiverOf(frame) {
  if (frame.kind === "bus") return "bus";
  return ["call", "value", "socket"].includes(frame.kind) ? "harness" : senderOf(frame);
}

const senderOf = (frame) => frame.sender || "stack";

function indented(text) {
  try {
    return JSON.stringify(JSON.parse(text), null, 1);
  } catch {
    return text;
  }
}

function arrow(frame, centres) {
  const from = centres.get(senderOf(frame)), to = centres.get(receiverOf(frame));
  const direction = from === to ? "self" : from < to ? "right" : "left";
  return h("span", {
    class: `arrow ${direction} ${frame.kind === "bus" ? "" : "dashed"}`,
    style: `margin-left: ${Math.min(from, to)}%; width: ${Math.abs(to - from)}%`,
  });
}

function frameStep(frame, centres, faults) {
  const caused = faults.filter((fault) => fault.frame !== undefined && fault.frame === frame.seq);
  const from = centres.get(senderOf(frame));
  const style = from > 50 ? `margin-right: ${100 - from}%; text-align: right` : `margin-left: ${from}%`;
  const label = h("span", { class: "label", style },
    h("span", { class: "unseen" }, `${senderOf(frame)}: `),
    frame.kind !== "bus" && h("i", {}, `${frame.kind} `), code(frame.type),
    frame.at !== undefined && h("small", {}, ` ${Math.round(frame.at * 1000)} ms`),
    caused.map((fault) => badge("fail", fault.label)));
  return disclosure({ class: caused.length ? "step offending" : "step" }, [label, arrow(frame, centres)], () => {
    const body = h("pre", {}, "…");
    textOfFrame(frame).then((text) => show(body, indented(text ?? "The frame's text was not kept.")));
    return body;
  });
}

function sequenceDiagram(frames, faults) {
  const seen = new Set(frames.flatMap((frame) => [senderOf(frame), receiverOf(frame)]));
  const lanes = [...new Set(["harness", "bus", ...seen])].filter((lane) => seen.has(lane));
  const centres = new Map(lanes.map((lane, index) => [lane, (100 * (index + 0.5)) / lanes.length]));
  const unplaced = faults.filter((fault) => !frames.some((frame) => frame.seq === fault.frame));
  return h("figure", { class: "diagram", "aria-label": "Sequence diagram" },
    lanes.map((lane) => h("span", { class: "lifeline", style: `left: ${centres.get(lane)}%` })),
    h("div", { class: "lanes" }, lanes.map((lane) => h("b", {}, h("span", {}, lane)))),
    frames.map((frame) => frameStep(frame, centres, faults)),
    unplaced.map((fault) =>
      h("p", { class: "step offending" }, badge("fail", fault.label), " saw ", code(fault.seen))));
}
