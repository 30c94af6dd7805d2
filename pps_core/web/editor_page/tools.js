// What a click or a drag on the map does, for each tool.

import { apart } from "../static/drawing/outline.js";
import { toPlace } from "../static/drawing/shapes.js";
import { inUnits } from "../static/drawing/trip.js";
import { ROOMY } from "./canvas.js";
import {
  boxOf,
  handlesOf,
  holds,
  isAstray,
  shapeOf,
  shifted,
  sizeOf,
  snapped,
} from "./geometry.js";

const REACH = 12; // pixels

export const TOOLS = {
  select: [
    "Select",
    "Click a zone or a goal to change it. Drag it to move it, or the floor to look around.",
  ],
  box: ["Box", "Drag from one corner of the new zone to the opposite one."],
  polygon: [
    "Polygon",
    "Click each corner of the new zone. Click the first again, or press Enter, to end.",
  ],
  goal: ["Goal", "Click where the new goal is."],
  route: [
    "Route",
    "Drag from a start to a goal to see the robot's route. Its ends can then be moved.",
  ],
};

export function attachTools(page, canvas) {
  const { floor, lattice } = page.site;
  const { lens, board } = canvas;
  const snap = (place) => snapped(lattice, place);
  const pixels = (metres) => inUnits(floor, metres) * lens.view.scale;
  const near = (a, b, reach = REACH) => pixels(apart(a, b)) <= reach;
  let corners = []; // of the polygon that is being drawn

  function sketch(shape) {
    page.sketch = shape;
    canvas.drawInk();
  }

  /** The goals at a place, then its zones from the smallest up. */
  function under(place) {
    const { things } = page.site;
    const pins = things.filter((thing) => shapeOf(thing)?.at && near(thing.values.at, place, 15));
    const zones = things.filter((thing) => holds(floor, thing, place));
    return [...pins, ...zones.sort((a, b) => sizeOf(a) - sizeOf(b))];
  }

  function handleAt(place) {
    const shape = page.chosen && shapeOf(page.chosen);
    const shown = ({ at, extra = Infinity }) => pixels(extra) > ROOMY && near(at, place);
    const nearest = (a, b) => apart(a.at, place) - apart(b.at, place);
    return shape && handlesOf(shape).filter(shown).sort(nearest)[0];
  }

  function movable(place) {
    const here = under(place);
    const thing = here.includes(page.chosen) && here[0].kind !== "goal" ? page.chosen : here[0];
    return thing && shapeOf(thing) && thing;
  }

  const endAt = (place) =>
    ["start", "goal"].find((end) => page.trip && near(page.trip[end], place, 16));

  /** A drag that shows `shapeAt(place)`, and hands the last one to `finish`. */
  const shaping = (shapeAt, finish) => ({
    move: (point) => sketch(shapeAt(toPlace(floor, point))),
    end: () => finish(page.sketch),
    cancel: () => sketch(null),
  });

  function tripping(end) {
    const move = (point) => page.travel({ ...page.trip, [end]: snap(toPlace(floor, point)) });
    return { move, end() {}, cancel() {} };
  }

  function dragging(from) {
    if (page.tool === "box") {
      const add = (shape) => page.add("zone", shape);
      return shaping((place) => boxOf(snap(from), snap(place)), add);
    }
    if (!["select", "route"].includes(page.tool)) return null;
    if (endAt(from)) return tripping(endAt(from));
    if (page.tool === "route") {
      page.trip = { start: snap(from), goal: snap(from), route: [] };
      return tripping("goal");
    }
    const handle = handleAt(from);
    const thing = handle ? page.chosen : movable(from);
    if (!thing) return null;
    page.choose(thing);
    const moved = (place) =>
      handle ? handle.to(snap(place)) : shifted(shapeOf(thing), lattice, from, place);
    return shaping(moved, (shape) => page.change(thing, shape));
  }

  function closePolygon() {
    if (corners.length < 3) return;
    sketch({ polygon: corners });
    page.add("zone", { polygon: corners.splice(0) });
  }

  function tapped(place) {
    if (page.tool === "goal") return page.add("goal", { at: snap(place) });
    if (page.tool === "polygon") {
      if ([corners[0], corners.at(-1)].some((end) => end && near(end, place, 8)))
        return closePolygon();
      corners.push(snap(place));
      return sketch({ polygon: [...corners] });
    }
    if (page.tool !== "select" || handleAt(place)) return null;
    if (page.chosen && isAstray(floor, page.chosen)) {
      return page.change(page.chosen, { at: snap(place) });
    }
    const here = under(place); // another click chooses what lies beneath
    return page.choose(here[(here.indexOf(page.chosen) + 1) % here.length]);
  }

  function placeOf({ clientX, clientY }) {
    const [{ left, top }, { x, y, scale }] = [board.getBoundingClientRect(), lens.view];
    return toPlace(floor, { x: x + (clientX - left) / scale, y: y + (clientY - top) / scale });
  }

  lens.claim = (point) => dragging(toPlace(floor, point));
  lens.tapped = (point) => tapped(toPlace(floor, point));
  board.addEventListener("dblclick", (event) => {
    const without = page.tool === "select" && handleAt(placeOf(event))?.without;
    if (without) page.change(page.chosen, without);
  });
  board.addEventListener("pointermove", (event) => {
    if (!lens.view) return;
    const place = placeOf(event);
    const figures = snap(place).map((value) => value.toFixed(page.site.metres ? 2 : 0));
    canvas.position.textContent = `x ${figures[0]}, y ${figures[1]}${page.site.metres ? " m" : ""}`;
    if (corners.length) sketch({ polygon: [...corners, snap(place)] });
    const grips = endAt(place) || handleAt(place) || movable(place);
    const cursor = page.tool !== "select" ? "crosshair" : grips ? "move" : "default";
    board.style.setProperty("--cursor", cursor);
  });

  return {
    closePolygon,
    isDrawing: () => corners.length > 0,
    dropCorner() {
      corners.pop();
      sketch(corners.length ? { polygon: [...corners] } : null);
    },
    reset() {
      corners = [];
      page.sketch = null;
    },
  };
}
