// The screens that are mostly text: a notice, consent, the end, and a failure.

import { html, icon } from "../dom.js";
import { say } from "../language.js";
import { draw } from "../drawing/draw.js";
import { sentence } from "../shell.js";
import { buttons, continueButton, sheet, stage } from "./parts.js";
import { player } from "./player.js";
import { rules } from "./rules.js";

const hasDrawing = ({ frames, marks, closeup }, floor) =>
  closeup || frames.length > 0 || (floor && marks.some(({ boxes }) => boxes.length));

export function notice(step, { floor, submit }) {
  const next = continueButton(() => submit(true));
  if (!hasDrawing(step, floor)) return { element: sheet(step, rules(step), buttons(next)) };
  const drawing = draw(floor, step);
  const run = step.frames.length > 1 && player(step, drawing);
  if (run) run.play();
  const keys = buttons(run.replay, drawing.replay, next);
  const controls = [rules(step, floor, drawing), run.element, keys];
  return { element: stage(step, "", drawing, controls) };
}

export function consent(step, { submit }) {
  // Declining erases the session, so one stray tap must not do it.
  const dialog = html(
    "dialog",
    { "aria-labelledby": "decline-title" },
    html("h2", { id: "decline-title" }, say("Leave the study?")),
    html("p", {}, say("The study ends here, and nothing about you is kept.")),
    buttons(
      html("button", { onclick: () => dialog.close() }, say("Go back")),
      html("button", { class: "primary", onclick: leave }, say("Leave the study")),
    ),
  );
  function leave() {
    dialog.close();
    submit(false);
  }
  const decline = html("button", { onclick: () => dialog.showModal() }, say("I do not agree"));
  const agree = html(
    "button",
    { class: "primary continue", onclick: () => submit(true) },
    say("I agree"),
  );
  return { element: sheet(step, buttons(decline, agree), dialog) };
}

/** The step with only the marks whose rules its text names, if it names any. */
function toReview(step) {
  const marks = step.marks.filter(({ text }) => step.text.includes(text));
  return marks.length ? { ...step, marks } : step;
}

/** A button that opens the briefing's map again. */
function allRules(step, floor) {
  const dialog = html("dialog", { class: "whole", "aria-label": say("All the rules") });
  function open() {
    const page = { ...step, title: say("All the rules"), text: "", feedback: "" };
    const drawing = draw(floor, page);
    const close = html("button", { class: "primary", onclick: () => dialog.close() }, say("Back"));
    dialog.replaceChildren(stage(page, "", drawing, rules(page, floor, drawing), buttons(close)));
    dialog.showModal();
  }
  dialog.addEventListener("close", () => dialog.replaceChildren());
  return html("div", { class: "buttons" }, html("button", { onclick: open }, say("All the rules")), dialog);
}

/** The end of a study, or a training's verdict with what to review. */
export function done(step, { floor, submit, handOver }) {
  const code = html(
    "p",
    { class: "code" },
    say("Your completion code"),
    html("strong", {}, step.code),
  );
  const link = html("a", { class: "button primary", href: step.link }, say("Complete the study"));
  const next = html("button", { onclick: handOver }, say("Hand over to the next person"));
  const retry = { class: "again primary", onclick: () => submit(true) };
  const again = step.choices[0]?.label ?? say("Try again");
  const below = [
    step.code && code,
    buttons(
      handOver && next,
      step.again && html("button", retry, icon("replay"), again),
      /^https?:\/\//i.test(step.link) && link,
    ),
  ];
  const drawing = hasDrawing(step, floor) && draw(floor, toReview(step));
  const element = drawing
    ? stage(step, "", drawing, allRules(step, floor), below)
    : sheet(step, rules(step), below);
  element.classList.add("end");
  element.dataset.ready = step.ready;
  const emblem = icon({ true: "check", false: "review", null: "flag" }[step.ready]);
  emblem.classList.add("emblem");
  element.querySelector("h1").before(emblem);
  return { element };
}

export function failure(error) {
  const kept = say("The answers that you have given so far are kept.");
  const text = `${sentence(error.message)}\n\n${kept}`;
  const reload = html(
    "button",
    { class: "primary", onclick: () => location.reload() },
    say("Reload"),
  );
  return sheet({ title: say("This page cannot go on"), text }, buttons(reload));
}
