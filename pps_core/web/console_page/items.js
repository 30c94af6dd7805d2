// The evidence for a verdict: each item's answers, and the rule that they must meet.

import { html } from "../static/dom.js";

const KEY =
  "R, r: right. W, w: wrong. A capital applied the rule, in a drawing or a prediction. " +
  "?: not sure. !: explained. -: right, but too soon or not fresh. |: a later lesson.";

export function itemTable(items) {
  if (!items.length) return [];
  const row = ({ truth, marks, rule, met }) =>
    html(
      "tr",
      {},
      html("td", { dir: "auto" }, truth),
      html("td", { class: "marks" }, html("code", {}, marks.join("|"))),
      html("td", {}, met ? "Met: " : html("strong", {}, "Needs: "), rule),
    );
  const head = ["Item", "Answers", "Rule"].map((name) => html("th", { scope: "col" }, name));
  const parts = [html("thead", {}, html("tr", {}, head)), html("tbody", {}, items.map(row))];
  const met = items.filter((item) => item.met).length;
  return [
    html("h4", {}, `${met} of ${items.length} items met`),
    html("table", { class: "items" }, parts),
    html("p", { class: "hint" }, KEY),
  ];
}
