"use strict";
// report.html

const page = document.getElementById("page");
pageData("data").then(({ results, comparison }) => {
  const view = new MatrixView();
  show(page, h("h1", {}, "OVOS conformance"), view.element);
  view.update(results, comparison, location.hash.slice(1));
  addEventListener("hashchange", () => view.follow(location.hash.slice(1)));
}).catch((error) => {
  show(page, h("p", { role: "alert" }, `This report cannot be shown; results.json has it all. ${error}`));
  throw error;
});
