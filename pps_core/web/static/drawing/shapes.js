// The floor, its items and the robot as SVG. A cell is CELL units wide, and y points down.

import { svg } from "../dom.js";

export const CELL = 100;

export function centre(floor, { column, row }) {
  return { x: (column + 0.5) * CELL, y: (floor.rows - row - 0.5) * CELL };
}

export function rectangle(floor, [column, row, width, height]) {
  const y = (floor.rows - row - height) * CELL;
  return { x: column * CELL, y, width: width * CELL, height: height * CELL };
}

export const bounds = (floor) => rectangle(floor, [0, 0, floor.columns, floor.rows]);

/** The rim of some rectangles: the cell edges that belong to only one of them. */
function rim(rectangles) {
  const edges = new Set();
  const toggle = (edge) => edges.delete(edge) || edges.add(edge);
  for (const { x, y, width, height } of rectangles) {
    for (let along = x; along < x + width; along += CELL) {
      for (const side of [y, y + height]) toggle(`M${along} ${side}h${CELL}`);
    }
    for (let along = y; along < y + height; along += CELL) {
      for (const side of [x, x + width]) toggle(`M${side} ${along}v${CELL}`);
    }
  }
  return [...edges].join("");
}

export function areaShape({ kind, colour }, rectangles) {
  const d = rectangles.map((r) => `M${r.x} ${r.y}h${r.width}v${r.height}h${-r.width}z`).join("");
  return svg(
    "g",
    { class: `area ${kind}` },
    svg("path", { class: "paint", d, fill: colour }),
    svg("path", { class: "texture", d, fill: `url(#texture-${kind})` }),
    kind === "zone" && svg("path", { class: "rim", d: rim(rectangles) }),
  );
}

const floorShapes = new WeakMap();

export function floorShape(floor) {
  if (!floorShapes.has(floor)) {
    const shape = (area) =>
      areaShape(
        area,
        area.boxes.map((box) => rectangle(floor, box)),
      );
    const group = svg(
      "g",
      {},
      svg("rect", { ...bounds(floor), class: "ground" }),
      svg("rect", { ...bounds(floor), class: "texture", fill: "url(#texture-grid)" }),
      floor.areas.filter(({ kind }) => kind === "zone").map(shape),
      floor.areas.filter(({ kind }) => kind !== "zone").map(shape),
    );
    floorShapes.set(floor, group);
  }
  return floorShapes.get(floor).cloneNode(true);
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

export function robotShape(floor, { heading }) {
  return use(heading === null ? floor.robot : `${floor.robot}-heading`, { class: "robot" });
}

export const placed = ({ x, y }, scale = 1) => `translate(${x} ${y}) scale(${scale})`;
