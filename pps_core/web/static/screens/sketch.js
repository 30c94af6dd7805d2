// A route as it is drawn: places in metres, from one end of the trip toward the other.

import { apart, between, nearestOn, simplified } from "../drawing/outline.js";
import { fromPlace, onWall } from "../drawing/shapes.js";

const MAX_PLACES = 1000; // as in tutor/routes/events.py
const MAX_UNDO = 200;

const SWAY = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5].map((tenths) => tenths / 10); // metres

const rounded = (place) => place.map((metres) => Math.round(1000 * metres) / 1000);

export const blocks = (obstacles, [x, y]) =>
  obstacles.some(([[west, south], [east, north]]) => west <= x && x <= east && south <= y && y <= north);

/** The first place where a line meets a wall that no slip of the hand would clear, if any. */
export function snagOf(floor, places, obstacles = []) {
  const free = (x, y) => !onWall(floor, fromPlace(floor, [x, y])) && !blocks(obstacles, [x, y]);
  let open = SWAY.map(() => true); // how far to either side the hand may have meant to be
  for (const [index, to] of places.slice(1).entries()) {
    const [from, length] = [places[index], apart(places[index], to)];
    const left = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
    for (let along = 0; along < length; along += floor.cell / 2) {
      const [x, y] = between(from, to, along / length);
      const reached = (n) => open[n - 1] || open[n] || open[n + 1];
      open = SWAY.map((off, n) => reached(n) && free(x + off * left[0], y + off * left[1]));
      if (!open.some(Boolean)) return [x, y];
    }
  }
  return null;
}

/** Wherever a `reach` is given, it is a finger's width on the plan, in metres. */
export class Sketch {
  constructor(start, goal, kept) {
    Object.assign(this, { start, goal, places: kept ?? [start] });
    this.past = kept?.length > 1 ? [[start]] : [];
  }

  get tip() {
    return this.places.at(-1);
  }

  get backward() {
    return apart(this.places[0], this.start) > 0;
  }

  /** The end that the line has yet to reach. */
  get target() {
    return this.backward ? this.start : this.goal;
  }

  get empty() {
    return this.places.length < 2;
  }

  get joined() {
    return !this.empty && apart(this.tip, this.target) === 0;
  }

  /** From the start to the goal, whichever way it was drawn. */
  get value() {
    return this.backward ? [...this.places].reverse() : this.places;
  }

  #keep(places) {
    this.past = [...this.past.slice(1 - MAX_UNDO), this.places];
    this.places = places;
    for (let tolerance = 0.01; this.places.length > MAX_PLACES; tolerance *= 2) {
      this.places = simplified(places, tolerance);
    }
  }

  undo() {
    this.places = this.past.pop() ?? this.places;
  }

  clear() {
    if (!this.empty) this.#keep([this.start]);
  }

  /** The target if `place` is on it, or else the place. */
  #snapped(place, reach, places) {
    const target = apart(places[0], this.start) > 0 ? this.start : this.goal;
    const gap = apart(place, target);
    return gap <= reach && gap <= apart(place, places[0]) ? target : rounded(place);
  }

  /** Add a waypoint. Returns false if the line is already complete. */
  tap(place, reach) {
    // Someone who taps the goal first, and then goes on, is working back from it.
    const fromGoal = this.joined && this.places.length === 2 && !this.backward;
    if (this.joined && (!fromGoal || apart(place, this.goal) <= reach)) return false;
    const before = fromGoal ? [this.goal] : this.places;
    const next = this.#snapped(place, reach, before);
    const onStart = this.empty && next !== this.goal && apart(place, this.start) <= reach;
    if (!onStart && apart(next, before.at(-1)) > 0) this.#keep([...before, next]);
    return true;
  }

  /** What a stroke that begins at `place` goes on from: null if it begins off the line. */
  stem(place, reach) {
    const gap = (end) => apart(place, end);
    if (gap(this.target) <= reach && gap(this.target) < gap(this.tip)) {
      return this.empty ? [this.goal] : null;
    }
    if (gap(this.tip) <= reach) return this.joined ? [this.tip] : this.places;
    if (gap(this.places[0]) <= reach) return [this.places[0]];
    const cuts = this.places.slice(1).map((to, index) => nearestOn(this.places[index], to, place));
    const best = cuts.reduce((a, cut, index) => (gap(cut) < gap(cuts[a]) ? index : a), 0);
    if (!cuts.length || gap(cuts[best]) > reach / 2) return null;
    return [...this.places.slice(0, best + 1), rounded(cuts[best])];
  }

  /** Put a stroke after its stem, less the wobble with which a finger lands and lifts. */
  stroke(stem, stroke, reach) {
    const end = this.#snapped(stroke.at(-1), reach, stem);
    const arrived = end === this.start || end === this.goal;
    const first = stroke.findIndex((place) => apart(place, stem.at(-1)) > reach / 2);
    const last = stroke.findLastIndex((place) => !arrived || apart(place, end) > reach / 2);
    if (first < 0 && !arrived) return;
    const kept = first < 0 ? [] : stroke.slice(first, last + 1).map(rounded);
    const added = simplified([stem.at(-1), ...kept, end], reach / 30);
    this.#keep([...stem, ...added.slice(1)]);
  }
}
