// The robot's state, its arm and stop buttons, and the floor that it needs.

import { byId, html, setText, svg } from "../static/dom.js";
import { bounds, floorShape } from "../static/drawing/shapes.js";
import * as api from "./api.js";
import { attempt, redraw } from "./view.js";

const PHASES = {
  offline: "Its driver does not answer.",
  disarmed: "It will not move until you arm it.",
  idle: "It is armed, and moves when a demonstration is due.",
  announcing: "It is about to move.",
  travelling: "It is driving to the start of a demonstration.",
  demonstrating: "It is performing a demonstration.",
};
const DEMANDS = {
  waiting: "Waiting for it",
  stopped: "Waiting for you to arm it, or to stop and arm it anew",
};

const metres = (length) => `${Number(length.toFixed(2))}`;

function drawState([robot, demonstrations]) {
  const people = (label, matches) => {
    const names = Object.keys(demonstrations).filter((name) => matches(demonstrations[name]));
    return names.length > 0 && html("p", {}, `${label}: `, html("strong", {}, names.join(", ")));
  };
  const caption = robot.phase === "disarmed" ? "Reason" : "Warning";
  return [
    html("p", {}, robot.simulated && "This robot is simulated. ", PHASES[robot.phase]),
    robot.reason && html("p", { class: "note" }, `${caption}: ${robot.reason}`),
    people("Performing for", (state) => Object.hasOwn(PHASES, state)),
    ...Object.entries(DEMANDS).map(([demand, label]) => people(label, (state) => state === demand)),
  ];
}

function drawFloor([task, floor]) {
  const { columns, rows, cell, x, y, yaw } = floor;
  const size = `${metres(columns * cell)} m × ${metres(rows * cell)} m`;
  const { width, height } = bounds(floor);
  const radius = Math.max(width, height) / 25;
  const viewBox = [-radius, -radius, width + 2 * radius, height + 2 * radius].join(" ");
  return html(
    "figure",
    { class: "floor" },
    svg(
      "svg",
      { class: "far", viewBox, role: "img", "aria-label": `Plan of ${task}` },
      floorShape(floor),
      svg("circle", { cy: height, r: radius }),
    ),
    html(
      "figcaption",
      {},
      html("strong", {}, `${task} needs ${size}`),
      html(
        "small",
        { class: "hint" },
        !floor.radius && `Cells of ${metres(cell)} m. `,
        `The dot is at (${metres(x)}, ${metres(y)}) in the map frame,`,
        ` and the plan is turned by ${Math.round((180 * yaw) / Math.PI)}°.`,
      ),
    ),
  );
}

function showPhase(phase) {
  setText(byId("robot-phase"), `Robot: ${phase === "idle" ? "armed" : phase}`);
  byId("robot-phase").className = `tag ${phase}`;
  byId("arm").disabled = phase !== "disarmed";
}

export function showRobot({ robot, demonstrations, floors }) {
  byId("robot").hidden = byId("robot-controls").hidden = !robot;
  if (!robot) return;
  showPhase(robot.phase);
  redraw(byId("robot-state"), [robot, demonstrations], drawState);
  redraw(byId("floors"), floors, () => Object.entries(floors).map(drawFloor));
}

/** An old "disarmed" must never pass for the present. */
export function showRobotUnknown() {
  showPhase("unknown");
  redraw(byId("robot-state"), null, () => [html("p", {}, "Its state is unknown.")]);
}

byId("arm").onclick = () => attempt("Arming", api.arm);
byId("stop").onclick = () => attempt("Use the hardware stop! Stopping", api.stop);
