// A magnified circle above a finger, which hides the very spot that it draws on.

import { svg } from "../dom.js";
import { around, clamp, viewBox } from "./camera.js";

const SIDE = 104; // pixels
const POWER = 2;
const LIFT = 90; // pixels from the finger to its middle

/** It shows copies of `layers`, which need ids. Returns `{ element, show, hide }`. */
export function loupe(layers) {
  const copies = layers.map(({ id }) => svg("use", { href: `#${id}` }));
  const element = svg("svg", { class: "loupe", "aria-hidden": "true", hidden: true }, copies);

  function show(point, view) {
    const [x, y] = [(point.x - view.x) * view.scale, (point.y - view.y) * view.scale];
    const left = clamp(x - SIDE / 2, 0, view.width * view.scale - SIDE);
    element.setAttribute("viewBox", viewBox(around(point, SIDE / POWER / view.scale)));
    element.style.transform = `translate(${left}px, ${y - LIFT - SIDE / 2}px)`;
    element.toggleAttribute("hidden", false);
  }

  return { element, show, hide: () => element.toggleAttribute("hidden", true) };
}
