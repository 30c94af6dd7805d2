// The two layouts that screens are made from.

import { html, icon, paragraphs } from "../dom.js";
import { say } from "../language.js";

const RESULTS = { right: "check", wrong: "delete" };

const feedbackLine = ({ feedback, result }) =>
  feedback &&
  html(
    "p",
    { id: "feedback", class: result, dir: "auto" },
    result in RESULTS && icon(RESULTS[result]),
    feedback,
  );

/** A page of text, with anything else below it. */
export function sheet(step, ...below) {
  const heading = html("h1", { dir: "auto" }, step.title);
  const above = [feedbackLine(step), heading, ...paragraphs(step.text)];
  return html("section", { class: "screen sheet" }, above, ...below);
}

/** A drawing and its legend, with the step's words and controls around them. */
export function stage(step, label, drawing, ...controls) {
  return html(
    "section",
    { class: drawing.across ? "screen stage across" : "screen stage" },
    html(
      "div",
      { class: "prompt" },
      feedbackLine(step),
      label && html("span", { class: "label" }, label),
      html("h1", { dir: "auto" }, step.title),
      paragraphs(step.text),
    ),
    html("div", { class: "view" }, drawing.element),
    html("div", { class: "controls" }, ...controls),
    drawing.legend,
  );
}

export const buttons = (...children) => html("div", { class: "buttons" }, ...children);

/** Only a training's questions have it. */
export const notSure = ({ unsure }, submit) =>
  unsure && html("button", { class: "unsure", onclick: () => submit("unsure") }, say("Not sure"));

/** Without `onclick` it submits its form. */
export function continueButton(onclick) {
  return html("button", { class: "primary continue", onclick }, say("Continue"), icon("east"));
}

/** A form that calls `onsubmit` and never leaves the page. */
export function form(attributes, onsubmit, ...children) {
  const element = html(
    "form",
    { novalidate: true, autocomplete: "off", ...attributes },
    ...children,
  );
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    onsubmit();
  });
  return element;
}
