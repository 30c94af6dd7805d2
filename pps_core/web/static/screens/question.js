// A question: one state, and a button for each choice.

import { html, icon } from "../dom.js";
import { draw } from "../drawing/draw.js";
import { buttons, sheet, stage } from "./parts.js";

// Where a move sits on a direction pad.
const PLACES = {
  north: "top",
  forward: "top",
  west: "left",
  turn_left: "left",
  stay: "middle",
  east: "right",
  turn_right: "right",
  south: "bottom",
  backward: "bottom",
};
const PAD_LABEL = 16; // the most characters that fit a key of the pad

function fitsPad(choices) {
  const places = choices.map((choice) => PLACES[choice.icon]).filter(Boolean);
  const short = choices.every(({ label }) => label.length <= PAD_LABEL);
  return short && places.length >= 3 && new Set(places).size === places.length;
}

export function question(step, { floor, submit }) {
  const short = step.choices.every(({ label }) => label.length <= PAD_LABEL);
  const layout = fitsPad(step.choices) ? "pad" : short && step.choices.length > 4 ? "tiles" : "list";
  const keys = step.choices.map((choice, index) => {
    const onclick = ({ currentTarget }) => {
      if (!submit(index)) return;
      for (const key of keys) key.classList.toggle("chosen", key === currentTarget);
    };
    const attributes = { class: "choice", "data-place": PLACES[choice.icon], onclick };
    return html("button", attributes, choice.icon && icon(choice.icon), choice.label);
  });
  const group = { class: `choices ${layout}`, role: "group", "aria-label": "Your answer" };
  const choices = html("div", group, keys);
  if (!step.frames.length) return { element: sheet(step, buttons(choices)) };
  return { element: stage(step, "New question", draw(floor, step.frames), choices) };
}
