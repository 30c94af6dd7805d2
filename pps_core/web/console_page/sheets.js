// What is printed for a worker: their card, and one page of evidence.

import { byId, html, setText } from "../static/dom.js";
import { qrCode } from "./addresses.js";
import * as api from "./api.js";
import { itemTable } from "./items.js";
import { pictures } from "./steps.js";
import { attempt, day, followUp, statusTag } from "./view.js";

const MOST = { lessons: 5, mistakes: 5, drawings: 15, questions: 10 }; // which fills one page
const RESULTS = { true: "Passed", false: "Not passed", null: "No verdict" };
const LOCAL = /^https?:\/\/(127\.|localhost|\[::1\])/;
const NO_ADDRESS =
  "No tablet can reach the study yet, so this card's QR code would not work on one.";

/** Each call makes a new code, since the study keeps only their hashes. */
export async function cardOf({ title }, { participant }) {
  const { name, card, address, url, code } = await api.card(participant);
  const fact = (label, value) => [html("dt", {}, label), html("dd", {}, value)];
  const typed = html(
    "dl",
    {},
    fact("ID", html("bdi", {}, participant)),
    fact("Code", html("code", {}, card.match(/.{4}/g).join("-"))),
  );
  const warning = (!url || LOCAL.test(url)) && html("small", { class: "note" }, NO_ADDRESS);
  return html(
    "div",
    { class: "card" },
    url && html("a", { href: url, target: "_blank" }, qrCode(code, `the card of ${participant}`)),
    html(
      "div",
      {},
      html("h3", { dir: "auto" }, name || participant),
      html("small", { dir: "auto" }, title),
      typed,
      warning || html("small", { class: "hint" }, address),
    ),
  );
}

/** A heading that says if only the last few are listed. */
function heading(words, all, most) {
  const part =
    all.length > most && html("span", { class: "hint" }, ` the last ${most} of ${all.length}`);
  return all.length > 0 && html("h4", {}, words, part);
}

function table(headings, rows) {
  const head = html(
    "tr",
    {},
    headings.map((name) => html("th", { scope: "col" }, name)),
  );
  const line = (cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html("td", { dir: "auto" }, cell)),
    );
  const body = html("tbody", {}, rows.map(line));
  return rows.length > 0 && html("table", {}, html("thead", {}, head), body);
}

function history(lessons) {
  const rows = lessons.map(({ verdict: { time, version, whole, asked, correct, ready }, follow_up: check }) => [
    day(time),
    version,
    whole ? "Whole lesson" : check ? "Follow-up" : "Refresher",
    `${correct} of ${asked}`,
    RESULTS[ready],
  ]);
  const mistakes = [...new Map(lessons.flatMap((lesson) => lesson.mistakes))].map(
    ([words, corrected]) => [`This person ${words}.`, corrected ? "Corrected" : "Remaining"],
  );
  return [
    heading("Lessons", rows, MOST.lessons),
    table(["Date", "Version", "Kind", "Right", "Result"], rows.slice(-MOST.lessons)),
    heading("Mistakes found", mistakes, MOST.mistakes),
    table(["Mistake", "Since then"], mistakes.slice(-MOST.mistakes)),
  ];
}

function answers({ floor, points, items }) {
  const { draw, sprite } = pictures(floor);
  const [drawings, questions] = ["route", "question"].map((k) =>
    points.filter((p) => p.kind === k),
  );
  const result = ({ score, answer }) => (score === 1 ? "Right" : answer === "Not sure" ? answer : "Wrong");
  const figure = (point) => html("figure", {}, draw(point), html("figcaption", {}, result(point)));
  // A pass from before there were items has only its last questions to show.
  const rows = (items.length ? [] : questions).map((point) => [point.question, point.answer, result(point)]);
  return [
    itemTable(items),
    sprite,
    heading(
      "Routes drawn in the latest lesson, dashed beside the robot's",
      drawings,
      MOST.drawings,
    ),
    html("div", { class: "drawings" }, drawings.slice(-MOST.drawings).map(figure)),
    heading("Questions in the latest lesson", rows, MOST.questions),
    table(["Question", "Answer", "Result"], rows.slice(-MOST.questions)),
  ];
}

/** Those of today's lesson, and of the one that the worker passed. */
function caveats(versions, passed) {
  const all = new Set([versions.at(-1), versions[passed - 1]].flatMap((v) => v?.caveats ?? []));
  const items = [...all].map((text) => html("li", {}, text));
  const title = html("h4", {}, "Where the lesson may differ from the robot");
  return all.size > 0 && [title, html("ul", { class: "note caveats" }, items)];
}

export async function evidenceOf({ title, versions, now }, worker) {
  const { participant, name, team, status, since, version, until, why } = worker;
  const lessons = await api.lessons(participant);
  const courses = lessons.length ? await api.beliefs(participant) : [];
  const facts = [`ID ${participant}`, team, title, `version ${versions.length}`, day(now)];
  const passed = version ? ` Last passed on version ${version}.` : "";
  const lasting = until ? ` The last whole lesson holds until ${day(until)}.` : "";
  return html(
    "article",
    { class: "evidence" },
    html("h3", {}, "Training record: ", html("bdi", {}, name || participant)),
    html("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
    html("p", {}, statusTag(status), `since ${day(since)}.`, passed, lasting, " ", followUp(worker, now)),
    status !== "ready" && html("p", { class: "why" }, why),
    caveats(versions, version),
    history(lessons),
    courses.flatMap(answers).flat(),
    html("p", { class: "signatures" }, html("span", {}, "Worker"), html("span", {}, "Trainer")),
  );
}

/** Print what `sheetOf(crew, worker)` gives for each of them, in place of the page. */
export const printSheets = (crew, workers, sheetOf) =>
  attempt("Printing", async () => {
    const sheets = [];
    try {
      for (const worker of workers) {
        setText(byId("preparing"), `Preparing ${sheets.length + 1} of ${workers.length}…`);
        sheets.push(await sheetOf(crew, worker));
      }
    } finally {
      setText(byId("preparing"), "");
    }
    byId("paper").replaceChildren(...sheets);
    addEventListener("afterprint", () => byId("paper").replaceChildren(), { once: true });
    print();
  });
