// How many people each arm has. Pilots and bots are balanced, and so counted, on their own.

import { byId, html } from "../static/dom.js";
import { redraw } from "./view.js";

const ROLES = { participant: "Participants", pilot: "Pilots", bot: "Bots (simulated)" };
const STATUSES = { active: "Active", done: "Done", dropout: "Dropped" };

function table({ role, rows }) {
  const headings = Object.values(STATUSES).map((name) => html("th", { scope: "col" }, name));
  const row = ({ arm, method, counts }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, arm, html("small", { class: "hint" }, `method: ${method}`)),
      counts.map((count) => html("td", {}, count)),
    );
  return html(
    "table",
    { class: "counts" },
    html("thead", {}, html("tr", {}, html("th", { scope: "col" }, ROLES[role]), headings)),
    html("tbody", {}, rows.map(row)),
  );
}

export function showArms({ arms, members }) {
  const count = (role, arm, status) =>
    members.filter((m) => m.role === role && m.arm === arm && m.status === status).length;
  const tables = Object.keys(ROLES)
    .filter((role) => role === "participant" || members.some((member) => member.role === role))
    .map((role) => ({
      role,
      rows: Object.entries(arms).map(([arm, method]) => ({
        arm,
        method,
        counts: Object.keys(STATUSES).map((status) => count(role, arm, status)),
      })),
    }));
  redraw(byId("arms"), tables, () => tables.map(table));
}
