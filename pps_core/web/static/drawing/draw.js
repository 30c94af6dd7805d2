// Turns a step into a drawing: a site's plan, a grid, or without a floor pictures or words.

import { closeUp } from "./closeup.js";
import { legend } from "./legend.js";
import { map } from "./map.js";
import { pictures } from "./pictures.js";
import { plan } from "./plan.js";

const EMPTY = { robot: null, items: [], caption: "" };

/**
 * Returns `{ element, legend, seek, find }`. `seek(1.5)` shows the moment between frames 1 and 2,
 * or between those places of a route. `find(mark)` points one mark out, and `find(null)` none.
 */
export function draw(floor, step) {
  if (step.closeup) return closeUp(step.closeup);
  if (!floor || step.frames[0]?.image) return pictures(step.frames);
  const framed = { ...step, frames: step.frames.length ? step.frames : [EMPTY] };
  return { ...(floor.radius ? plan : map)(floor, framed), legend: legend(floor, framed) };
}
