// What moves or changes on a map: the robot, its trail and the items.

import { svg } from "../dom.js";
import { distance } from "./camera.js";
import { CELL, centre, entryShape, finishedShape, itemShape, placed } from "./shapes.js";
import { pointList, robotShape, use } from "./shapes.js";

const mix = (from, to, share) => from + (to - from) * share;
const shortestTurn = (from, to) => ((((to - from) % 360) + 540) % 360) - 180;

/** The items of a frame, and as `finished` those that earlier frames had and it has not. */
export function itemsAt(frames, index) {
  const key = ({ label, column, row }) => `${label} ${column} ${row}`;
  const gone = frames.slice(0, index).flatMap(({ items }) => items);
  const all = [...gone.map((item) => ({ ...item, finished: true })), ...frames[index].items];
  return [...new Map(all.map((item) => [key(item), item])).values()];
}

/** Items that share a cell stand side by side, smaller. */
function itemsOf(floor, items, size) {
  return items.map((item) => {
    const mates = items.filter(({ column, row }) => column === item.column && row === item.row);
    const shrink = (item.heading === null ? 1 : 0.82) / Math.sqrt(mates.length);
    const aside = (mates.indexOf(item) - (mates.length - 1) / 2) * (CELL / mates.length);
    const disc = svg("circle", { class: "disc", r: 54 });
    const shape = item.finished ? finishedShape(item) : itemShape(item);
    const picture = svg("g", { transform: placed({ x: aside, y: 0 }, shrink) }, shape);
    const at = centre(floor, item);
    const element = svg("g", { class: "item" }, disc, picture);
    const place = (child, scale) => svg("g", { transform: placed(at, scale) }, child);
    const below = item.heading !== null && place(entryShape(item), Math.max(size, 1));
    return { at, element, above: place(element, size), below };
  });
}

/** `size` is an icon's width in cells. Returns `{ element, seek }`. */
export function actors(floor, frames, size) {
  const poses = frames.map(({ robot }) => robot);
  const path = poses.every(Boolean) ? poses.map((pose) => centre(floor, pose)) : [];
  const trail = svg("polyline", { class: "trail", "stroke-width": 14 * size });
  const body = path.length > 0 && svg("g", {}, robotShape(floor, poses[0]));
  const halo = svg("circle", { class: "halo", r: 58 });
  const robot = svg("g", {}, body && [halo, body]);
  const start =
    path.length > 1 && use("start", { class: "robot", transform: placed(path[0], size) });
  const [below, above] = [svg("g"), svg("g")];
  let items, shown;

  function moveRobot(position) {
    const [from, to, share] = [Math.floor(position), Math.ceil(position), position % 1];
    const at = { x: mix(path[from].x, path[to].x, share), y: mix(path[from].y, path[to].y, share) };
    const heading = poses[from].heading ?? 0;
    const turn = shortestTurn(heading, poses[to].heading ?? 0);
    robot.setAttribute("transform", placed(at, size));
    body.setAttribute("transform", `rotate(${-(heading + turn * share)})`);
    const points = [...path.slice(0, from + 1), at];
    trail.setAttribute("points", pointList(points));
    // An action that leaves the robot where it is shows as a pulse.
    const still = distance(path[from], path[to]) === 0 && turn === 0;
    halo.setAttribute("r", 58 + (still ? 26 * Math.sin(Math.PI * share) : 0));
    // An item under the robot steps aside, so that both can be seen.
    for (const item of items) item.element.classList.toggle("under", distance(item.at, at) < 60);
  }

  function seek(position) {
    const current = itemsAt(frames, Math.round(position));
    if (JSON.stringify(current) !== shown) {
      shown = JSON.stringify(current);
      items = itemsOf(floor, current, size);
      above.replaceChildren(...items.map((item) => item.above));
      below.replaceChildren(...items.map((item) => item.below).filter(Boolean));
    }
    if (body) moveRobot(position);
  }

  return { element: svg("g", {}, below, trail, start, robot, above), seek };
}
