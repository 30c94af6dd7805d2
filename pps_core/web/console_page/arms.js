// How many people each arm has. Pilots and bots are balanced, and so counted, on their own.

import { byId, html } from "../static/dom.js";
import { redraw } from "./view.js";

const ROLES = { participant: "Participants", pilot: "Pilots", bot: "Bots (simulated)" };
const STATUSES = { active: "Active", done: "Done", dropout: "Dropped" };
const LEFT_OUT = "excluded"; // by a check, as are those who were screened out

const statusOf = ({ status }) => (status === "screened" ? LEFT_OUT : status);

function table({ role, columns, rows }) {
  const headings = columns.map((name) => html("th", { scope: "col" }, name));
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
    members.filter((m) => m.role === role && m.arm === arm && statusOf(m) === status).length;
  const checked = members.some((member) => statusOf(member) === LEFT_OUT);
  const statuses = checked ? { ...STATUSES, [LEFT_OUT]: "Left out" } : STATUSES;
  const tables = Object.keys(ROLES)
    .filter((role) => role === "participant" || members.some((member) => member.role === role))
    .map((role) => ({
      role,
      columns: Object.values(statuses),
      rows: Object.entries(arms).map(([arm, method]) => ({
        arm,
        method,
        counts: Object.keys(statuses).map((status) => count(role, arm, status)),
      })),
    }));
  redraw(byId("arms"), tables, () => tables.map(table));
}
