// The key to a map: each kind of thing that it shows, once.

import { html, svg } from "../dom.js";
import { say } from "../language.js";
import { itemsAt } from "./actors.js";
import { RULES, signOf } from "./marks.js";
import { areaShape, entryShape, finishedShape, itemShape, robotShape, use } from "./shapes.js";

const TILE = "M0 0h100v100H0z";
const MAX_NAMES = 4; // of one kind; beyond that the names on the map must do
const KINDS = {
  goal: say("goal"),
  door: say("door"),
  charger: say("charger"),
  box: say("box"),
  green_house: say("green house"),
  red_house: say("red house"),
  fire: say("fire"),
  debris: say("debris"),
  first_aid: say("first aid"),
  medicine: say("medicine"),
  person: say("person"),
  wall: say("wall"),
  water: say("water"),
  furniture: say("furniture"),
  plant: say("plant"),
};

function entry(shape, label) {
  const swatch = svg("svg", { viewBox: "-50 -50 100 100", "aria-hidden": "true" }, shape);
  return html("li", {}, swatch, html("span", { dir: "auto" }, label));
}

export function groups(things, keyOf) {
  const keys = [...new Set(things.map(keyOf))];
  return keys.map((key) => things.filter((thing) => keyOf(thing) === key));
}

/** One of each name among things of a kind, or a single one named for its `kind` if there are many. */
function named(things, kind) {
  const byName = groups(things, ({ label }) => label);
  if (byName.length > MAX_NAMES)
    return [{ ...things[0], label: say(KINDS[kind] ?? kind), badge: "" }];
  // A badge belongs in the key only if it goes with the name.
  return byName.map(([first, ...rest]) =>
    rest.every(({ badge }) => badge === first.badge) ? first : { ...first, badge: "" },
  );
}

/** Zones have their names on the map, so one entry stands for them all. */
const zones = ([first]) => [{ ...first, label: say("Marked zone") }];

function areas(floor) {
  const tile = (area) =>
    svg("g", { transform: "translate(-50 -50)" }, areaShape(area, TILE, floor.radius > 0));
  return groups(floor.areas, ({ kind }) => kind)
    .flatMap((kind) => (kind[0].kind === "zone" ? zones(kind) : named(kind, kind[0].kind)))
    .map((area) => entry(tile(area), area.label));
}

function onGrid(floor, frames) {
  const [{ robot }] = frames;
  const items = frames.flatMap((frame) => frame.items);
  const oneWay = items.find(({ heading }) => heading !== null);
  const finished = itemsAt(frames, frames.length - 1).find((item) => item.finished);
  const robotLabel = robot?.heading === null ? say("Robot") : say("Robot (arrow: its front)");
  return [
    robot && entry(robotShape(floor, robot), robotLabel),
    robot && frames.length > 1 && entry(use("start", { class: "robot" }), say("Start")),
    ...groups(items, ({ icon }) => icon)
      .flatMap((kind) => named(kind, kind[0].icon))
      .map((item) => entry(itemShape(item), item.label)),
    finished && entry(finishedShape(finished), say("Done")),
    oneWay && entry(entryShape({ ...oneWay, heading: 0 }), say("Entered on the open side")),
    ...areas(floor),
  ];
}

export const lineEntry = (style, label) =>
  entry(svg("path", { class: style, d: "M-48 0h96" }), label);

/** Only a question has a key to its marks. Any other step says them in words. */
export function legend(floor, { kind, frames, marks, route, drawn, obstacles }) {
  const rules = marks.filter(({ rule, former }) => kind === "question" && rule && !former);
  const entries = [
    route.length > 0 && lineEntry("driven", say("The robot's route")),
    obstacles.length > 0 &&
      entry(
        svg("g", { class: "obstacle" }, svg("rect", { x: -46, y: -24, width: 92, height: 48 })),
        say("Blocked today"),
      ),
    drawn.length > 0 && lineEntry("drawn", say("Your route")),
    ...groups(rules, ({ rule }) => rule).map(([{ rule }]) =>
      entry(signOf(rule), say(RULES[rule].name)),
    ),
    ...(floor.radius ? (kind === "route" ? areas(floor) : []) : onGrid(floor, frames)),
  ].filter(Boolean);
  return (
    entries.length > 0 && html("ul", { class: "legend", "aria-label": say("Legend") }, entries)
  );
}
