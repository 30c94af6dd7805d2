// A demonstration: the run on screen and, when one takes part, what the real robot is doing.

import { html, icon } from "../dom.js";
import { say } from "../language.js";
import { draw } from "../drawing/draw.js";
import { sentence } from "../shell.js";
import { buttons, continueButton, stage } from "./parts.js";
import { player } from "./player.js";

const ROBOT_WORDS = {
  waiting: [say("Waiting for the robot"), say("The demonstration begins when it is ready.")],
  stopped: [say("The robot has stopped"), say("Please wait for the experimenter.")],
  announcing: [say("The robot is about to move"), say("Please keep clear of it.")],
  travelling: [say("The robot is going to its start"), say("This is not a demonstration.")],
  demonstrating: [say("The robot is demonstrating"), say("Watch what it does.")],
  finished: [say("The robot has finished"), say("You can replay its run here.")],
  aborted: [
    say("The robot could not finish"),
    say("The demonstration is shown on screen instead."),
  ],
};

/** The robot's phase in words, and the Stop button. */
function robotPanel(stop) {
  const status = html("p", { role: "status" });
  const problem = html("p", { class: "problem", role: "alert" });
  const onclick = async () => {
    problem.textContent = say("Stopping… If the robot still moves, use its own emergency stop.");
    try {
      await stop();
      problem.textContent = "";
    } catch (error) {
      const advice = say("Use the robot's own emergency stop.");
      problem.textContent = `${sentence(error.message)} ${advice}`;
    }
  };
  const button = html("button", { class: "stop", onclick }, icon("stop"), say("Stop the robot"));
  const element = html("div", { class: "robot-panel" }, status, button, problem);

  function update({ robot, busy }) {
    const words = ROBOT_WORDS[robot] ?? (busy ? ROBOT_WORDS.waiting : []);
    const [headline, advice] = words.map((text) => say(text));
    element.hidden = !headline;
    button.hidden = !busy;
    if (element.dataset.phase === robot) return;
    element.dataset.phase = robot;
    status.replaceChildren(html("strong", {}, headline), advice ?? "");
  }
  return { element, update };
}

export function demonstration(step, { floor, draft, submit, stop }) {
  const drawing = draw(floor, step);
  const next = continueButton(() => submit(true));
  let before = {};
  let watched = Boolean(draft.value);
  // Confirming credits the person with the whole run, so Continue waits for its end.
  const run = player(step, drawing, () => {
    watched = !before.busy;
    draft.save(watched);
    update(before);
  });
  const robot = robotPanel(stop);
  const controls = [robot.element, run.element, buttons(run.replay, next)];
  const element = stage(step, say("Demonstration"), drawing, controls);

  function update(now) {
    robot.update(now);
    element.classList.toggle("busy", now.busy);
    if (now.busy || now.robot) element.classList.remove("across"); // to make room for its panel
    next.disabled = now.busy || !(watched || now.robot === "finished");
    const showing = !now.busy || now.robot === "demonstrating";
    run.replay.disabled = !showing;
    if (now.robot !== before.robot || now.busy !== before.busy) {
      const justWatched = before.robot === "demonstrating" && now.robot === "finished";
      if (!showing) run.rewind();
      else if (!justWatched) run.play();
    }
    before = now;
  }
  update(step);
  return { element, update };
}
