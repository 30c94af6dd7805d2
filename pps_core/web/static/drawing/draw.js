// Turns a step's frames into a drawing: a map where the task has a floor, else pictures or words.

import { html } from "../dom.js";
import { legend } from "./legend.js";
import { map } from "./map.js";

function pictures(frames) {
  const image = html("img", { alt: "The robot's situation" });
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

/** Returns `{ element, legend, seek }`; `seek(1.5)` shows the moment between frames 1 and 2. */
export function draw(floor, frames) {
  return floor ? { ...map(floor, frames), legend: legend(floor, frames) } : pictures(frames);
}
