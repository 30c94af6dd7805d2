// A question: one state, and a button for each choice.

import { html } from "../dom.js";
import { say } from "../language.js";
import { contains } from "../drawing/camera.js";
import { draw } from "../drawing/draw.js";
import { leadUp } from "../drawing/pictures.js";
import { rectangle } from "../drawing/shapes.js";
import { buttons, notSure, sheet, stage } from "./parts.js";
import { rules, sign } from "./rules.js";
import { moveIcon } from "./runs.js";

// A direction pad: its sides anticlockwise, and each move's quarter turns from the east or from
// the robot's front. A key lies on the side to which its move goes on the map.
const SIDES = ["right", "top", "left", "bottom"];
const COMPASS = { east: 0, north: 1, west: 2, south: 3 };
const RELATIVE = { forward: 0, turn_left: 1, backward: 2, turn_right: 3 };
const SHORT = 24; // the most characters that fit a key of the pad

function placeOf({ icon }, robot) {
  if (icon === "stay") return "middle";
  const front = Math.round((robot?.heading ?? 90) / 90);
  return SIDES[COMPASS[icon] ?? (front + RELATIVE[icon] + 4) % 4];
}

/** Moves form a direction pad, many short choices a grid of tiles, and any others a list. */
function layoutOf(choices, robot) {
  if (choices.some(({ label, rule }) => rule || label.length > SHORT)) return "list";
  const places = choices.map((choice) => placeOf(choice, robot)).filter(Boolean);
  if (places.length >= 3 && new Set(places).size === places.length) return "pad";
  return choices.length > 4 ? "tiles" : "list";
}

/** A tap on a spot or a mark that has a choice's label gives that choice. */
function answerByTap({ choices, marks }, floor, drawing, keys) {
  drawing.picked = (name) => keys[choices.findIndex(({ label }) => label === name)]?.click();
  if (!drawing.lens || !marks.some(({ label }) => label === choices[0].label)) return;
  const isAt = (at) => (box) => contains(rectangle(floor, box), at);
  drawing.lens.tapped = (at) => drawing.picked(marks.find((m) => m.boxes.some(isAt(at)))?.label);
}

export function question(step, { floor, submit }) {
  const robot = step.frames[0]?.robot;
  const layout = layoutOf(step.choices, robot);
  const keys = step.choices.map((choice, index) => {
    const onclick = ({ currentTarget }) => {
      if (!submit(index)) return;
      for (const key of keys) key.classList.toggle("chosen", key === currentTarget);
    };
    const attributes = { class: "choice", "data-place": placeOf(choice, robot), onclick };
    const picture = choice.rule ? sign(choice.rule) : choice.icon && moveIcon(choice.icon, robot);
    return html("button", attributes, picture, choice.label);
  });
  const group = { class: `choices ${layout}`, role: "group", "aria-label": say("Your answer") };
  const choices = html("div", group, keys);
  const unsure = step.unsure && buttons(notSure(step, submit));
  if (!floor && !step.closeup && !step.frames.length) {
    return { element: sheet(step, choices, unsure) };
  }
  const drawing = draw(floor, step);
  const controls = [rules(step, floor, drawing), choices, leadUp(step, drawing, keys), unsure];
  answerByTap(step, floor, drawing, keys);
  return { element: stage(step, say("New question"), drawing, controls) };
}
