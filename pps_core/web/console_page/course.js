// One person on one task: the verdict, their mistakes, the chart and every step.

import { html } from "../static/dom.js";
import { drawChart } from "./chart.js";
import { itemTable } from "./items.js";
import { drawSteps } from "./steps.js";
import { tag } from "./view.js";

const DEAF = "This method ignores answers, so it gives no verdict.";

function mistake({ name, description, status }) {
  const style = status === "corrected" ? "done" : "wrong";
  return html("li", {}, tag(status, style), html("span", { dir: "auto" }, description || name));
}

export function drawCourse(course) {
  const { task, listens, mistakes, points } = course;
  const { mastered, fits, summary, belief } = points.at(-1).assessment;
  const scores = points.map(({ score }) => score).filter((score) => score !== null);
  const tally = `${scores.filter((score) => score === 1).length} of ${scores.length} answers right`;
  const verdict = [
    mastered && tag("mastered", "done"),
    !fits && tag("no candidate fits", "dropout"),
  ];
  return html(
    "article",
    {},
    html("h3", {}, task, " ", listens && verdict),
    html("p", {}, listens ? summary : DEAF),
    mistakes.length > 0 && [
      html("h4", {}, "Mistakes found"),
      html("ul", { class: "mistakes" }, mistakes.map(mistake)),
    ],
    itemTable(course.items),
    listens && Object.keys(belief).length > 0 && drawChart(course),
    html("h4", {}, "Steps ", scores.length > 0 && html("span", { class: "hint" }, tally)),
    drawSteps(course),
  );
}
