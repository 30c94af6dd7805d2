// The crew page: who is ready, what changed, and the list from which cards are made.

import { byId, html, setText, sleep, useIcons } from "../static/dom.js";
import * as api from "./api.js";
import "./importing.js";
import { cardOf, evidenceOf, printSheets } from "./sheets.js";
import { attempt, day, download, followUp, redraw, statusTag } from "./view.js";
import { showWorker } from "./worker.js";

const PERIOD = 5000; // milliseconds between updates
const STATUSES = ["ready", "due", "not yet"];
const MOST_STUMBLES = 10;

const nameOf = ({ name, participant }) => name || participant;
const order = new Intl.Collator(undefined, { numeric: true }).compare;

let crew = null;
let only = ""; // a status
let selected = null; // an ID

function shown() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const words = (w) => [w.participant, w.name, w.team, w.status].join(" ").toLowerCase();
  return crew.workers
    .filter((worker) => (!only || worker.status === only) && words(worker).includes(wanted))
    .sort((a, b) => order(nameOf(a), nameOf(b)));
}

function row(worker) {
  const { participant, name, team, status, since, version, until, why } = worker;
  const select = () => {
    selected = participant;
    show();
    byId("worker-title").focus();
  };
  const button = html(
    "button",
    { class: "quiet", onclick: select },
    html("bdi", {}, nameOf(worker)),
  );
  const id = name && name !== participant && html("small", { class: "hint" }, participant);
  const lasting = [followUp(worker, crew.now), until && `Until ${day(until)}.`]
    .filter(Boolean)
    .join(" ");
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, button, id),
    html("td", { dir: "auto" }, team),
    html("td", {}, statusTag(status)),
    html("td", { class: "short" }, day(since)),
    html("td", { class: "short" }, version && `version ${version}`),
    html(
      "td",
      { class: "hint" },
      html("div", { class: "why", title: why }, status === "ready" ? lasting : why),
    ),
  );
}

function drawStumbles(stumbles) {
  if (!stumbles.length) return [html("p", { class: "hint" }, "No lesson has found a mistake yet.")];
  const line = ({ words, people }) =>
    html("tr", {}, html("th", { scope: "row", dir: "auto" }, words), html("td", {}, people));
  const head = ["Rule", "People"].map((name) => html("th", { scope: "col" }, name));
  const parts = html("thead", {}, html("tr", {}, head));
  return [html("table", { class: "counts" }, parts, html("tbody", {}, stumbles.map(line)))];
}

function drawVersion({ number, time, changes }) {
  const lines = changes.map((change) => html("li", { dir: "auto" }, change));
  const heading = html("h3", {}, `Version ${number} `, html("span", { class: "hint" }, day(time)));
  return html("div", {}, heading, lines.length > 0 && html("ul", {}, lines));
}

function show() {
  const workers = shown();
  setText(byId("study"), `${crew.title}, version ${crew.versions.length}`);
  for (const button of byId("statuses").children) {
    const count = crew.workers.filter(({ status }) => status === button.value).length;
    setText(button, `${count} ${button.value}`);
    button.setAttribute("aria-pressed", button.value === only);
  }
  redraw(byId("workers"), workers, () => workers.map(row));
  byId("workers-box").hidden = !workers.length;
  const nobody = crew.workers.length ? "Nobody matches." : "Nobody is listed or has begun yet.";
  setText(byId("nobody"), workers.length ? "" : nobody);
  const cards = workers.filter((worker) => worker.has_card).length;
  for (const [what, count] of [
    ["cards", cards],
    ["evidence", workers.length],
  ]) {
    setText(byId(`print-${what}`), `Print ${what} (${count})`);
    byId(`print-${what}`).disabled = !count;
  }
  redraw(byId("stumbles"), crew.stumbles.slice(0, MOST_STUMBLES), drawStumbles);
  redraw(byId("versions"), crew.versions, (versions) => versions.map(drawVersion).reverse());
  showWorker(crew, selected);
}

async function refresh() {
  try {
    crew = await api.crew();
    document.querySelector("main").hidden = false;
    setText(byId("connection"), "");
    show();
  } catch (error) {
    setText(byId("connection"), `Not up to date: ${error.message}.`);
  }
}

for (const value of STATUSES) {
  const onclick = () => {
    only = only === value ? "" : value;
    show();
  };
  byId("statuses").append(html("button", { value, onclick }));
}
byId("filter").oninput = show;
byId("csv").onclick = ({ target }) => download(target, "pps-crew.csv", api.crewTable);
byId("print-cards").onclick = () =>
  printSheets(
    crew,
    shown().filter((w) => w.has_card),
    cardOf,
  );
byId("print-evidence").onclick = () => printSheets(crew, shown(), evidenceOf);
byId("stop").onclick = () => attempt("Stopping the robot", api.stop);
addEventListener("acted", refresh);
useIcons(await (await fetch("../static/drawing/icons.svg")).text());
api.overview().then(({ robot }) => (byId("stop").hidden = !robot), refresh);

for (;;) {
  await refresh();
  await sleep(PERIOD);
}
