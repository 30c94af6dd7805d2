// Aids to finding one's way: names on the floor, and pointers to items that are out of sight.
// `taken` lists the rectangles that a sign must not cover, and each sign adds its own.

import { svg } from "../dom.js";
import { around, clamp, contains, distance, middle, overlap } from "./camera.js";
import { signOf } from "./marks.js";
import { core } from "./outline.js";
import { CELL, centre, itemShape, placed, rectangle } from "./shapes.js";

const FONT = 13; // pixels
const LETTER = 0.55; // a letter's width, as a share of the font's size
const LINE = 1.15 * FONT;
const OVERHANG = 10; // pixels by which a name may be longer than its zone
const FEW = 4; // marks, each of which is named even on top of a neighbour
const SIGN = 20; // pixels: the width of a rule's sign
const POINTER = 24; // pixels: a pointer's radius
const MAX_POINTERS = 8;

const size = ({ width, height }) => width * height;

/** The first of `spots` where something of this size in pixels is free and in view, if any is. */
function claim(long, high, spots, view, taken) {
  for (const spot of spots) {
    const sides = [long / view.scale, high / view.scale];
    const box = around(spot, ...(spot.upright ? sides.reverse() : sides));
    const seen = overlap(box, view);
    if (!seen || size(seen) < 0.99 * size(box) || taken.some((t) => overlap(t, box))) continue;
    taken.push(box);
    return spot;
  }
  return null;
}

const lengthOf = (text) =>
  Math.max(...text.split("\n").map(({ length }) => length)) * LETTER * FONT;

/** Write `text` at the first of `spots` that is free, after a `sign` if there is one. */
function name(text, spots, view, taken, { sign = null, style = "" } = {}) {
  const lines = text.split("\n");
  const long = lengthOf(text) + (sign ? SIGN : 0);
  const spot = claim(long, Math.max(sign ? SIGN : 0, lines.length * LINE), spots, view, taken);
  if (!spot) return null;
  const turn = spot.upright ? -90 : 0;
  const x = sign ? SIGN + 2 - long / 2 : 0;
  const write = (line, row) =>
    svg("tspan", { x, y: FONT / 3 + (row - (lines.length - 1) / 2) * LINE }, row ? " " : "", line);
  const signAt = placed({ x: (SIGN - long) / 2, y: 0 }, SIGN / 100);
  const look = { class: `name ${style}${sign ? " signed" : ""}`, "font-size": FONT };
  return svg(
    "g",
    { transform: `${placed(spot, 1 / view.scale)} rotate(${turn})` },
    sign && svg("g", { transform: `${signAt} rotate(${-turn})` }, sign),
    text && svg("text", look, lines.map(write)),
  );
}

/** A text as it is, and broken at the space nearest its middle. */
function settings(text) {
  const spaces = [...text.matchAll(/ /g)].map(({ index }) => index);
  const [cut] = spaces.sort(
    (a, b) => Math.abs(2 * a - text.length) - Math.abs(2 * b - text.length),
  );
  return cut ? [text, `${text.slice(0, cut)}\n${text.slice(cut + 1)}`] : [text];
}

function spotsIn(part, upright = false) {
  const { x, y } = middle(part);
  return [0, -0.3, 0.3].flatMap((across) =>
    [0, -0.25, 0.25].map((along) => ({
      x: x + (upright ? across : along) * part.width,
      y: y + (upright ? along : across) * part.height,
      upright,
    })),
  );
}

function spotsBeside(part, long, view) {
  const { x, y } = middle(part);
  const [out, along] = [(SIGN / 2 + 1) / view.scale, (long / 2 + 2) / view.scale];
  const inView = clamp(x, view.x + along, view.x + view.width - along);
  return [
    { x: inView, y: part.y + part.height + out },
    { x: inView, y: part.y - out },
    { x: part.x + part.width + along, y },
    { x: part.x - along, y },
  ];
}

/** The ways to name a part of the floor, as `[text, spots]`: those that fit within it first. */
function ways(text, part, view, extra) {
  const [width, height] = [part.width * view.scale, part.height * view.scale];
  const within = [false, true].flatMap((upright) =>
    settings(text)
      .filter((set) => lengthOf(set) + extra <= (upright ? height : width) + OVERHANG)
      .filter((set) => set === text || (upright ? width : height) >= 2 * LINE)
      .map((set) => [set, spotsIn(part, upright)]),
  );
  const across = Math.max(width, height) > 2.5 * FONT; // a smaller one would be hidden by its name
  return [
    ...within,
    [text, spotsBeside(part, lengthOf(text) + extra, view)],
    ...(across ? [[settings(text).at(-1), [middle(part)]]] : []),
  ];
}

const cores = new WeakMap();

/** The largest part of some boxes that is in view, if any is. */
function partInView(floor, boxes, view) {
  if (!boxes.length) return null;
  if (!cores.has(boxes)) cores.set(boxes, core(boxes));
  const parts = [cores.get(boxes), ...boxes].map((box) => overlap(rectangle(floor, box), view));
  return parts.reduce((best, part) => (part && (!best || size(part) > size(best)) ? part : best));
}

/**
 * The signs and names of the marks, then the names of the other zones, nearest to `focus` first.
 * None lies on a neighbour, whose name it would seem to be. They keep off `lines` where they can.
 */
export function zoneNames(floor, marks, view, focus, taken, lines = []) {
  const marked = new Set(marks.filter(({ former }) => !former).map(({ label }) => label));
  const inView = (things) =>
    things
      .map((thing) => ({ ...thing, part: partInView(floor, thing.boxes, view) }))
      .filter(({ part }) => part);
  const away = ({ part }) => distance(middle(part), focus);
  const zones = floor.areas.filter(({ kind, label }) => kind === "zone" && !marked.has(label));
  const [strong, plain] = [inView(marks), inView(zones).sort((a, b) => away(a) - away(b))];
  const parts = [...strong, ...plain].map(({ part }) => part);
  const few = strong.length <= FEW;

  function write({ label, rule, former, part }, style) {
    const sign = rule && !former ? signOf(rule) : null;
    const text = former ? `${label} (before)` : label;
    const others = parts.filter((other) => !overlap(other, part));
    const avoided = [[...lines, ...others], others, ...(style && few ? [[]] : [])];
    for (const avoid of avoided) {
      for (const [set, spots] of ways(text, part, view, sign ? SIGN : 0)) {
        const blocked = [...avoid, ...taken];
        const element = name(set, spots, view, blocked, { sign, style });
        if (!element) continue;
        taken.push(blocked.at(-1));
        return element;
      }
    }
    return sign && name("", [middle(part)], view, taken, { sign });
  }

  return [...strong.map((mark) => write(mark, "strong")), ...plain.map((zone) => write(zone, ""))];
}

export function nameBeside(text, { x, y }, radius, view, taken, style = "") {
  const down = radius + (0.7 * FONT) / view.scale;
  const half = (lengthOf(text) / 2 + 2) / view.scale;
  const inView = clamp(x, view.x + half, view.x + view.width - half);
  const spots = [
    { x: inView, y: y + down },
    { x: inView, y: y - down },
    { x: x + radius + half, y },
    { x: x - radius - half, y },
  ];
  return contains(view, { x, y }) ? name(text, spots, view, taken, { style }) : null;
}

export function itemNames(floor, items, radius, view, taken) {
  return items.map((item) => nameBeside(item.label, centre(floor, item), radius, view, taken));
}

/** For each item, a disc at the view's edge, on the line from `focus` to it. */
export function pointers(floor, items, view, focus, taken) {
  const radius = POINTER / view.scale;
  const inset = (value, low, span) => clamp(value, low + radius, low + span - radius);
  const away = (item) => distance(centre(floor, item), focus);
  const nearest = [...items].sort((a, b) => away(a) - away(b)).slice(0, MAX_POINTERS);
  return nearest.flatMap((item) => {
    const target = centre(floor, item);
    const angle = Math.atan2(target.y - focus.y, target.x - focus.x);
    for (let reach = Math.min(away(item), view.width + view.height); reach > CELL; reach -= 10) {
      const onLine = { x: focus.x + reach * Math.cos(angle), y: focus.y + reach * Math.sin(angle) };
      const at = {
        x: inset(onLine.x, view.x, view.width),
        y: inset(onLine.y, view.y, view.height),
      };
      const box = around(at, 2 * radius);
      if (!contains(view, onLine) || taken.some((t) => overlap(t, box))) continue;
      taken.push(box);
      const disc = svg(
        "g",
        { class: "pointer", transform: placed(at, radius / 100) },
        svg("path", { d: "M52-44 100 0 52 44z", transform: `rotate(${(angle * 180) / Math.PI})` }),
        svg("circle", { r: 66 }),
        itemShape(item),
      );
      return [disc, nameBeside(item.label, at, radius, view, taken)];
    }
    return [];
  });
}
