// Which part of a floor to show. A view is a rectangle in floor units, with `scale` pixels to each.

import { CELL } from "./shapes.js";

const ALWAYS_WHOLE = 16; // cells: a floor of this size is never cut, even on a phone
const READABLE = 26; // pixels to a cell, below which the camera moves in
const CLOSE = [18, 32]; // pixels to a cell once it has: a third of the floor, within these bounds
const MARGIN = 3 * CELL; // kept around the robot's path

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const fit = (box, room) => Math.min(room.width / box.width, room.height / box.height);

export function contains({ x, y, width, height }, point, margin = 0) {
  const within = (value, low, size) => value >= low + margin && value <= low + size - margin;
  return within(point.x, x, width) && within(point.y, y, height);
}

export function overlap(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

export const middle = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export function around({ x, y }, width, height = width) {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** The smallest rectangle that holds some points, and a margin round them. */
export function span(points, margin = 0) {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return { x, y, width: Math.max(...xs) + margin - x, height: Math.max(...ys) + margin - y };
}

export const ends = ({ x, y, width, height }) => [
  { x, y },
  { x: x + width, y: y + height },
];

export const wholeView = (floor, room) => ({ ...floor, scale: fit(floor, room) });

export const hasManyCells = (floor) => Math.max(floor.width, floor.height) / CELL > ALWAYS_WHOLE;
export const isLarge = (floor, room) => hasManyCells(floor) && fit(floor, room) * CELL < READABLE;

/** The view that fills `room` (in pixels) and holds all of `path`, without leaving the floor. */
export function closeView(floor, room, path) {
  const wanted = overlap(span(path, MARGIN), floor) ?? floor;
  const scale = Math.min(fit(wanted, room), clamp(3 * fit(floor, room) * CELL, ...CLOSE) / CELL);
  const width = Math.min(room.width / scale, floor.width);
  const height = Math.min(room.height / scale, floor.height);
  const view = around(middle(wanted), width, height);
  view.x = clamp(view.x, 0, floor.width - width);
  view.y = clamp(view.y, 0, floor.height - height);
  return { ...view, scale };
}

export const viewBox = ({ x, y, width, height }) => `${x} ${y} ${width} ${height}`;
