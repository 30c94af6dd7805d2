// One person's belief on one task, after each step in which the tutor took part.

import { html, svg } from "../static/dom.js";
import { percent } from "./view.js";

const [WIDTH, HEIGHT] = [720, 230];
const [LEFT, RIGHT, TOP, BOTTOM] = [54, 712, 10, 180]; // of the plot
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
  const trace = (read) => points.map(({ assessment }, i) => `${x(i)},${y(read(assessment))}`);
  // The first point is doubled, so that a line of one point is drawn as a dot.
  const line = (style, places) =>
    svg("polyline", { class: style, points: [places[0], ...places].join(" ") });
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
    line(
      "line comprehension",
      trace((assessment) => assessment.comprehension),
    ),
    names
      .map((name, n) =>
        line(
          `line line-${n}`,
          trace(({ belief }) => belief[name] ?? 0),
        ),
      )
      .reverse(),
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

export function drawCourse(course) {
  const { taught, belief, comprehension, mastered, fits, summary } =
    course.points.at(-1).assessment;
  const names = leading(course.points);
  const tag = (text, style = "") => html("span", { class: `tag ${style}` }, text);
  const candidate = (name, n) =>
    key(
      `line-${n}`,
      belief[name] ?? 0,
      course.descriptions[name] || name,
      " ",
      name === taught && tag("taught"),
    );
  return html(
    "article",
    {},
    html(
      "h3",
      {},
      course.task,
      " ",
      mastered && tag("mastered", "done"),
      !fits && tag("no candidate fits", "dropout"),
    ),
    html("p", {}, summary),
    plot(course, names),
    html(
      "ul",
      { class: "legend" },
      key("comprehension", comprehension, "Comprehension"),
      names.map(candidate),
    ),
  );
}
