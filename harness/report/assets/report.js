"use strict";
// report.html

const { results, comparison } = pageData();
const view = new MatrixView();
show(document.getElementById("page"), h("h1", {}, "OVOS conformance"), view.element);
view.update(results, comparison);

const followLink = () => view.reveal(location.hash.slice(1));
addEventListener("hashchange", followLink);
followLink();
