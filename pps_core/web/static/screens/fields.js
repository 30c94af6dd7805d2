// The kinds of question in a survey. Each takes (field, id, caption, given), and returns its
// `element` and `read`, which gives the answer as text.

import { html } from "../dom.js";
import { say, spell } from "../language.js";

const SHORT_OPTION = 26; // characters, up to which options stand side by side

const clearButton = (field, onclick) =>
  !field.required && html("button", { type: "button", class: "quiet", onclick }, say("Clear"));

/** One of `field.values`. `layOut` takes the radio buttons, and any button that clears them. */
function oneOf(field, id, caption, given, layOut) {
  const inputs = field.values.map((value) => html("input", { type: "radio", name: id, value }));
  inputs.forEach((input) => (input.checked = input.value === given));
  const clear = clearButton(field, () => inputs.forEach((input) => (input.checked = false)));
  const content = [html("legend", {}, caption), ...layOut(inputs, clear)];
  return {
    element: html("fieldset", { "aria-describedby": `${id}-problem` }, content),
    read: () => inputs.find((input) => input.checked)?.value ?? "",
  };
}

function choice(field, ...rest) {
  const short = field.options.every((option) => option.length <= SHORT_OPTION);
  const option = (input, index) => html("label", { class: "option" }, input, field.options[index]);
  return oneOf(field, ...rest, (inputs, clear) => [
    html("div", { class: short ? "options" : "options long" }, inputs.map(option), clear),
  ]);
}

/** The labels over a scale or a slider. A screen reader gets them from the controls. */
function anchorRow(anchors) {
  const labels = anchors.filter(Boolean).map((anchor) => html("span", {}, anchor));
  return html("div", { class: "anchors", "aria-hidden": "true" }, labels);
}

function scale(field, ...rest) {
  const point = (input, index) => {
    const words = field.anchors[index] && html("span", {}, ` ${field.anchors[index]}`);
    return html("label", { class: "option" }, input, html("b", {}, input.value), words);
  };
  const style = field.anchors.every(Boolean) ? "points labelled" : "points";
  return oneOf(field, ...rest, (inputs, clear) => [
    html("div", { class: style }, anchorRow(field.anchors), html("div", {}, inputs.map(point))),
    clear,
  ]);
}

/** It has no handle until it is touched, so that it suggests no answer and gives none by itself. */
function slider(field, id, caption, given) {
  const { low: min, high: max, step, anchors } = field;
  const described = `${id}-ends ${id}-problem`;
  const input = html("input", { id, type: "range", min, max, step, "aria-describedby": described });
  const shown = html("p", { class: "reading", "aria-hidden": "true" });
  const ends = `${spell(min)}: ${anchors[0]}. ${spell(max)}: ${anchors[1]}.`;
  function set(answered) {
    input.classList.toggle("unset", !answered);
    shown.textContent = answered ? spell(input.valueAsNumber) : say("Tap the line to answer");
    input.setAttribute("aria-valuetext", shown.textContent);
  }
  if (given) input.value = given;
  set(Boolean(given));
  input.oninput = () => set(true);
  // Not every browser moves a slider to a tap, and none reports a tap where it already is.
  input.onpointerup = ({ clientX }) => {
    if (!input.classList.contains("unset")) return;
    const { left, width } = input.getBoundingClientRect();
    input.value = min + ((max - min) * (clientX - left)) / width;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const parts = [anchorRow(anchors), input, html("p", { id: `${id}-ends`, hidden: true }, ends)];
  const clear = clearButton(field, () => set(false));
  return {
    element: html("div", {}, html("label", { for: id }, caption), parts, shown, clear),
    read: () => (input.classList.contains("unset") ? "" : input.value),
  };
}

function typed(field, id, caption, given) {
  const shared = { id, maxlength: field.longest, "aria-describedby": `${id}-problem` };
  // A phone's keypad for decimals has no minus.
  const signed = field.low < 0 || (field.high ?? 1) <= 0;
  const input =
    field.kind === "number"
      ? html("input", { ...shared, class: "number", inputmode: signed ? null : "decimal" })
      : html("textarea", { ...shared, rows: 3, dir: "auto" });
  input.value = given;
  return {
    element: html("div", {}, html("label", { for: id }, caption), input),
    read: () => input.value.trim(),
  };
}

export const FIELDS = { choice, scale, slider, number: typed, text: typed };
