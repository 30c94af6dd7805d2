// One person's steps on one task: what was asked, what they answered, and what came of it.

import { html, svg } from "../static/dom.js";
import * as camera from "../static/drawing/camera.js";
import { lineEntry } from "../static/drawing/legend.js";
import { bounds, floorShape, fromPlace } from "../static/drawing/shapes.js";
import { zoneNames } from "../static/drawing/signs.js";
import { endShapes, footprints, inUnits, line, obstacleShapes } from "../static/drawing/trip.js";
import { percent, tag } from "./view.js";

const PICTURE = { width: 400, height: 220 }; // pixels
const MARGIN = 2; // metres round the routes
const END = 8; // pixels: the radius of the start and of the goal

let floors = 0;

/** Whether the robot's software changed just before this point. */
export const followsUpdate = (points, index) =>
  index > 0 && points[index].assessment.taught !== points[index - 1].assessment.taught;

/** A person's route beside the robot's, on the floor with the id `ground`. */
function picture(floor, ground, { number, drawn, route, obstacles }) {
  const points = [...drawn, ...route].map((place) => fromPlace(floor, place));
  const wanted = camera.overlap(camera.span(points, inUnits(floor, MARGIN)), bounds(floor));
  const scale = camera.fit(wanted, PICTURE);
  const size = [PICTURE.width / scale, PICTURE.height / scale];
  const view = { ...camera.around(camera.middle(wanted), ...size), scale };
  const trip = route.length ? route : drawn;
  const lines = footprints(floor, [route, drawn], view);
  const label = `Step ${number}: ${drawn.length ? "their route beside " : ""}the robot's route`;
  return svg(
    "svg",
    { class: "trip", viewBox: camera.viewBox(view), role: "img", "aria-label": label },
    svg("use", { href: `#${ground}` }),
    obstacleShapes(floor, obstacles),
    line(floor, "driven", route).element,
    line(floor, "drawn", drawn).element,
    zoneNames(floor, [], view, points[0], [], lines),
    endShapes(floor, trip[0], trip.at(-1), scale, END),
  );
}

function result({ kind, score }) {
  if (score === null) return kind === "demonstration" && tag("shown");
  if (score === 1) return tag("right", "done");
  return score ? tag(`${percent(score)} right`, "dropout") : tag("wrong", "wrong");
}

function row(point, draw) {
  const { number, kind, reason, question, answer, expected, score, finding } = point;
  const note = (text) => text && html("small", { class: "hint", dir: "auto" }, text);
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, number),
    html("td", { dir: "auto" }, question || kind, note(reason), draw(point)),
    html("td", { dir: "auto" }, answer, score !== 1 && expected && note(`Robot: ${expected}`)),
    html("td", {}, result(point), note(finding)),
  );
}

/** `draw(point)` gives a picture if the point has a route, once `sprite` is in the page. */
export function pictures(floor) {
  const ground = `floor-${(floors += 1)}`;
  const draw = (point) =>
    floor && point.drawn.length + point.route.length > 0 && picture(floor, ground, point);
  const shared = floor && svg("defs", {}, svg("g", { id: ground }, floorShape(floor)));
  return { draw, sprite: floor && svg("svg", { class: "sprite", "aria-hidden": "true" }, shared) };
}

/** The newest first, like the people. */
export function drawSteps({ task, floor, points }) {
  const { draw, sprite } = pictures(floor);
  const update = () =>
    html("tr", { class: "update" }, html("td", { colspan: 4 }, "Software update"));
  const rows = points.flatMap((point, index) => [
    followsUpdate(points, index) && update(),
    row(point, draw),
  ]);
  const headings = ["Step", "Question", "Their answer", "Result"].map((name) =>
    html("th", { scope: "col" }, name),
  );
  const table = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, headings)),
    html("tbody", {}, rows.reverse()),
  );
  const box = {
    class: "scroll steps",
    tabindex: 0,
    role: "group",
    "aria-label": `Steps on ${task}`,
  };
  const keys = [lineEntry("driven", "The robot's route"), lineEntry("drawn", "Their drawing")];
  return [sprite, floor && html("ul", { class: "legend" }, keys), html("div", box, table)];
}
