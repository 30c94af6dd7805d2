// A question: one state, and a button for each choice.

import { html, icon } from "../dom.js";
import { draw } from "../drawing/draw.js";
import { stage } from "./parts.js";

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
const SHORT = 24; // the most characters that fit a key of the pad

/** Moves form a direction pad, many short choices a grid of tiles, and any others a list. */
function layoutOf(choices) {
  if (choices.some(({ label }) => label.length > SHORT)) return "list";
  const places = choices.map(({ icon }) => PLACES[icon]).filter(Boolean);
  if (places.length >= 3 && new Set(places).size === places.length) return "pad";
  return choices.length > 4 ? "tiles" : "list";
}

export function question(step, { floor, submit }) {
  const layout = layoutOf(step.choices);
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
  return { element: stage(step, "New question", draw(floor, step.frames), choices) };
}
