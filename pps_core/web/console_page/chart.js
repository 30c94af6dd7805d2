// One person's belief on one task, after each step in which the tutor took part.

import { html, svg } from "../static/dom.js";
import { followsUpdate } from "./steps.js";
import { percent, tag } from "./view.js";

const [WIDTH, HEIGHT] = [720, 244];
const [LEFT, RIGHT, TOP, BOTTOM] = [54, 712, 24, 194]; // of the plot
const LINES = 5; // console.css has a colour and a dash for each
const STEP_LABELS = 16;

const y = (share) => BOTTOM - share * (BOTTOM - TOP);

/** The taught policy, then the likeliest now, then those that were ever most likely. */
function leading(points) {
  const { taught, belief: now } = points.at(-1).assessment;
  const weights = new Map();
  for (const { assessment } of points) {
    for (const [name, chance] of Object.entries(assessment.belief)) {
      weights.set(name, Math.max(weights.get(name) ?? 0, chance + (now[name] ?? 0)));
    }
  }
  weights.set(taught, Infinity);
  return [...weights.keys()].sort((a, b) => weights.get(b) - weights.get(a)).slice(0, LINES);
}

function plot({ task, points }, names) {
  const slot = (RIGHT - LEFT) / points.length;
  const x = (index) => LEFT + slot * (index + 0.5);
  const updates = points.map((_, i) => i).filter((i) => followsUpdate(points, i));
  const eras = [0, ...updates].map((first, n) => [first, updates[n] ?? points.length]);
  // A line breaks at an update. Its first point is doubled, so that a line of one is a dot.
  const line = (style, read) =>
    eras.map(([first, end]) => {
      const shares = points.slice(first, end).map(({ assessment }) => read(assessment));
      const places = shares.map((share, i) => `${x(first + i)},${y(share)}`);
      const attributes = { class: `line ${style}`, points: [places[0], ...places].join(" ") };
      return shares[0] !== null && svg("polyline", attributes);
    });
  // The first line is whatever the robot did at the time, so that being right is always on top.
  const candidate = (name, n) =>
    line(`line-${n}`, ({ belief, taught }) => {
      if (n > 0 && name === taught) return null;
      return belief[n ? name : taught] ?? 0;
    });
  const update = (i) => {
    const at = LEFT + slot * i;
    const words = { x: Math.min(Math.max(at, LEFT + 50), RIGHT - 50), y: TOP - 9 };
    const rule = svg("line", { x1: at, x2: at, y1: TOP - 5, y2: BOTTOM });
    return svg("g", { class: "update" }, rule, svg("text", words, "Software update"));
  };
  const band = ({ kind, number, reason }, i) =>
    svg(
      "rect",
      { class: kind, x: LEFT + slot * i, y: TOP, width: slot, height: BOTTOM - TOP },
      svg("title", {}, `Step ${number}, ${kind}. ${reason}`),
    );
  const level = (share) => [
    svg("line", { x1: LEFT, x2: RIGHT, y1: y(share), y2: y(share) }),
    svg("text", { class: "level", x: LEFT - 8, y: y(share) + 4 }, percent(share)),
  ];
  const every = Math.ceil(points.length / STEP_LABELS);
  const [first, last] = [points[0], points.at(-1)].map((p) => percent(p.assessment.comprehension));
  const label = `Belief on ${task} over ${points.length} steps. Comprehension went from ${first} to ${last}.`;
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    points.map(band),
    [0, 0.25, 0.5, 0.75, 1].flatMap(level),
    points.map(
      ({ number }, i) => i % every === 0 && svg("text", { x: x(i), y: BOTTOM + 20 }, number),
    ),
    svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 6 }, "After step (demonstrations are shaded)"),
    line("comprehension", (assessment) => assessment.comprehension),
    names.flatMap(candidate).reverse(),
    updates.map(update),
  );
}

function key(style, share, ...words) {
  const sample = svg("polyline", { class: `line ${style}`, points: "5,6 35,6" });
  return html(
    "li",
    {},
    svg("svg", { viewBox: "0 0 40 12", "aria-hidden": "true" }, sample),
    html("strong", {}, percent(share)),
    html("span", {}, words),
  );
}

export function drawChart(course) {
  const { taught, belief, comprehension } = course.points.at(-1).assessment;
  const names = leading(course.points);
  const before = course.points[0].assessment.taught;
  const note = (name) =>
    name === taught ? "taught" : name === before && "taught before the update";
  const candidate = (name, n) =>
    key(
      `line-${n}`,
      belief[name] ?? 0,
      course.descriptions[name] || name,
      " ",
      note(name) && tag(note(name)),
    );
  const keys = [key("comprehension", comprehension, "Comprehension"), ...names.map(candidate)];
  return [plot(course, names), html("ul", { class: "keys" }, keys)];
}
