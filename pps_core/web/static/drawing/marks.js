// The parts of a floor that a step points at. Each rule has a colour, a pattern and a sign.

import { svg } from "../dom.js";
import { say } from "../language.js";
import { clamp, contains, distance, ends, middle } from "./camera.js";
import { extent } from "./outline.js";
import { areaShape, outline, rectangle, use } from "./shapes.js";

const TILE = 12; // pixels: the side of a pattern
const RING = 19; // pixels
export const FEW = 4; // marks, each of which must be noticed and named
const ASKED = "#0072B2"; // the colour of a mark whose rule is not told

const oneWay = (name, turn) => ({
  name,
  colour: "#56B4E9",
  pattern: "M4 2.5 8 6 4 9.5",
  sign: "one_way",
  turn,
});

/** In the order of a briefing. `say` translates a name. The colours are RULE_COLOURS in scene.py. */
export const RULES = {
  keep_out: { name: say("Keep out"), colour: "#D55E00", pattern: "M0 0l12 12M12 0 0 12" },
  narrow: { name: say("Too narrow"), colour: "#8A5A2B", pattern: "M3 0v12M9 0v12" },
  avoid: { name: say("Avoid"), colour: "#CC79A7", pattern: "M0 12 12 0" },
  one_way_east: oneWay(say("One way, east"), 0),
  one_way_north: oneWay(say("One way, north"), -90),
  one_way_west: oneWay(say("One way, west"), 180),
  one_way_south: oneWay(say("One way, south"), 90),
  lane: { name: say("Lane"), colour: "#009E73", pattern: "M2 6h6" },
  slow: { name: say("Slow"), colour: "#E69F00", pattern: "M2 3h2v1H2zM8 9h2v1H8z" },
  none: { name: say("No rule"), colour: "#9CA3AF", pattern: "" },
};

export function signOf(rule) {
  const { colour, sign = rule, turn = 0 } = RULES[rule];
  return use(`rule-${sign}`, { color: colour, transform: `rotate(${turn})` });
}

export const extentOf = (floor, { boxes }) => rectangle(floor, extent(boxes));

const cellsOf = ({ boxes }) => boxes.reduce((sum, [, , width, height]) => sum + width * height, 0);

/** The smallest mark under a point, or else a small one within `reach` of it. */
export function markAt(floor, marks, at, reach = 0) {
  const gap = (box) => distance(at, { x: clamp(at.x, box.x, box.x + box.width), y: clamp(at.y, box.y, box.y + box.height) });
  const away = (mark) => Math.min(...mark.boxes.map((box) => gap(rectangle(floor, box))));
  const near = marks.map((mark) => [away(mark), mark]).filter(([metres]) => metres <= reach);
  return near.sort(([a, one], [b, other]) => a - b || cellsOf(one) - cellsOf(other))[0]?.[1];
}

function holds(floor, mark, zone) {
  if (!mark.boxes.length || !zone.boxes.length || mark.former) return false;
  const outer = extentOf(floor, mark);
  return ends(extentOf(floor, zone)).every((corner) => contains(outer, corner));
}

/** A mark that is singled out, and too small to be noticed, gets a ring. */
function encircle(floor, mark, ring, { scale }, singled) {
  const box = singled && mark.boxes.length > 0 && extentOf(floor, mark);
  const small = box && Math.max(box.width, box.height) * scale < RING;
  const { x, y } = small ? middle(box) : { x: 0, y: 0 };
  const attributes = { cx: x, cy: y, r: small ? RING / scale : 0 };
  for (const [name, value] of Object.entries(attributes)) ring.setAttribute(name, value);
}

let layers = 0;

/** Returns `{ element, show }`. `show(view, found)` keeps patterns at one size on the screen. */
export function markLayer(floor, marks) {
  const prefix = `pattern-${(layers += 1)}`;
  const rules = [...new Set(marks.map(({ rule }) => rule).filter(Boolean))];
  const patterns = rules.map((rule) =>
    svg(
      "pattern",
      { id: `${prefix}-${rule}`, width: TILE, height: TILE, patternUnits: "userSpaceOnUse" },
      svg("path", { class: "hatch", d: RULES[rule].pattern, stroke: RULES[rule].colour }),
    ),
  );
  const shapes = marks.map((mark) => {
    const d = outline(floor, mark);
    const style = mark.former ? "former" : mark.rule ? "ruled" : "asked";
    return svg(
      "g",
      { class: `mark ${style}`, "data-rule": mark.rule, color: RULES[mark.rule]?.colour ?? ASKED },
      svg("path", { class: "blank", d }),
      svg("path", { class: "tint", d }),
      style === "ruled" && svg("path", { d, fill: `url(#${prefix}-${mark.rule})` }),
      svg("path", { class: "edge", d }),
      svg("circle", { class: "ring" }),
    );
  });

  const few = marks.length <= FEW;

  function show(view, found) {
    patterns.forEach((pattern, index) => {
      const transform = `scale(${1 / view.scale}) rotate(${RULES[rules[index]].turn ?? 0})`;
      pattern.setAttribute("patternTransform", transform);
    });
    shapes.forEach((shape, index) => {
      encircle(floor, marks[index], shape.lastChild, view, marks[index] === found || few);
      shape.classList.toggle("found", marks[index] === found);
      shape.classList.toggle("faded", Boolean(found) && marks[index] !== found);
    });
  }

  // What is small lies on top, so that a mark or a plain zone within a mark shows.
  const within = floor.areas.filter(
    (zone) =>
      zone.kind === "zone" &&
      marks.every(({ label }) => label !== zone.label) &&
      marks.some((mark) => holds(floor, mark, zone)),
  );
  const plain = (zone) => {
    const d = outline(floor, zone);
    return svg("g", {}, svg("path", { class: "ground", d }), areaShape(zone, d, floor.radius > 0));
  };
  const layered = [
    ...marks.map((mark, index) => [cellsOf(mark), shapes[index]]),
    ...within.map((zone) => [cellsOf(zone), plain(zone)]),
  ].sort(([a], [b]) => b - a);
  const element = svg(
    "g",
    {},
    svg("defs", {}, patterns),
    layered.map(([, shape]) => shape),
  );
  const choose = (chosen) =>
    shapes.forEach((shape, index) => shape.classList.toggle("chosen", chosen.includes(marks[index])));
  return { element, show, choose };
}
