// The key to a map: each kind of thing that it shows, once.

import { html, svg } from "../dom.js";
import { CELL, areaShape, entryShape, itemShape, robotShape, use } from "./shapes.js";

const MAX_NAMES = 4; // of one kind; beyond that the names on the map must do

function entry(shape, label, viewBox = "-50 -50 100 100") {
  const swatch = svg("svg", { viewBox, "aria-hidden": "true" }, shape);
  return html("li", {}, swatch, html("span", { dir: "auto" }, label));
}

function groups(things, keyOf) {
  const keys = [...new Set(things.map(keyOf))];
  return keys.map((key) => things.filter((thing) => keyOf(thing) === key));
}

/** One of each name among things of a kind, or a single one named `kind` if there are many. */
function named(things, kind) {
  const byName = groups(things, ({ label }) => label);
  if (byName.length > MAX_NAMES) return [{ ...things[0], label: kind, badge: "" }];
  // A badge belongs in the key only if it goes with the name.
  return byName.map(([first, ...rest]) =>
    rest.every(({ badge }) => badge === first.badge) ? first : { ...first, badge: "" },
  );
}

/** Zones have their names on the map, so one entry stands for them all. */
const zones = ([first]) => [{ ...first, label: "Marked zone" }];

export function legend(floor, frames) {
  const [{ robot }] = frames;
  const items = frames.flatMap((frame) => frame.items);
  const oneWay = items.find(({ heading }) => heading !== null);
  const tile = [{ x: 0, y: 0, width: CELL, height: CELL }];
  const robotLabel = robot?.heading === null ? "Robot" : "Robot (arrow: its front)";
  return html(
    "ul",
    { class: "legend", "aria-label": "Legend" },
    robot && entry(robotShape(floor, robot), robotLabel),
    robot && frames.length > 1 && entry(use("start", { class: "robot" }), "Start"),
    groups(items, ({ icon }) => icon)
      .flatMap((kind) => named(kind, kind[0].icon.replace("_", " ")))
      .map((item) => entry(itemShape(item), item.label)),
    oneWay && entry(entryShape({ ...oneWay, heading: 0 }), "Entered on the open side"),
    groups(floor.areas, ({ kind }) => kind)
      .flatMap((areas) => (areas[0].kind === "zone" ? zones(areas) : named(areas, areas[0].kind)))
      .map((area) => entry(areaShape(area, tile), area.label, `0 0 ${CELL} ${CELL}`)),
  );
}
