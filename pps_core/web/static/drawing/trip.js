// A trip on a plan: its two ends, the person's line, the robot's route and the robot on it.

import { svg } from "../dom.js";
import { around, distance, span } from "./camera.js";
import { apart, between } from "./outline.js";
import { CELL, fromPlace, placed, pointList, use } from "./shapes.js";

export const END = 15; // pixels: the radius of the start's and the goal's rings

export const inUnits = (floor, metres) => (metres / floor.cell) * CELL;

/** A line, on a pale one that parts it from what it crosses. `set(places)` redraws both. */
export function line(floor, style, places = []) {
  const parts = ["casing", style].map((name) => svg("polyline", { class: name }));
  const set = (now) => {
    const points = pointList(now.map((place) => fromPlace(floor, place)));
    for (const part of parts) part.setAttribute("points", points);
  };
  set(places);
  return { element: svg("g", {}, parts), set };
}

/** Temporary obstacles, each by two corners in metres. */
export function obstacleShapes(floor, obstacles) {
  const shape = (corners) => svg("rect", span(corners.map((place) => fromPlace(floor, place))));
  return svg("g", { class: "obstacle" }, obstacles.map(shape));
}

/** The robot at its true size, facing east. */
export function body(radius) {
  const front = svg("path", { d: "M-22-48 30 0-22 48" });
  return svg("g", { class: "body", transform: `scale(${radius / 100})` }, [
    svg("circle", { r: 100 }),
    front,
  ]);
}

/** The start and the goal, at a size that suits the view. */
export function endShapes(floor, start, goal, scale, radius = END) {
  const ring = (style, place, ...inside) =>
    svg(
      "g",
      {
        class: `terminal ${style}`,
        transform: placed(fromPlace(floor, place), radius / 60 / scale),
      },
      svg("circle", { r: 60 }),
      inside,
    );
  return [ring("from", start), ring("to", goal, use("goal", { transform: "translate(-3 0)" }))];
}

/** Small squares all along some lines, for names to keep off. */
export function footprints(floor, lines, { scale }) {
  return lines.flatMap((places) => {
    const points = places.map((place) => fromPlace(floor, place));
    const steps = points.slice(1).flatMap((to, index) => {
      const count = Math.min(Math.ceil((distance(points[index], to) * scale) / 10), 200);
      const at = (step) => between(places[index], places[index + 1], step / count);
      return Array.from({ length: count }, (_, step) => fromPlace(floor, at(step)));
    });
    return steps.map((point) => around(point, 6 / scale));
  });
}

/** The robot, and what it has driven of `route`. Returns `{ trail, robot, seek }`. */
export function driver(floor, route, facing) {
  const driven = line(floor, "driven");
  const ahead = route.length > 1 && line(floor, "ahead", route).element;
  const halo = svg("path", { class: "glow", d: "M0 0h1" });
  const robot = svg("g", { class: "driver" }, halo, body(inUnits(floor, floor.radius)));

  function seek(position) {
    const from = Math.min(Math.floor(position), route.length - 1);
    const here = between(route[from], route[from + 1] ?? route[from], position - from);
    // It faces along a metre of the route, since one pixel's step points anywhere.
    const far = (place) => apart(place, here) > 0.5;
    const next = route.slice(from + 1).find(far) ?? facing;
    const last = route.slice(0, from + 1).findLast(far) ?? route[0];
    const turn = (Math.atan2(next[1] - last[1], next[0] - last[0]) * 180) / Math.PI;
    robot.setAttribute("transform", `${placed(fromPlace(floor, here))} rotate(${-turn})`);
    if (ahead) driven.set([...route.slice(0, from + 1), here]);
  }

  seek(0);
  return { trail: svg("g", {}, ahead, ahead && driven.element), robot, seek };
}
