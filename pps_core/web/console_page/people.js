// Who is where. Rows are kept and updated in place, the newest first.

import { byId, html, setText } from "../static/dom.js";
import { percent, redraw } from "./view.js";

const ALSO = { dropout: "dropped out dropouts", done: "finished completed" }; // in a search

const rows = new Map();

function ago(seconds) {
  if (seconds < 60) return `${Math.max(0, Math.round(seconds))} s ago`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h ago`;
  return `${Math.floor(seconds / 86_400)} days ago`;
}

/** What the robot is doing for this person, if anything. An ID may be "constructor". */
export function robotState({ demonstrations }, { participant }) {
  return Object.hasOwn(demonstrations, participant) ? demonstrations[participant] : "";
}

function tags(member, robot) {
  const role = member.role !== "participant" && member.role;
  return [member.status, role, member.released && "released", robot && `robot ${robot}`].filter(
    Boolean,
  );
}

function addRow({ id, participant }, select) {
  const name = html(
    "button",
    { class: "quiet", onclick: () => select(id) },
    html("bdi", {}, participant),
  );
  const cells = Array.from({ length: 5 }, () => html("td"));
  rows.set(id, html("tr", {}, html("th", { scope: "row" }, name), cells));
  byId("people").prepend(rows.get(id));
}

function fillRow(row, member, words, now) {
  const [, arm, status, step, progress, seen] = row.cells;
  setText(arm, member.arm || "not yet");
  redraw(status, words, () => words.map((word) => html("span", { class: `tag ${word}` }, word)));
  setText(step, `${member.number}. ${member.kind}${member.task && `, ${member.task}`}`);
  redraw(progress, member.progress, (value) => [
    html("progress", { value, "aria-hidden": "true" }),
    percent(value),
  ]);
  setText(seen, ago(now - member.last_seen));
}

export function showPeople(overview, selected, select) {
  const { members, now } = overview;
  const present = new Set(members.map((member) => member.id));
  for (const [id, row] of rows) {
    if (!present.has(id)) {
      row.remove();
      rows.delete(id);
    }
  }
  const wanted = byId("filter").value.trim().toLowerCase();
  let shown = 0;
  for (const member of members) {
    if (!rows.has(member.id)) addRow(member, select);
    const row = rows.get(member.id);
    const words = tags(member, robotState(overview, member));
    fillRow(row, member, words, now);
    row.hidden = ![member.participant, member.arm, ...words, ALSO[member.status]]
      .join(" ")
      .toLowerCase()
      .includes(wanted);
    row.setAttribute("aria-current", member.id === selected);
    if (!row.hidden) shown += 1;
  }
  setText(byId("count"), shown < members.length ? `${shown} of ${members.length}` : `${shown}`);
  const nobody = members.length ? "Nobody matches." : "Nobody has joined yet.";
  setText(byId("nobody"), shown ? "Choose an ID to see what that person believes." : nobody);
  byId("people-box").hidden = !shown;
}
