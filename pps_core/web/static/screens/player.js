// Plays a step's frames on a drawing, and says which action is being taken.

import { html, icon } from "../dom.js";

const LEAD_IN = 900; // milliseconds on the first frame, to find the robot
const MOVE = 800; // milliseconds for one action at full pace
const SLOWEST = 0.3;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const ease = (share) => share * share * (3 - 2 * share);

/** How many actions are done after `elapsed` milliseconds, with the share of the one under way. */
function positionAt(frames, count, elapsed) {
  let left = elapsed;
  for (let index = 0; index < count; index += 1) {
    const duration = MOVE / Math.max(frames[index].pace, SLOWEST);
    if (left < duration) return [index, left / duration];
    left -= duration;
  }
  return [count, 0];
}

export function player({ frames, choices }, drawing, ended = () => {}) {
  const count = Math.max(frames.length - 1, choices.length);
  const marks = choices.map((choice, index) =>
    html("li", { "aria-label": choice.label }, choice.icon ? icon(choice.icon) : index + 1),
  );
  const action = html("div", { class: "action" });
  const list = html("ol", { "aria-label": "The robot's actions" }, marks);
  const element = html("div", { class: "player", hidden: !choices.length }, action, list);
  let request, described;

  /** `index` is -1 before the first action, and `count` after the last. */
  function describe(index) {
    if (index === described) return;
    described = index;
    const [picture, label, detail] =
      index < 0
        ? ["watch", "Get ready", `${count} ${count === 1 ? "step" : "steps"} to come`]
        : index < choices.length
          ? [choices[index].icon, choices[index].label, `Step ${index + 1} of ${count}`]
          : ["check", "End of the demonstration", "Replay it as often as you like"];
    const words = html("p", {}, html("strong", {}, label), detail);
    action.replaceChildren(icon(picture || "watch"), words);
    marks.forEach((mark, at) => (mark.className = at < index ? "past" : at === index ? "now" : ""));
  }

  function rewind() {
    cancelAnimationFrame(request);
    describe(-1);
    drawing.seek(0);
  }

  function play() {
    rewind();
    const begins = performance.now() + LEAD_IN;
    request = requestAnimationFrame(function tick(now) {
      if (!drawing.element.isConnected) return;
      if (now >= begins) {
        const [index, share] = positionAt(frames, count, now - begins);
        const moved = reducedMotion.matches ? Math.round(share) : ease(Math.min(share / 0.85, 1));
        describe(index);
        drawing.seek(Math.min(index + moved, frames.length - 1));
        if (index === count) return ended();
      }
      request = requestAnimationFrame(tick);
    });
  }

  const replay = html("button", { class: "replay", onclick: play }, icon("replay"), "Replay");
  return { element, replay, play, rewind };
}
