// Every zone and goal by name, each with its warnings, and the warnings about the whole site.

import { html, svg } from "../static/dom.js";
import { RULES, signOf } from "../static/drawing/marks.js";
import { pictureOf } from "./canvas.js";

/** A message as a sentence. One that starts with a file's name keeps its spelling. */
export const sentence = (text) =>
  text.replace(/^[a-z]+[ ,]/, (word) => word[0].toUpperCase() + word.slice(1)).replace(/\.?$/, ".");

const remark = (style, text) => html("p", { class: style }, sentence(text));

export const remarks = (page, thing) => [
  ...(thing.fault ? [remark("fault", thing.fault)] : []),
  ...page.warningsOf(thing).map(({ text }) => remark("warning", text)),
];

function entry(page, thing) {
  const isGoal = thing.kind === "goal";
  const picture = isGoal ? pictureOf(page.site.icons, thing) : signOf(thing.rule || "none");
  const pace = thing.rule === "slow" ? `, ${Math.round(100 * thing.pace)}%` : "";
  const id = `${thing.kind}-${encodeURIComponent(thing.name)}`;
  const onclick = () => {
    page.choose(thing);
    page.reveal(page.chosen);
  };
  const button = html(
    "button",
    { id, onclick, "aria-pressed": String(thing === page.chosen) },
    svg("svg", { viewBox: "-50 -50 100 100", "aria-hidden": "true" }, picture),
    html("bdi", {}, thing.name),
    !isGoal && html("span", { class: "hint" }, RULES[thing.rule || "none"].name, pace),
  );
  return html("li", {}, button, thing !== page.chosen && remarks(page, thing));
}

let unfolded = true;

function siteWarnings(warnings) {
  return html(
    "details",
    { open: unfolded, ontoggle: ({ target }) => (unfolded = target.open) },
    html("summary", {}, `About the whole site (${warnings.length})`),
    warnings.map(({ text }) => remark("warning", text)),
  );
}

export function lists(page) {
  const { things } = page.site;
  const section = (title, items) =>
    items.length > 0 && html("section", {}, html("h2", {}, title), html("ul", {}, items));
  const listed = (test) => things.filter(test).map((thing) => entry(page, thing));
  const placed = new Set(things.flatMap((thing) => page.warningsOf(thing)));
  const general = page.warnings.filter((warning) => !placed.has(warning));
  return [
    general.length > 0 && siteWarnings(general),
    section(
      "Zones",
      listed(({ kind, source }) => kind === "zone" && !source),
    ),
    section(
      "Regions of the masks",
      listed(({ source }) => source && source !== "graph"),
    ),
    section(
      "Route graph",
      listed(({ source }) => source === "graph"),
    ),
    section(
      "Goals",
      listed(({ kind }) => kind === "goal"),
    ),
  ].map((part) => part || html("section", { hidden: true }));
}
