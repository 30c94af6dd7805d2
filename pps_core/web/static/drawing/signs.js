// Aids to finding one's way: names on the floor, and pointers to items that are out of sight.
// `taken` lists the rectangles that a sign must not cover, and each sign adds its own.

import { svg } from "../dom.js";
import { say } from "../language.js";
import { around, clamp, contains, distance, middle, overlap } from "./camera.js";
import { FEW, signOf } from "./marks.js";
import { core } from "./outline.js";
import { CELL, centre, itemShape, onWall, placed, rectangle } from "./shapes.js";

const FONT = 13; // pixels
const LETTER = 0.55; // a letter's width, as a share of the font's size
const LINE = 1.15 * FONT;
const OVERHANG = 10; // pixels by which a name may be longer than its zone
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
  Math.max(...text.split("\n").map((line) => line.trim().length)) * LETTER * FONT;

/** The width and height of a name, in pixels. Its sign, if any, is "before" or "above" it. */
function extentOf(text, signed) {
  const [long, high] = [lengthOf(text), text.split("\n").length * LINE];
  if (signed === "above") return [long, high + SIGN];
  return signed ? [long + SIGN, Math.max(high, SIGN)] : [long, high];
}

/** Write `text` at the first of `spots` that is free. */
function name(text, spots, view, taken, { sign = null, signed = "", style = "" } = {}) {
  const [long, high] = extentOf(text, signed);
  const spot = claim(long, high, spots, view, taken);
  if (!spot) return null;
  const lines = text.split("\n");
  const turn = spot.upright ? -90 : 0;
  const x = signed === "before" ? SIGN + 2 - long / 2 : 0;
  const y = FONT / 3 + (signed === "above" ? SIGN / 2 : 0) - ((lines.length - 1) * LINE) / 2;
  const write = (line, row) => svg("tspan", { x, y: y + row * LINE }, line);
  const signAt =
    signed === "above" ? { x: 0, y: (SIGN - high) / 2 } : { x: (SIGN - long) / 2, y: 0 };
  return svg(
    "g",
    { transform: `${placed(spot, 1 / view.scale)} rotate(${turn})` },
    sign && svg("g", { transform: `${placed(signAt, SIGN / 100)} rotate(${-turn})` }, sign),
    text && svg("text", { class: `name ${style} ${signed}`, "font-size": FONT }, lines.map(write)),
  );
}

/** A text as it is, and broken at the space nearest its middle. */
function settings(text) {
  const spaces = [...text.matchAll(/ /g)].map(({ index }) => index);
  const [cut] = spaces.sort(
    (a, b) => Math.abs(2 * a - text.length) - Math.abs(2 * b - text.length),
  );
  return cut ? [text, `${text.slice(0, cut)} \n${text.slice(cut + 1)}`] : [text];
}

/** From the middle outward, as far as the rim, for a name of this extent in pixels. */
function spotsIn(part, extent, view, upright) {
  const { x, y } = middle(part);
  const [width, height] = upright ? [...extent].reverse() : extent;
  const slack = (side, pixels) => Math.max(side - (pixels + 2) / view.scale, 0) / 2;
  const shares = [0, -0.5, 0.5, -1, 1];
  return shares.flatMap((down) =>
    shares.map((right) => ({
      x: x + right * slack(part.width, width),
      y: y + down * slack(part.height, height),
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

/** The ways to name a part of the floor, on it and beside it, as `[text, signed, spots]`. */
function ways(text, part, view, sign) {
  const room = [part.width * view.scale, part.height * view.scale];
  const placings = sign ? ["before", "above"] : [""];
  const looks = settings(text).flatMap((set) => placings.map((signed) => [set, signed]));
  const within = (upright) => {
    const [along, across] = upright ? [...room].reverse() : room;
    const fits = ([long, high]) => long <= along + OVERHANG && high <= Math.max(across + 4, SIGN);
    return looks
      .filter((look) => fits(extentOf(...look)))
      .map((look) => [...look, spotsIn(part, extentOf(...look), view, upright)]);
  };
  // A name may spill over its part. Beside it, it might be a neighbour's.
  const narrowest = looks.at(-1);
  const over = [...narrowest, [middle(part)]];
  const beside = [...looks[0], spotsBeside(part, extentOf(...looks[0])[0], view)];
  return { on: [...within(false), ...within(true), over], beside };
}

/** Whether a name of this extent in pixels would hide an obstacle in `part`, such as a pillar. */
function hidesWall(floor, part, spot, extent, { scale }) {
  const [width, height] = spot.upright ? [...extent].reverse() : extent;
  for (let x = -width / 2; x <= width / 2; x += 2) {
    for (let y = -height / 2; y <= height / 2; y += 2) {
      const point = { x: spot.x + x / scale, y: spot.y + y / scale };
      if (contains(part, point) && onWall(floor, point)) return true;
    }
  }
  return false;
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
 * None lies on a neighbour or a zone within, whose name it would seem to be. They keep off `lines`
 * and walls where they can.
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
    const text = former ? say("{zone} (before)", { zone: label }) : label;
    const neighbours = parts.filter((other) => !overlap(other, part) || size(other) < size(part));
    const { on, beside } = ways(text, part, view, sign);
    const clearOfWalls = on.map(([set, signed, spots]) => [
      set,
      signed,
      spots.filter((spot) => !hidesWall(floor, part, spot, extentOf(set, signed), view)),
    ]);
    // From the best to the last resort: the ways to try, and what they must keep off.
    const attempts = [
      [clearOfWalls, [...lines, ...neighbours]],
      [on, neighbours],
      [style && few ? [...on, beside] : on.slice(-1), []],
    ];
    for (const [tried, avoided] of attempts) {
      for (const [set, signed, spots] of tried) {
        const blocked = [...avoided, ...taken];
        const element = name(set, spots, view, blocked, { sign, signed, style });
        if (!element) continue;
        taken.push(blocked.at(-1));
        return element;
      }
    }
    return sign && name("", [middle(part)], view, taken, { sign, signed: "before" });
  }

  // The name of a zone that only just reaches into the view would seem to belong to nothing.
  const shows = ({ part }) =>
    Math.min(part.width, part.height) * view.scale > LINE ||
    contains(view, middle(part), LINE / view.scale);
  return [
    ...strong.map((mark) => write(mark, "strong")),
    ...plain.filter(shows).map((zone) => write(zone, "")),
  ];
}

export function nameBeside(text, { x, y }, radius, view, taken, style = "", lines = []) {
  const down = radius + (0.7 * FONT) / view.scale;
  const half = (lengthOf(text) / 2 + 2) / view.scale;
  const inView = clamp(x, view.x + half, view.x + view.width - half);
  const spots = [
    { x: inView, y: y + down },
    { x: inView, y: y - down },
    { x: x + radius + half, y },
    { x: x - radius - half, y },
  ];
  const crossed = (spot) =>
    lines.some((box) => overlap(box, around(spot, 2 * half, down - radius)));
  spots.sort((a, b) => crossed(a) - crossed(b));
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
