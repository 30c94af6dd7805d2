// A grid with the robot on it. A large floor is shown close up, with an overview to switch to.

import { html, svg } from "../dom.js";
import { say } from "../language.js";
import { actors } from "./actors.js";
import * as camera from "./camera.js";
import { extentOf, markLayer } from "./marks.js";
import { CELL, bounds, centre, cornersOf, floorShape, itemShape, placed } from "./shapes.js";
import { itemNames, nameBeside, pointers, zoneNames } from "./signs.js";

const ICON = [24, 130]; // pixels: an icon fills its cell, within these bounds
const OVERVIEW = 0.25; // a square one's side, as a share of the map's
const OVERVIEW_CAPTION = 22; // pixels, as in drawing.css
const ZOOM_IN = { width: 76, height: 44 }; // pixels: the button that replaces the overview
const CLOSER = 1.15; // than the whole floor, for a second view to be worth a button
const LEGIBLE = 10; // pixels to a cell
const GAP = 8; // pixels between the overview and the map's edge

const FACING = [say("facing east"), say("facing north"), say("facing west"), say("facing south")];
const ENTERED = [
  say("entered going east"),
  say("entered going north"),
  say("entered going west"),
  say("entered going south"),
];

/** The first frame in words, for those who cannot see it. */
function description({ columns, rows }, { robot, items }) {
  function place(thing, { column, row, heading }, ways) {
    const at = { thing, column: column + 1, row: row + 1 };
    const way = heading === null ? [] : [say(ways.at(Math.round(heading / 90) % 4))];
    return [say("{thing}: column {column}, row {row}", at), ...way].join(", ");
  }
  return [
    say("A map of {columns} columns and {rows} rows, counted from the south-west", {
      columns,
      rows,
    }),
    ...(robot ? [place(say("The robot"), robot, FACING)] : []),
    ...items.map((item) => place(`${item.label} ${item.badge}`, item, ENTERED)),
  ].join(". ");
}

function resize(element, { width, height }, scale = 1) {
  Object.assign(element.style, { width: `${width * scale}px`, height: `${height * scale}px` });
}

/** In pixels, with its caption. */
function overviewSize(whole, view) {
  const oblong = Math.max(whole.width / whole.height, whole.height / whole.width);
  const share = OVERVIEW * Math.min(Math.sqrt(oblong), 1.5);
  const side = share * Math.max(view.width, view.height) * view.scale;
  const { scale } = camera.wholeView(whole, { width: side, height: side });
  return {
    width: Math.max(whole.width * scale, ZOOM_IN.width),
    height: whole.height * scale + OVERVIEW_CAPTION,
  };
}

/** The best corner of `view` for something of a size in pixels: off the path and the items. */
function freeCorner(view, size, path, items) {
  const [width, height] = [size.width / view.scale, size.height / view.scale];
  const gap = GAP / view.scale;
  const corners = [view.x + view.width - width - gap, view.x + gap].flatMap((x) =>
    [view.y + gap, view.y + view.height - height - gap].map((y) => ({ x, y, width, height })),
  );
  const hides = (box, points) => points.filter((at) => camera.contains(box, at, -CELL)).length;
  const gapTo = (box) => Math.min(...path.map((at) => camera.distance(at, camera.middle(box))));
  const better = (a, b) =>
    hides(a, path) - hides(b, path) || hides(a, items) - hides(b, items) || gapTo(b) - gapTo(a);
  return corners.sort(better)[0];
}

function overview(floor, { items }, view, focus) {
  const whole = bounds(floor);
  const dot = Math.max(whole.width, whole.height) / 45;
  const { x, y, width, height } = view;
  const mark = (item) => {
    const transform = placed(centre(floor, item), dot / 22);
    return svg("g", { transform }, svg("circle", { r: 52, fill: "#fff" }), itemShape(item));
  };
  return svg(
    "svg",
    { class: "far", viewBox: camera.viewBox(whole), "aria-hidden": "true" },
    floorShape(floor),
    svg("rect", { class: "window", x, y, width, height }),
    items.map(mark),
    svg("circle", { class: "here", cx: focus.x, cy: focus.y, r: 1.4 * dot }),
  );
}

export function map(floor, { frames, marks, window, goes_on: goesOn }) {
  const whole = bounds(floor);
  const robots = frames.map(({ robot }) => robot).filter(Boolean);
  const path = robots.length ? robots.map((pose) => centre(floor, pose)) : [camera.middle(whole)];
  const { items } = frames[0];
  const marked = markLayer(floor, marks);
  const reach = (mark) => (mark.boxes.length ? camera.ends(extentOf(floor, mark)) : []);
  const pointed = window ? cornersOf(floor, window) : marks.flatMap(reach);
  const needed = robots.length ? [...path, ...pointed] : window ? pointed : camera.ends(whole);

  // The floor has a layer of its own, so that it is not painted again while the robot moves.
  const ground = svg("svg", { "aria-hidden": "true" }, floorShape(floor, marked.element));
  const top = svg("svg", {
    class: "top",
    role: "img",
    "aria-label": description(floor, frames[0]),
  });
  const toggle = html("button", { class: "overview", onclick: switchView });
  const board = html("div", { class: "board" }, ground, top, toggle);
  const caption = html("figcaption", { dir: "auto" }, frames[0].caption);
  const room = html("div", { class: "room" }, board);
  const element = html(
    "figure",
    { class: camera.hasManyCells(whole) ? "map large" : "map" },
    room,
    caption,
  );
  let [switched, cramped, zoomedOut] = [false, false, false];
  let [position, cast, found] = [0, null, null];

  /** Whether an item looks like another, and its badge (as in "Door 3") does not name it. */
  const needsName = ({ icon, label, badge }) =>
    !(badge && label.endsWith(badge)) &&
    items.some((other) => other.icon === icon && other.label !== label);

  function switchView() {
    switched = !switched;
    layOut();
  }

  /** Put the button that switches views in place, and return the part of the floor it hides. */
  function placeToggle(view) {
    const out = cramped ? say("Zoom out") : say("Whole map");
    if (zoomedOut) toggle.replaceChildren(say("Zoom in"));
    else toggle.replaceChildren(overview(floor, frames[0], view, path[0]), out);
    const places = items.map((item) => centre(floor, item));
    const spots = marks.map(reach).filter((ends) => ends.length);
    const kept = [...path, ...spots.flatMap((ends) => [...ends, camera.middle(camera.span(ends))])];
    const box = freeCorner(view, zoomedOut ? ZOOM_IN : overviewSize(whole, view), kept, places);
    resize(toggle, box, view.scale);
    toggle.style.left = `${(box.x - view.x) * view.scale}px`;
    toggle.style.top = `${(box.y - view.y) * view.scale}px`;
    return box;
  }

  function layOut() {
    const space = { width: room.clientWidth, height: room.clientHeight };
    if (!space.width || !space.height) return;
    const large = camera.isLarge(whole, space);
    const asked = camera.closeView(whole, space, found ? reach(found) : needed);
    // Where all that is asked for leaves the cells too small, the second view is of the robot.
    cramped = robots.length > 0 && !found && asked.scale * CELL < LEGIBLE;
    const near = cramped ? camera.closeView(whole, space, path) : asked;
    const far = cramped ? asked : camera.wholeView(whole, space);
    const switches = large && near.scale > CLOSER * far.scale;
    zoomedOut = switched !== cramped;
    const view = switches && !zoomedOut ? near : far;
    const cell = view.scale * CELL;
    const size = camera.clamp(cell, ...ICON) / cell;
    resize(board, view, view.scale);
    board.classList.toggle("far", cell < LEGIBLE);
    for (const layer of [ground, top]) layer.setAttribute("viewBox", camera.viewBox(view));

    marked.show(view, found);
    toggle.hidden = !switches;
    const hidden = switches ? [placeToggle(view)] : [];
    const inSight = (item) => {
      const at = centre(floor, item);
      return camera.contains(view, at) && !hidden.some((box) => camera.contains(box, at));
    };
    const seen = items.filter(inSight);
    const occupied = [path[0], path.at(-1), ...seen.map((item) => centre(floor, item))];
    const square = (at) => camera.around(at, size * CELL);
    const taken = [...hidden, ...occupied.map(square)];
    const trail = path.slice(0, -1).map(square);
    const radius = (size * CELL) / 2;
    const goingOn =
      goesOn && nameBeside(say("goes on…"), path.at(-1), radius, view, taken, "onward", trail);
    const signs = [
      goingOn,
      pointers(
        floor,
        items.filter((item) => !inSight(item)),
        view,
        path[0],
        taken,
      ),
      itemNames(floor, large ? seen : seen.filter(needsName), radius, view, taken),
      zoneNames(floor, found ? [found] : marks, view, path[0], taken, trail),
    ];
    cast = actors(floor, frames, size);
    cast.seek(position);
    top.replaceChildren(svg("g", {}, ...signs), cast.element);
  }

  function seek(to) {
    if (to === position) return;
    position = to;
    cast?.seek(position);
    board.classList.toggle("ended", position === frames.length - 1);
    caption.textContent = frames[Math.round(position)].caption;
  }

  function find(mark) {
    found = mark;
    layOut();
  }

  new ResizeObserver(layOut).observe(room);
  return { element, seek, find };
}
