// The floor, its items and the robot as SVG. A cell is CELL units wide, and y points down.

import { svg } from "../dom.js";
import { covering, rims, simplified } from "./outline.js";

export const CELL = 100;
const STAIR = 1.3; // cells by which the pixels of a straight line may stray from it

export function centre(floor, { column, row }) {
  return { x: (column + 0.5) * CELL, y: (floor.rows - row - 0.5) * CELL };
}

export function rectangle(floor, [column, row, width, height]) {
  const y = (floor.rows - row - height) * CELL;
  return { x: column * CELL, y, width: width * CELL, height: height * CELL };
}

export const bounds = (floor) => rectangle(floor, [0, 0, floor.columns, floor.rows]);

/** A place, which is [x, y] metres in the map frame, in floor units. */
export function fromPlace(floor, [x, y]) {
  const [cos, sin] = [Math.cos(floor.yaw), Math.sin(floor.yaw)];
  const [east, north] = [(x - floor.x) / floor.cell, (y - floor.y) / floor.cell];
  return {
    x: (cos * east + sin * north) * CELL,
    y: (floor.rows + sin * east - cos * north) * CELL,
  };
}

/** The reverse, on a route task's floor, which is never turned. */
export const toPlace = (floor, { x, y }) => [
  floor.x + (x / CELL) * floor.cell,
  floor.y + (floor.rows - y / CELL) * floor.cell,
];

export const cornersOf = (floor, [west, south, east, north]) =>
  [west, east].flatMap((x) => [south, north].map((y) => fromPlace(floor, [x, y])));

export const pointList = (points) => points.map(({ x, y }) => `${x},${y}`).join(" ");

const walls = new WeakMap();

/** Whether a point is on a wall. */
export function onWall(floor, { x, y }) {
  if (!walls.has(floor)) {
    const boxes = floor.areas.flatMap((area) => (area.kind === "wall" ? area.boxes : []));
    walls.set(floor, covering(boxes));
  }
  return walls.get(floor)(Math.floor(x / CELL), Math.floor(floor.rows - y / CELL));
}

const outlines = new WeakMap();

/** The path round an area or a mark. On a map, a zone's slanted side is a line and not stairs. */
export function outline(floor, { kind = "zone", boxes }) {
  if (!outlines.has(boxes)) {
    const smooth = (rim) =>
      floor.radius && kind === "zone" && rim.length > 12 ? simplified(rim, STAIR) : rim;
    const corner = ([column, row]) => `${column * CELL} ${(floor.rows - row) * CELL}`;
    const paths = rims(boxes).map((rim) => `M${smooth(rim).map(corner).join(" ")}z`);
    outlines.set(boxes, paths.join(""));
  }
  return outlines.get(boxes);
}

/** A plain area has no texture, which would be as fine as a map's pixels. */
export function areaShape({ kind, colour }, d, plain = false) {
  return svg(
    "g",
    { class: `area ${kind}${plain ? " plain" : ""}`, color: colour },
    svg("path", { class: "paint", d, fill: colour }),
    !plain && svg("path", { class: "texture", d, fill: `url(#texture-${kind})` }),
    kind === "zone" && svg("path", { class: "rim", d }),
  );
}

const floorShapes = new WeakMap();

/** The floor, with `marks` lying on its zones and under its obstacles. */
export function floorShape(floor, marks = null) {
  if (!floorShapes.has(floor)) {
    const plain = floor.radius > 0;
    const shape = (area) => areaShape(area, outline(floor, area), plain);
    const below = svg(
      "g",
      {},
      svg("rect", { ...bounds(floor), class: "ground" }),
      !plain && svg("rect", { ...bounds(floor), class: "texture", fill: "url(#texture-grid)" }),
      floor.areas.filter(({ kind }) => kind === "zone").map(shape),
    );
    const above = svg("g", {}, floor.areas.filter(({ kind }) => kind !== "zone").map(shape));
    floorShapes.set(floor, [below, above]);
  }
  const [below, above] = floorShapes.get(floor).map((layer) => layer.cloneNode(true));
  return svg("g", {}, below, marks, above);
}

export const use = (name, attributes) => svg("use", { href: `#icon-${name}`, ...attributes });

function badgeShape(text) {
  const width = 28 + 22 * text.length;
  return svg(
    "g",
    { class: "badge", transform: "translate(27 27)" },
    svg("rect", { x: -width / 2, y: -25, width, height: 50, rx: 25 }),
    svg("text", { y: 14 }, text),
  );
}

export function itemShape({ icon, colour, badge }) {
  return svg("g", { color: colour }, use(icon), badge && badgeShape(badge));
}

/** Walls on three sides of an item's cell, and an arrow on the side by which it is entered. */
export function entryShape({ colour, heading }) {
  return use("entry", { color: colour, transform: `rotate(${-heading})` });
}

/** A job that the robot has finished: its item, faded, under a tick. */
export function finishedShape(item) {
  const picture = svg("g", { opacity: 0.35 }, itemShape({ ...item, badge: "" }));
  return svg("g", { class: "finished" }, picture, use("finished"));
}

export function robotShape(floor, { heading }) {
  return use(heading === null ? floor.robot : `${floor.robot}-heading`, { class: "robot" });
}

export const placed = ({ x, y }, scale = 1) => `translate(${x} ${y}) scale(${scale})`;
