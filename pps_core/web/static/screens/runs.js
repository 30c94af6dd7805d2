// What a player plays: a robot's actions on a grid, or its route on a plan. Each gives `moment`,
// which turns milliseconds into `{ position, words }`, or null once the run is over.

import { html, icon } from "../dom.js";
import { say, sayCount } from "../language.js";
import { apart } from "../drawing/outline.js";

const MOVE = 800; // milliseconds for one action at full pace
const SPEED = 2.5; // metres a second on screen, at full pace
const SLOWEST = 0.3;
const RELATIVE = ["forward", "backward", "turn_left", "turn_right"];

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const ease = (share) => share * share * (3 - 2 * share);

/** A move's arrow. One that depends on where the robot faces is turned as the robot is. */
export function moveIcon(name, robot) {
  const element = icon(name);
  const turned = RELATIVE.includes(name) && robot?.heading != null;
  if (turned) element.firstChild.setAttribute("transform", `rotate(${90 - robot.heading})`);
  return element;
}

/** Which of some durations is under way after `elapsed`, and its share; null after the last. */
function partAt(durations, elapsed) {
  let left = elapsed;
  for (const [index, duration] of durations.entries()) {
    if (left < duration) return [index, left / duration];
    left -= duration;
  }
  return null;
}

export function actions({ frames, choices }) {
  const count = Math.max(frames.length - 1, choices.length);
  const filmed = (index) => 1000 * (frames[index + 1]?.seconds ?? 0);
  const durations = frames
    .slice(0, count)
    .map(({ pace }, index) => Math.max(MOVE / Math.max(pace, SLOWEST), filmed(index)));
  const picture = (index) => moveIcon(choices[index]?.icon || "watch", frames[index].robot);
  const marks = choices.map((choice, index) =>
    choice.icon
      ? html("li", { "aria-label": choice.label }, picture(index))
      : html("li", { dir: "auto" }, choice.label),
  );

  function moment(elapsed) {
    const [index, share] = partAt(durations, elapsed) ?? [];
    if (index === undefined) return null;
    let moved = reducedMotion.matches ? Math.round(share) : ease(Math.min(share / 0.85, 1));
    // A clip keeps its own speed, after a pause in which to read the action.
    if (filmed(index)) moved = Math.max(1 - ((1 - share) * durations[index]) / filmed(index), 0);
    const place = say("Step {number} of {count}", { number: index + 1, count });
    const words = [picture(index), choices[index]?.label ?? "", place];
    return { index, position: Math.min(index + moved, frames.length - 1), words };
  }

  const toCome = sayCount("{count} step to come", "{count} steps to come", count);
  return { moment, marks, toCome, last: frames.length - 1 };
}

export function drive({ route, paces }) {
  const legs = route.slice(1).map((to, index) => apart(route[index], to));
  const pace = (index) => paces[index] ?? 1;
  const durations = legs.map((leg, index) => (1000 * leg) / SPEED / Math.max(pace(index), SLOWEST));
  const metres = (count) => Math.round(legs.slice(0, count).reduce((sum, leg) => sum + leg, 0));
  const length = metres(legs.length);

  function moment(elapsed) {
    // With reduced motion it moves twice a second, as it does on a grid.
    const time = reducedMotion.matches ? elapsed - (elapsed % 500) : elapsed;
    const [index, share] = partAt(durations, time) ?? [];
    if (index === undefined) return null;
    const percent = Math.round(100 * pace(index));
    const label =
      percent < 100 ? say("Slow: {percent}% of full speed", { percent }) : say("Full speed");
    const words = [
      icon("watch"),
      label,
      say("{done} of {length} m", { done: metres(index), length }),
    ];
    return { index, position: index + share, words };
  }

  return { moment, marks: [], toCome: say("{length} m to come", { length }), last: legs.length };
}
