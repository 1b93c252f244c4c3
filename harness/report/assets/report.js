"use strict";
// report.html

// html.c packs the data of a large run.
async function pageData() {
  const { type, textContent } = document.getElementById("data");
  if (type === "application/json") return JSON.parse(textContent);
  const text = atob(textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

const page = document.getElementById("page");
pageData().then(({ results, comparison }) => {
  const view = new MatrixView();
  show(page, h("h1", {}, "OVOS conformance"), view.element);
  view.update(results, comparison, location.hash.slice(1));
  addEventListener("hashchange", () => view.follow(location.hash.slice(1)));
}).catch((error) => {
  show(page, h("p", { role: "alert" }, `This report cannot be shown; results.json has it all. ${error}`));
  throw error;
});
