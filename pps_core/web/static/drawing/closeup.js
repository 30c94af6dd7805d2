// The robot and a person from above, to scale: a still, or an animation that plays when shown.
// Lengths are centimetres, with y upwards.

import { html, icon, setText, svg } from "../dom.js";
import { say } from "../language.js";

const PERSON = 20; // centimetres from their middle to a shoulder
const SQUARE = 50; // centimetres between the lines on the floor
const FAR = 5000;
const LEAD_IN = 900; // milliseconds on the first moment
const LONGEST_FRAME = 250; // milliseconds, so that it waits while its tab is hidden

const points = (places) => places.map(([x, y]) => `${100 * x},${-100 * y}`).join(" ");
const moved = (x, y, yaw = 0) =>
  `translate(${100 * x} ${-100 * y}) rotate(${(-180 * yaw) / Math.PI})`;
const polygon = ({ kind, corners }) => svg("polygon", { class: kind, points: points(corners) });

const figure = () =>
  svg(
    "g",
    { class: "person" },
    svg("circle", { r: PERSON }),
    svg("circle", { cy: -7.5, r: 5.5 }),
    svg("path", { d: "M-9.5 12v-4a8 8 0 0 1 8-8h3a8 8 0 0 1 8 8v4z" }),
  );

/** Its outline, with an arrowhead at its front. */
function robotOf(body) {
  const front = 100 * Math.max(...body.map(([x]) => x));
  const size = Math.min(0.6 * front, 55 * Math.max(...body.map(([, y]) => y)));
  const nose = `M${front - 0.35 * size} 0l${-size} ${-0.8 * size}v${1.6 * size}z`;
  return [polygon({ kind: "body", corners: body }), svg("path", { class: "nose", d: nose })];
}

function arrowOf(line) {
  const [[x0, y0], [x1, y1]] = line.slice(-2);
  const transform = moved(x1, y1, Math.atan2(y1 - y0, x1 - x0));
  const head = svg("g", { transform }, svg("path", { class: "pinned", d: "M4 0l-12-7v14z" }));
  return svg("g", { class: "arrow" }, svg("polyline", { points: points(line) }), head);
}

function momentAt(moments, seconds) {
  const past = moments.filter((moment, index) => !index || moment.seconds <= seconds);
  const [last, next] = [past.at(-1), moments[past.length] ?? past.at(-1)];
  const share = Math.max(seconds - last.seconds, 0) / (next.seconds - last.seconds || Infinity);
  const between = (a, b) => a + share * (b - a);
  return {
    pose: ["x", "y", "yaw"].map((key) => between(last[key], next[key])),
    person: last.person?.map((value, axis) => between(value, next.person?.[axis] ?? value)),
    caption: past.findLast(({ caption }) => caption)?.caption ?? "",
  };
}

function legendOf({ shapes, moments }) {
  const entry = (shape, label) => {
    const frame = { class: "closeup", viewBox: "-22 -22 44 44", "aria-hidden": "true" };
    return html("li", {}, svg("svg", frame, shape), html("span", { dir: "auto" }, label));
  };
  const tile = (kind) => svg("rect", { class: kind, x: -18, y: -18, width: 36, height: 36 });
  const kinds = new Map(shapes.filter(({ label }) => label).map((s) => [s.label, s.kind]));
  const entries = [
    moments.some(({ person }) => person) && entry(figure(), say("You")),
    ...[...kinds].map(([label, kind]) => entry(tile(kind), label)),
    entry(tile("square"), say("A square is half a metre")),
  ];
  return html("ul", { class: "legend", "aria-label": say("Legend") }, entries);
}

/** Returns `{ element, legend, replay }`. A tap on a spot calls its `picked(label)`, if it has one. */
export function closeUp(scene) {
  const { window: [west, south, east, north], body, moments, shapes, spots, arrow } = scene;
  const [width, height] = [100 * (east - west), 100 * (north - south)];
  const carried = shapes.filter((shape) => shape.carried).map(polygon);
  const [robot, person] = [svg("g", {}, carried, robotOf(body)), figure()];
  const spot = ({ label, x, y }) =>
    svg(
      "g",
      { class: "spot", transform: moved(x, y), onclick: () => drawing.picked?.(label) },
      svg("circle", { class: "pinned target", r: 24 }),
      svg("circle", { r: PERSON }),
      svg("text", { class: "pinned" }, label),
    );
  const tile = { id: "squares", width: SQUARE, height: SQUARE, patternUnits: "userSpaceOnUse" };
  const picture = svg(
    "svg",
    {
      class: "closeup",
      viewBox: `${100 * west} ${-100 * north} ${width} ${height}`,
      role: "img",
      "aria-label": say("The robot, seen from above"),
    },
    svg("pattern", tile, svg("rect", { class: "square", width: SQUARE, height: SQUARE })),
    svg("rect", { x: -FAR, y: -FAR, width: 2 * FAR, height: 2 * FAR, fill: "url(#squares)" }),
    shapes.filter((shape) => !shape.carried).map(polygon),
    robot,
    arrow.length > 1 && arrowOf(arrow),
    person,
    spots.map(spot),
  );
  const board = html("div", { class: "board" }, picture);
  new ResizeObserver(() => {
    const pixel = Math.max(width / board.clientWidth, height / board.clientHeight);
    picture.style.setProperty("--pixel", pixel);
  }).observe(board);
  const caption = html("figcaption", { class: "happening", dir: "auto", "aria-live": "polite" });
  const element = html("figure", { class: "map" }, html("div", { class: "room" }, board), caption);

  function seek(seconds) {
    const now = momentAt(moments, seconds);
    robot.setAttribute("transform", moved(...now.pose));
    person.setAttribute("visibility", now.person ? "visible" : "hidden");
    if (now.person) person.setAttribute("transform", moved(...now.person));
    setText(caption, now.caption);
  }

  let request;
  function play() {
    cancelAnimationFrame(request);
    let [elapsed, before] = [-LEAD_IN, null];
    request = requestAnimationFrame(function tick(now) {
      if (before !== null && !element.isConnected) return;
      elapsed += Math.min(now - (before ?? now), LONGEST_FRAME);
      before = now;
      seek(elapsed / 1000);
      if (elapsed < 1000 * moments.at(-1).seconds) request = requestAnimationFrame(tick);
    });
  }

  const moving = moments.length > 1;
  const replay = html("button", { class: "replay", onclick: play }, icon("replay"), say("Replay"));
  const drawing = { element, legend: legendOf(scene), replay: moving && replay };
  seek(0);
  if (moving) play();
  return drawing;
}
