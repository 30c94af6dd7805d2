// Aids to finding one's way: names on the floor, and pointers to items that are out of sight.
// `taken` lists the rectangles that a sign must not cover, and each sign adds its own.

import { svg } from "../dom.js";
import { around, clamp, contains, distance, middle, overlap } from "./camera.js";
import { CELL, centre, itemShape, placed, rectangle } from "./shapes.js";

const FONT = 13; // pixels
const LETTER = 0.55; // a letter's width, as a share of the font's size
const POINTER = 24; // pixels: a pointer's radius
const MAX_POINTERS = 8;

const size = ({ width, height }) => width * height;

/** Write `text` at the first of `spots` that is free and in view, if any is. */
function name(text, spots, view, taken) {
  const font = FONT / view.scale;
  const [long, high] = [text.length * LETTER * font, 1.25 * font];
  for (const { x, y, upright } of spots) {
    const box = upright ? around({ x, y }, high, long) : around({ x, y }, long, high);
    const seen = overlap(box, view);
    if (!seen || size(seen) < 0.99 * size(box) || taken.some((t) => overlap(t, box))) continue;
    taken.push(box);
    const transform = `${placed({ x, y }, 1 / view.scale)} rotate(${upright ? -90 : 0})`;
    return svg("text", { class: "name", y: FONT / 3, "font-size": FONT, transform }, text);
  }
  return null;
}

/** Places for a zone's name: along the middle of its part in view, then just beside it. */
function spotsIn(part, view) {
  const upright = part.height > 1.5 * part.width;
  const { x, y } = middle(part);
  const line = FONT / view.scale;
  const inside = [0, -0.3, 0.3].flatMap((across) =>
    [0, -0.25, 0.25].map((along) => ({
      x: x + (upright ? across : along) * part.width,
      y: y + (upright ? along : across) * part.height,
      upright,
    })),
  );
  const beside = [part.y - 0.7 * line, part.y + part.height + 0.7 * line].map((y) => ({ x, y }));
  const tiny = Math.max(part.width, part.height) < 2.5 * line; // its name would hide it
  return tiny ? beside : [...inside, ...beside];
}

/** The names of the zones in view. Where space is short, those nearest `focus` get it. */
export function zoneNames(floor, view, focus, taken) {
  const zones = floor.areas.filter(({ kind, label }) => kind === "zone" && label);
  return zones
    .map(({ label, boxes }) => {
      const parts = boxes.map((box) => overlap(rectangle(floor, box), view)).filter(Boolean);
      return { label, part: parts.sort((a, b) => size(b) - size(a))[0] };
    })
    .filter(({ part }) => part)
    .sort((a, b) => distance(middle(a.part), focus) - distance(middle(b.part), focus))
    .map(({ label, part }) => name(label, spotsIn(part, view), view, taken));
}

function nameBeside(text, { x, y }, radius, view, taken) {
  const down = radius + (0.7 * FONT) / view.scale;
  const across = radius + ((text.length * LETTER * FONT) / 2 + 2) / view.scale;
  const spots = [
    { x, y: y + down },
    { x, y: y - down },
    { x: x + across, y },
    { x: x - across, y },
  ];
  return name(text, spots, view, taken);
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
