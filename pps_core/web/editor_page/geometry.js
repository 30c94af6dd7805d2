// Zones and goals as places, and what dragging does to them. A shape is `{ box }`, `{ polygon }` or `{ at }`.

import { apart, between, covering } from "../static/drawing/outline.js";

const tidy = (number) => Number(number.toFixed(9));
const snap = (value, origin, step) => tidy(origin + Math.round((value - origin) / step) * step);

export const snapped = ([x, y, step], place) => [snap(place[0], x, step), snap(place[1], y, step)];

/** A thing's shape, if it has one that can be dragged. A region's `at` only tells which it is. */
export function shapeOf({ values: { box, polygon, at }, source, kind, fault }) {
  if (box || polygon) return box ? { box } : { polygon };
  return at && !source && (kind === "goal" || fault) ? { at } : null;
}

/** Whether a thing lies off the floor, where it cannot be dragged. */
export function isAstray({ x, y, cell, columns, rows }, thing) {
  const [east, north] = shapeOf(thing)?.at ?? [x, y];
  return east < x || north < y || east > x + columns * cell || north > y + rows * cell;
}

export function cornersOf({ box, polygon, at }) {
  if (!box) return polygon ?? [at];
  const [[west, south], [east, north]] = box;
  return [box[0], [east, south], box[1], [west, north]];
}

/** Moved by a whole number of steps, so that it keeps its size. */
export function shifted(shape, [, , step], from, to) {
  const by = [0, 1].map((axis) => snap(to[axis] - from[axis], 0, step));
  const move = ([x, y]) => [tidy(x + by[0]), tidy(y + by[1])];
  const [[key, value]] = Object.entries(shape);
  return { [key]: key === "at" ? move(value) : value.map(move) };
}

export function boxOf(one, other) {
  const pick = (choose) => [0, 1].map((axis) => choose(one[axis], other[axis]));
  return { box: [pick(Math.min), pick(Math.max)] };
}

/** The places by which a shape is reshaped. Each has `to(place)`, and an `extra` one adds a corner. */
export function handlesOf(shape) {
  const corners = cornersOf(shape);
  if (shape.at) return [];
  if (shape.box) {
    const handle = (at, index) => ({ at, to: (place) => boxOf(corners[(index + 2) % 4], place) });
    return corners.map(handle);
  }
  const spliced = (index, count, ...places) => ({
    polygon: [...corners.slice(0, index), ...places, ...corners.slice(index + count)],
  });
  return corners.flatMap((at, index) => {
    const next = corners[(index + 1) % corners.length];
    const without = corners.length > 3 ? spliced(index, 1) : null;
    const to = (place) => spliced(index + 1, 0, place);
    return [
      { at, without, to: (place) => spliced(index, 1, place) },
      { at: between(at, next, 0.5), extra: apart(at, next), to },
    ];
  });
}

const tests = new WeakMap();

/** Whether a place is in a zone's cells or, if it has none, between its corners. */
export function holds(floor, thing, [x, y]) {
  if (!thing.boxes.length) {
    const corners = shapeOf(thing) ? cornersOf(shapeOf(thing)) : [];
    const within = (value, axis) =>
      corners.some((c) => c[axis] <= value) && corners.some((c) => c[axis] >= value);
    return within(x, 0) && within(y, 1);
  }
  if (!tests.has(thing)) tests.set(thing, covering(thing.boxes));
  const cell = (offset) => Math.floor(offset / floor.cell);
  return tests.get(thing)(cell(x - floor.x), cell(y - floor.y));
}

export const sizeOf = ({ boxes }) => boxes.reduce((sum, [, , wide, high]) => sum + wide * high, 0);
