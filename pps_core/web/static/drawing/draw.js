// Turns a step into a drawing: a site's plan, a grid, or without a floor pictures or words.

import { html } from "../dom.js";
import { say } from "../language.js";
import { legend } from "./legend.js";
import { map } from "./map.js";
import { plan } from "./plan.js";

const EMPTY = { robot: null, items: [], caption: "" };

function pictures(frames) {
  const image = html("img", { alt: say("The robot's situation") });
  const caption = html("figcaption", { dir: "auto" });
  const element = html("figure", { class: "picture" }, image, caption);
  let shown;
  function seek(position) {
    const frame = frames[Math.round(position)];
    if (frame === shown) return;
    shown = frame;
    image.hidden = !frame.image;
    if (frame.image) image.src = frame.image;
    caption.textContent = frame.caption;
    element.classList.toggle("words", !frame.image);
  }
  seek(0);
  return { element, seek };
}

/**
 * Returns `{ element, legend, seek, find }`. `seek(1.5)` shows the moment between frames 1 and 2,
 * or between those places of a route. `find(mark)` points one mark out, and `find(null)` none.
 */
export function draw(floor, step) {
  if (!floor) return pictures(step.frames);
  const framed = { ...step, frames: step.frames.length ? step.frames : [EMPTY] };
  return { ...(floor.radius ? plan : map)(floor, framed), legend: legend(floor, framed) };
}
