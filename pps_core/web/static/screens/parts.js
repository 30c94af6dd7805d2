// The two layouts that screens are made from.

import { html, icon, paragraphs } from "../dom.js";

/** A page of text, with anything else below it. */
export function sheet({ title, text }, ...below) {
  const heading = html("h1", { dir: "auto" }, title);
  return html("section", { class: "screen sheet" }, heading, paragraphs(text), ...below);
}

/** A drawing and its legend, with the step's words and controls around them. */
export function stage({ title, text }, label, drawing, ...controls) {
  return html(
    "section",
    { class: "screen stage" },
    html(
      "div",
      { class: "prompt" },
      label && html("span", { class: "label" }, label),
      html("h1", { dir: "auto" }, title),
      paragraphs(text),
    ),
    html("div", { class: "view" }, drawing.element),
    html("div", { class: "controls" }, ...controls),
    drawing.legend,
  );
}

export const buttons = (...children) => html("div", { class: "buttons" }, ...children);

/** Without `onclick` it submits its form. */
export function continueButton(onclick) {
  return html("button", { class: "primary continue", onclick }, "Continue", icon("east"));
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
