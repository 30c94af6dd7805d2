// Plays a step's run on a drawing, and says what the robot is doing.

import { html, icon } from "../dom.js";
import { say } from "../language.js";
import { actions, drive } from "./runs.js";

const LEAD_IN = 900; // milliseconds on the first frame, to find the robot
const LONGEST_FRAME = 250; // milliseconds, so that a run waits while its tab is hidden

function ending({ goes_on: goesOn, route }) {
  if (goesOn)
    return [icon("onward"), say("The robot goes on from here"), say("The rest is not shown")];
  const label = route.length ? say("At the goal") : say("End of the demonstration");
  return [icon("check"), label, say("Replay it as often as you like")];
}

export function player(step, drawing, ended = () => {}) {
  const run = (step.route.length ? drive : actions)(step);
  const action = html("div", { class: "action" });
  const more = step.goes_on && html("li", { "aria-label": say("And so on") }, "…");
  const list = html("ol", { "aria-label": say("The robot's actions") }, run.marks, more);
  const hidden = !step.choices.length && !step.route.length;
  const element = html("div", { class: "player", hidden }, action, run.marks.length > 0 && list);
  let request, described;

  /** `index` is that of the action under way: -1 before the first, and Infinity after the last. */
  function show({ index, position, words: [picture, label, detail] }) {
    drawing.seek(position);
    if (label + detail === described) return;
    described = label + detail;
    action.replaceChildren(picture, html("p", {}, html("strong", {}, label), detail));
    run.marks.forEach((mark, at) => {
      mark.className = at < index ? "past" : at === index ? "now" : "";
    });
  }

  function rewind() {
    cancelAnimationFrame(request);
    show({ index: -1, position: 0, words: [icon("watch"), say("Get ready"), run.toCome] });
  }

  function play() {
    rewind();
    const leadUp = 1000 * (step.frames[0]?.seconds ?? 0);
    let [elapsed, before] = [-LEAD_IN - leadUp, null];
    request = requestAnimationFrame(function tick(now) {
      if (!drawing.element.isConnected) return;
      if (drawing.loading?.()) before = now;
      elapsed += Math.min(Math.max(now - (before ?? now), 0), LONGEST_FRAME);
      before = now;
      if (elapsed < 0 && leadUp) drawing.seek(Math.max(elapsed / leadUp, -1));
      if (elapsed >= 0) {
        const moment = run.moment(elapsed);
        show(moment ?? { index: Infinity, position: run.last, words: ending(step) });
        if (!moment) return ended();
      }
      request = requestAnimationFrame(tick);
    });
  }

  const replay = html("button", { class: "replay", onclick: play }, icon("replay"), say("Replay"));
  return { element, replay, play, rewind };
}
