// Keeps every part of the console up to date.

import { byId, html, setText, sleep, useIcons } from "../static/dom.js";
import * as api from "./api.js";
import { drawAddresses } from "./addresses.js";
import { showArms } from "./arms.js";
import { showPeople } from "./people.js";
import { showPerson } from "./person.js";
import { showRobot, showRobotUnknown } from "./robot.js";
import { download, redraw } from "./view.js";

const PERIOD = { screen: 2000, robot: 500 }; // milliseconds between updates

let overview = null;
let selected = null; // a session's number, which a later person with the same ID does not share

function select(id) {
  selected = id;
  show();
  byId("person-title")?.focus();
}

function show() {
  setText(byId("study"), overview.title);
  byId("crew-link").hidden = !overview.training;
  byId("warnings").hidden = !overview.warnings.length;
  redraw(byId("warning-list"), overview.warnings, (all) => all.map((text) => html("li", {}, text)));
  showPeople(overview, selected, select);
  showPerson(overview, selected);
  showArms(overview);
  showRobot(overview);
}

async function refresh() {
  try {
    const [latest, addresses] = await Promise.all([api.overview(), api.addresses()]);
    overview = latest;
    redraw(byId("addresses"), addresses, drawAddresses);
    document.querySelector("main").hidden = false;
    setText(byId("connection"), "");
    show();
  } catch (error) {
    setText(byId("connection"), `Not up to date: ${error.message}.`);
    showRobotUnknown();
  }
}

byId("export").onclick = ({ target }) => {
  const deidentify = byId("deidentify").checked;
  const name = deidentify ? "pps-tables-deidentified.zip" : "pps-tables.zip";
  download(target, name, () => api.tables(deidentify));
};
byId("report").onclick = ({ target }) => download(target, "pps-report.html", api.report);
byId("backup").onclick = ({ target }) => download(target, "pps-backup.zip", api.backup);
byId("filter").oninput = show;
addEventListener("acted", refresh);
useIcons(await (await fetch("static/drawing/icons.svg")).text());

for (;;) {
  await refresh();
  await sleep(overview?.robot ? PERIOD.robot : PERIOD.screen);
}
