// The floor of a route task, which is the robot's own map, with a step's marks and its trip.

import { html, svg } from "../dom.js";
import { say, spell } from "../language.js";
import * as camera from "./camera.js";
import { Lens } from "./lens.js";
import { extentOf, markLayer } from "./marks.js";
import { bounds, centre, cornersOf, floorShape, fromPlace, itemShape, placed } from "./shapes.js";
import { itemNames, nameBeside, zoneNames } from "./signs.js";
import { END, body, driver, endShapes, footprints, inUnits, line, obstacleShapes } from "./trip.js";

const CLOSEST = 70; // pixels to a metre, beyond which only the person zooms
const ITEM = 20; // pixels
const AROUND = 4; // metres kept in view round a mark that is pointed out
const WIDE = 1.4; // times its height: a trip on such a floor gets the whole width of a screen
const RULER = [0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500]; // metres

const ACROSS = [say("{metres} m right"), say("{metres} m left")];
const ALONG = [say("{metres} m up"), say("{metres} m down")];

/** How far one place is from another, in words. */
export function bearing([fromX, fromY], [toX, toY]) {
  const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  const part = (gap, ways) => say(ways[Number(gap < 0)], { metres: spell(Math.abs(gap), tenths) });
  const parts = { across: part(toX - fromX, ACROSS), along: part(toY - fromY, ALONG) };
  return say("{across} and {along}", parts);
}

/** The plan in words, for those who cannot see it. */
function description(floor, { start, goal, marks, obstacles }) {
  const [width, depth] = [floor.columns, floor.rows].map((cells) => Math.round(cells * floor.cell));
  const names = marks.map(({ label }) => label).join(", ");
  return [
    say("A map of the site, {width} by {depth} metres", { width, depth }),
    start && say("The goal is {bearing} from the start", { bearing: bearing(start, goal) }),
    ...obstacles.map(([from, to]) =>
      say("Blocked from {from} to {to} of the start", {
        from: bearing(start, from),
        to: bearing(start, to),
      }),
    ),
    names && say("Marked: {names}", { names }),
  ]
    .filter(Boolean)
    .join(". ");
}

/** A bar of a round length, and the robot at the same scale. */
function ruler(floor, { scale }) {
  const perMetre = inUnits(floor, 1) * scale;
  const metres = RULER.findLast((length) => length * perMetre <= 64) ?? RULER[0];
  const bar = html("span", { class: "length" }, `${spell(metres)} m`);
  bar.style.width = `${metres * perMetre}px`;
  const size = 2 * floor.radius * perMetre;
  const picture = { width: size, height: size, viewBox: "-1 -1 2 2", "aria-hidden": "true" };
  const width = say("{metres} m wide", { metres: Number((2 * floor.radius).toFixed(2)) });
  const words = html("span", {}, say("Robot"), " ", html("span", {}, width));
  return [bar, size <= 44 ? svg("svg", picture, body(1)) : "", words];
}

/** What must be in view at first: the step's window, and all of its trip. */
function homeOf(floor, { window, start, goal, route, drawn }) {
  if (!window) return bounds(floor);
  const places = start ? [start, goal, ...route, ...drawn] : [];
  const points = [...cornersOf(floor, window), ...places.map((place) => fromPlace(floor, place))];
  return camera.overlap(camera.span(points), bounds(floor)) ?? bounds(floor);
}

/** Besides what every drawing has, it gives its `lens`, `board`, floor `shape` and a layer for `ink`. */
export function plan(floor, given) {
  const step = {
    ...given,
    start: given.start ?? given.route[0],
    goal: given.goal ?? given.route.at(-1),
  };
  const { start, goal, route, drawn, marks } = step;
  const ends = start ? [start, goal].map((place) => fromPlace(floor, place)) : [];
  const isAt = (end) => (item) => camera.distance(centre(floor, item), end) < inUnits(floor, 0.5);
  const { items: goals } = step.frames[0];
  const items = goals.filter((item) => !ends.some((end) => isAt(end)(item)));
  const marked = markLayer(floor, marks);
  const run = start && driver(floor, route.length ? route : [start], goal);
  const [signs, terminals, ink] = [svg("g"), svg("g"), svg("g")];
  const theirs = drawn.length > 0 && line(floor, "drawn", drawn).element;

  // The floor has a layer of its own, so that it is not painted again while the robot moves.
  const shape = floorShape(floor, marked.element);
  shape.append(obstacleShapes(floor, step.obstacles));
  const ground = svg("svg", { "aria-hidden": "true" }, shape);
  const words = { class: "top", role: "img", "aria-label": description(floor, step) };
  const top = svg("svg", words, run?.trail, theirs, signs, ink, terminals, run?.robot);
  const board = html("div", { class: "board" }, ground, top);
  const scaleBar = html("div", { class: "ruler" });
  let found = null;

  function layOut(view) {
    for (const layer of [ground, top]) layer.setAttribute("viewBox", camera.viewBox(view));
    marked.show(view, found);
    scaleBar.replaceChildren(...ruler(floor, view));
    const [ring, size] = [END / view.scale, ITEM / view.scale];
    if (start) terminals.replaceChildren(...endShapes(floor, start, goal, view.scale));
    const taken = [
      ...ends.map((end) => camera.around(end, 2 * ring)),
      ...items.map((item) => camera.around(centre(floor, item), size)),
    ];
    const lines = footprints(floor, [route, drawn], view);
    const endNames = ends.map((end, index) => {
      const text = [[say("Start"), say("Goal")][index], goals.find(isAt(end))?.label].filter(
        Boolean,
      );
      return nameBeside(text.join(": "), end, ring, view, taken, "strong", lines);
    });
    const named = found ? [found] : marks;
    const focus = ends[0] ?? camera.middle(view);
    const picture = (item) =>
      svg("g", { transform: placed(centre(floor, item), size / 100) }, itemShape(item));
    signs.replaceChildren(
      svg("g", { class: start ? "elsewhere" : null }, items.map(picture)),
      svg("g", {}, endNames, zoneNames(floor, named, view, focus, taken, lines)),
      svg("g", { class: "elsewhere" }, itemNames(floor, items, size / 2, view, taken)),
    );
  }

  const home = homeOf(floor, step);
  const closest = CLOSEST / inUnits(floor, 1);
  const lens = new Lens(board, { whole: bounds(floor), home, closest }, layOut);
  const element = html(
    "figure",
    { class: "map plan" },
    html("div", { class: "room" }, board),
    html("div", { class: "tools" }, scaleBar, lens.buttons),
  );

  /** A mark that is too small to make out is brought closer. */
  function find(mark) {
    found = mark;
    if (!mark) return lens.show(home);
    const box = extentOf(floor, mark);
    const margin = Math.max(inUnits(floor, AROUND), Math.max(home.width, home.height) / 5);
    lens.show(camera.span(camera.ends(box), margin));
  }

  const across = Boolean(start) && floor.columns > WIDE * floor.rows;
  return {
    element,
    seek: (position) => run?.seek(position),
    find,
    choose: marked.choose,
    across,
    lens,
    board,
    shape,
    ink,
  };
}
